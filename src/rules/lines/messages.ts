import * as v from "valibot";
import { events, problems, sideField, unitField, unitsField, type Declared } from "../../engine/vocabulary";

export const linesEvents = [
  events({ unit: unitField, extra: v.optional(v.boolean()) }, ["notable", "nowGone"], "fled"),
  events({ units: unitsField }, [], "surprised", "unsurprised"),
  events({ side: sideField, lines: v.number() }, ["aftermath", "notable"], "slipped"),
];

export const linesProblems = [
  problems({}, "meleeNeedsFront", "missileFromFar", "oneLineAtATime", "fleeNeedsFar", "offTheLines"),
  problems({}, "otherSidesLines"),
  problems({ target: unitField }, "behindTheFront", "beyondMissiles", "beyondTouch"),
];

declare module "../../engine/vocabulary" {
  interface Events {
    lines: Declared<typeof linesEvents>;
  }
}

declare module "../../engine/result" {
  interface Problems {
    lines: Declared<typeof linesProblems>;
  }
}
