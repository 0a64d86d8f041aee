import type { GameWorld } from "../../screens/game-system";
import type { ActiveSystem } from "./active-system";

/** The world's actors and items, for the game system's form to survey. */
export function gameWorld(system: ActiveSystem): GameWorld {
  const { id, title } = game.system;
  const { hasAdapter, needsHpPath } = system;
  const correctionOf: GameWorld["correctionOf"] = ({ id }, item) => {
    const actor = game.actors.get(id);
    return actor && system.correctionOf(actor, item);
  };
  return { id, title, hasAdapter, needsHpPath, correctionOf, actors: game.actors.contents, items: game.items.contents };
}
