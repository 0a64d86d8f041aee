import { read, readList } from "../../systems/read";
import { MODULE_ID } from "../core/module";

// Rideable lists a token's riders in a flag, and moves their tokens after it. In a fight the battle does that instead.

/** The flags remain after Rideable is switched off, when nobody can dismount. */
const isSwitchedOff = (): boolean => game.modules.get("Rideable")?.active === false;

/** The id of each rider's mount, by the rider's id. A grappled token counts as a rider. */
export function mountsOn(scene: Scene): Map<string, string> {
  const ridersOf = (mount: TokenDocument): [string, string][] =>
    readList(mount, "flags.Rideable.RidersFlag").map((rider) => [String(rider), mount.id ?? ""]);
  return new Map(isSwitchedOff() ? [] : scene.tokens.contents.flatMap(ridersOf));
}

/** Options for our own token moves. Without them Rideable would veto a rider's move, unseat it, or move its mount. */
export const PAST_RIDEABLE = { RidingMovement: MODULE_ID };

/** Whether these are the options of Rideable's own move of a rider. */
export const isRideableMove = (options: object): boolean => read(options, "RidingMovement") === true;
