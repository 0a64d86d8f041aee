import type { Combats } from "../../runner/combats";
import { SYSTEM_RULES } from "../active-system";

/** In a battle the rules decide how far a unit goes and what stands in its way, not the squares between. */
export function unblockMoves(combats: Combats): void {
  // dnd5e ends a drag on the square before an enemy.
  Hooks.on("dnd5e.determineOccupiedGridSpaceBlocking", (_space, token, _options, found) => {
    if (found.size > 0 && combats.fightWith(token.document)) found.clear();
  });
  // Where a teleport lands is then judged as a drag is.
  Hooks.on("dnd5e.preTeleport", (_activity, config) => {
    const isSchematic = ({ document }: Token): boolean =>
      SYSTEM_RULES.includes(combats.fightWith(document)?.battle.rules ?? "");
    if (config.tokens.every(isSchematic)) config.maxDistance = Infinity;
  });
}
