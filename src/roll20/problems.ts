import * as v from "valibot";
import { problems, type Declared } from "../engine/vocabulary";
import type { Worded, Words } from "../presentation/wording";

export const roll20Problems = [
  problems({}, "notUnderstood", "earlierFight", "earlierTurn", "promptGone", "pageGone"),
  problems({}, "selectUnits", "selectTokens", "selectShapes"),
  problems({ value: v.string() }, "notANumber"),
  problems({ limit: v.number() }, "tooManyAreas"),
];

type Roll20Problem = Declared<typeof roll20Problems>;
/** Unused. It fails to compile if a problem code has no text. */
export type Roll20Code = Worded<Roll20Problem["code"], Words["roll20"]["instead"]["refusal"]>;

declare module "../engine/problems" {
  interface Problems {
    roll20: Roll20Problem;
  }
}
