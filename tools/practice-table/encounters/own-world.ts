import { idOf, type Encounter } from "./encounter";
import { USERS } from "./goblin-ambush";
import { PRACTICE_GAME } from "./practice-game";

export const RULE_SETS = { lines: "Battle-Grid", gridless: "Gridless", ground: "Ground Grid" };

export const OWN_WORLD_ID = /^own-[a-zA-Z0-9]+$/;

/** A world of the GM's own, before anything is put in it. */
export function ownWorld(id: string, title: string, rules: string = "lines"): Encounter {
  const flags = {
    "battle-zones": { setup: JSON.stringify({ format: 1, enabled: true, fitsUnits: true, rules, skipDownNpcs: true }) },
  };
  const look = { width: 2400, height: 1600, backgroundColor: "#4b5540", grid: { size: 100, alpha: 0.12 } };
  return {
    id,
    title,
    description: "",
    system: PRACTICE_GAME,
    users: USERS.slice(0, 1),
    scenes: [{ _id: idOf("Battlefield"), name: "Battlefield", active: true, tokenVision: false, ...look, flags }],
  };
}
