import type { LogEntry } from "../../authority/log";
import { chatItem } from "../../presentation/log-view";
import { ONLOOKER } from "../../presentation/perspective";
import { perspectiveOf, type Fight } from "../combat/fight";
import { t, templatePath } from "../core/module";
import { isScratch } from "../core/scratch-mark";

/** A roll message would otherwise take the mode that the executing GM happens to have chosen. */
function publicMode(): object {
  return game.release.generation < 14 ? { rollMode: "publicroll" } : { messageMode: "public" };
}

export const isForAll = (fight: Fight, entry: LogEntry): boolean => !!chatItem(perspectiveOf(fight, ONLOOKER), entry);

/** One card for everybody, or for the GMs alone if all of it concerns hidden units. */
export async function postCard(fight: Fight, entry: LogEntry, roll: Roll | undefined): Promise<void> {
  if (isScratch(fight.combat)) return;
  const forAll = chatItem(perspectiveOf(fight, ONLOOKER), entry);
  const item = forAll ?? chatItem(perspectiveOf(fight), entry);
  if (!item) return;
  const content = await foundry.applications.handlebars.renderTemplate(templatePath("chat-card"), { ...item });
  const card = { content, speaker: { alias: t("title") } };
  // Players are shown that a whispered roll was made, so a whisper carries none.
  if (!forAll)
    await ChatMessage.create({ ...card, whisper: game.users.filter(({ isGM }) => isGM).map(({ id }) => id) });
  else if (roll) await ChatMessage.create({ ...card, rolls: [roll] }, publicMode());
  else await ChatMessage.create(card);
}
