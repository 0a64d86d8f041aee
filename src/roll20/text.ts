import * as v from "valibot";
import language from "../../lang/en.json";
import { problems, type Declared } from "../engine/vocabulary";
import { translatorOf } from "../presentation/own-words";
import type { Translate } from "../presentation/perspective";
import type { Worded, Words } from "../presentation/wording";
import { recordsOn } from "./store";

function entriesUnder(prefix: string, node: unknown): [string, string][] {
  if (typeof node !== "object" || node === null) return [[prefix.slice(0, -1), String(node)]];
  return Object.entries(node).flatMap(([key, child]) => entriesUnder(`${prefix}${key}.`, child));
}

const WORDING: ReadonlyMap<string, string> = new Map(entriesUnder("", language.BATTLEZONES));

/** `roll20.instead` overrides shared texts that mention things only Foundry has. */
const textOf = (key: string): string =>
  WORDING.get(`roll20.instead.${key}`) ?? WORDING.get(key) ?? `BATTLEZONES.${key}`;

const format: Translate = (key, values = {}) =>
  textOf(key).replace(/\{(\w+)\}/g, (_, name: string) => String(values[name] ?? ""));

const formOf = (key: string, count: number): string => (count === 1 && WORDING.has(`${key}_one`) ? `${key}_one` : key);

export const t = translatorOf({ textOf, formOf, format }, () => recordsOn("game"));

export const roll20Problems = [
  problems({}, "notUnderstood", "earlierFight", "earlierTurn", "promptGone", "pageGone", "buttonExpired"),
  problems({}, "selectUnits", "selectTokens", "selectShapes"),
  problems({ value: v.string() }, "notANumber"),
  problems({ limit: v.number() }, "tooManyAreas", "listTooLong"),
  problems({ value: v.string() }, "rosterFighting", "rosterNeedsToken"),
  problems({}, "noHandout"),
];

type Roll20Problem = Declared<typeof roll20Problems>;
/** Unused. It fails to compile if a problem code has no text. */
export type Roll20Code = Worded<Roll20Problem["code"], Words["roll20"]["instead"]["refusal"]>;

declare module "../engine/result" {
  interface Problems {
    roll20: Roll20Problem;
  }
}
