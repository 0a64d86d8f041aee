import * as v from "valibot";

/** The reaches that a GM can give an item. With `ignored` it has no button and its rolls are never judged. */
export const REACHES = {
  melee: [{ kind: "melee" }],
  meleeThrown: [{ kind: "melee" }, { kind: "thrown" }],
  thrown: [{ kind: "thrown" }],
  ranged: [{ kind: "ranged" }],
  touch: [{ kind: "touch" }],
  near: [{ kind: "spell", range: "near" }],
  far: [{ kind: "spell", range: "far" }],
  veryFar: [{ kind: "spell", range: "veryFar" }],
  self: [{ kind: "self" }],
  ignored: [],
} as const;

export type Reach = keyof typeof REACHES;

export const REACH_NAMES = Object.keys(REACHES) as Reach[];
export const reachSchema = v.picklist(REACH_NAMES);
