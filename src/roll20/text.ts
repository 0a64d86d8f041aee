import language from "../../lang/en.json";
import type { Translate } from "../presentation/perspective";

function entriesUnder(prefix: string, node: unknown): [string, string][] {
  if (typeof node !== "object" || node === null) return [[prefix.slice(0, -1), String(node)]];
  return Object.entries(node).flatMap(([key, child]) => entriesUnder(`${prefix}${key}.`, child));
}

const WORDING: ReadonlyMap<string, string> = new Map(entriesUnder("", language.BATTLEZONES));

/** Where shared wording speaks of things that only Foundry has, `roll20.instead` holds another. */
export const t: Translate = (key, values = {}) => {
  const text = WORDING.get(`roll20.instead.${key}`) ?? WORDING.get(key) ?? `BATTLEZONES.${key}`;
  return text.replace(/\{(\w+)\}/g, (_, name: string) => String(values[name] ?? ""));
};
