import { isData, type Data } from "../../shared/data";
import { session } from "../session";

export class ForcedDeletion {
  readonly operator = "delete";
}

export class ForcedReplacement {
  constructor(readonly value: unknown) {}

  static create(value: unknown): ForcedReplacement {
    return new ForcedReplacement(value);
  }
}

/** Writes version 14's operators as version 13's special keys, which version 14 warns about. */
export function toSpecialKeys(changes: Data): Data {
  const entries = Object.entries(changes).map(([key, value]) => {
    if (/^[-=]=/.test(key) && session().generation >= 14) {
      console.error(`The update key "${key}" is deprecated since version 14. Use foundry.data.operators.`);
    }
    if (value instanceof ForcedDeletion) return [`-=${key}`, null];
    if (value instanceof ForcedReplacement) return [`==${key}`, value.value];
    return [key, isData(value) ? toSpecialKeys(value) : value];
  });
  return Object.fromEntries(entries);
}

/** The reverse, for the changes that version 14 hands to hooks. */
export function toOperators(changes: Data): Data {
  const entries = Object.entries(changes).map(([key, value]) => {
    if (key.startsWith("-=")) return [key.slice(2), new ForcedDeletion()];
    if (key.startsWith("==")) return [key.slice(2), new ForcedReplacement(value)];
    return [key, isData(value) ? toOperators(value) : value];
  });
  return Object.fromEntries(entries);
}
