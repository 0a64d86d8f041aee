import language from "../../lang/en.json";
import { translatorOf } from "../presentation/own-words";
import type { Translate } from "../presentation/perspective";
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
