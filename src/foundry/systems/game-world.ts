import type { GameWorld } from "../../screens/game-system";
import { withCorrection, type ActiveSystem } from "./active-system";

/** The world's actors and items, for the game system's form to survey. */
export function gameWorld(system: ActiveSystem): GameWorld {
  const { id, title } = game.system;
  const actors: GameWorld["actors"] = game.actors.contents.map((actor) => ({
    id: actor.id,
    name: actor.name,
    document: actor,
    items: actor.items.contents,
    correct: (item, profile) => withCorrection(profile, system.correctionOf(actor, item)),
  }));
  const { hasAdapter, needsHpPath } = system;
  return { id, title, hasAdapter, needsHpPath, actors, items: game.items.contents };
}
