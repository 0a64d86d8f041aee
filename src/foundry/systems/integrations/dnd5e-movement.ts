import type { Combats } from "../../runner/combats";
import { SYSTEM_RULES } from "../active-system";

/** Turns off dnd5e's own blocking and teleport range in a battle, where the rule set decides both. */
export function unblockMoves(combats: Combats): void {
  // dnd5e ends a drag on the square before an enemy.
  Hooks.on("dnd5e.determineOccupiedGridSpaceBlocking", (_space, token, _options, found) => {
    if (found.size > 0 && combats.fightWith(token.document)) found.clear();
  });
  // The teleport's destination is then judged like a drag.
  Hooks.on("dnd5e.preTeleport", (_activity, config) => {
    const isSchematic = ({ document }: Token): boolean =>
      SYSTEM_RULES.includes(combats.fightWith(document)?.battle.rules ?? "");
    if (config.tokens.every(isSchematic)) config.maxDistance = Infinity;
  });
}
