import * as engine from "../public-engine";
import type { Battle } from "../engine/battle";
import { combatInView, fightOf } from "./fights";
import { MODULE_ID } from "./module";
import { submit, type Answer } from "./net/submit";
import { registerAdapter } from "./systems/system";

const combatOf = (id: string | undefined): Combat.Stored | undefined =>
  id === undefined ? combatInView() : game.combats.get(id);

/** Described in docs/api.md, and promised in every later release. */
const api = Object.freeze({
  engine,
  registerAdapter,
  getBattle: (combatId?: string): Battle | null => structuredClone(fightOf(combatOf(combatId))?.battle ?? null),
  submit: (command: unknown, combatId?: string): Promise<Answer> => submit(combatOf(combatId), command),
});

export function exposeApi(): void {
  Object.assign(game.modules.get(MODULE_ID) ?? {}, { api });
}
