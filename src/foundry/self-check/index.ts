import { onDemand } from "../../screens/screen";
import { addSettingsMenu } from "../apps/screen-window";
import { isScratch, makerOf } from "../core/flags";
import { inBackground } from "../core/module";
import type { Client } from "../ui/client";

// What every world loads of the self-check. Its screen and trials are fetched on demand.

type Leftover = Combat | Scene | Actor | ChatMessage | JournalEntry;

/** Another GM who is online may be in the middle of a self-check. */
function isLeftover(document: Leftover): boolean {
  const maker = game.users.get(String(makerOf(document)));
  return isScratch(document) && (maker === game.user || !maker?.active);
}

const leftovers = (): Leftover[] =>
  [...game.combats, ...game.scenes, ...game.actors, ...game.messages, ...game.journal].filter(isLeftover);

/** Deletes what a self-check has made, even one that a reload cut short. Says whether all of it is gone. */
export async function sweep(): Promise<boolean> {
  for (const document of leftovers()) await document.delete().catch(console.warn);
  return leftovers().length === 0;
}

export function registerSelfCheck(client: Client): void {
  addSettingsMenu(client, "selfCheck", "selfCheck", "stethoscope", onDemand("self-check"));
  Hooks.once("ready", () => game.user.isGM && inBackground(sweep()));
}
