import * as v from "valibot";
import { FORMAT, refuseNewer } from "../authority/migrations";
import { emptied, parseStored, type Changes, type Records } from "../authority/records";
import type { Result } from "../engine/result";
import { wholeNumber } from "../engine/schemas";

// All that the script keeps is in `state.BattleZones`, as the same string records that Foundry keeps in flags.

const KEY = "BattleZones";

const recordsSchema = v.custom<Records>((input) => typeof input === "object" && input !== null);
/** `game` outlasts a fight: each page's setup and drawings. `battle` is emptied when the fight ends. */
const storeSchema = v.object({ format: wholeNumber(1), game: recordsSchema, battle: recordsSchema });

type Store = v.InferOutput<typeof storeSchema>;
type Section = "game" | "battle";

const EMPTY: Store = { format: FORMAT, game: {}, battle: {} };

export const isFirstRun = (): boolean => state[KEY] === undefined;

export function openStore(): Result<{ value: Store }> {
  const stored = state[KEY] ?? EMPTY;
  return refuseNewer(stored) ?? parseStored(storeSchema, stored, KEY);
}

export function recordsOn(section: Section): Records {
  const store = openStore();
  return store.ok ? store.value[section] : {};
}

export const storedLength = (): number => JSON.stringify(state[KEY] ?? EMPTY).length;

/** An empty string deletes its record. A store that cannot be read is left as it is. */
export function write(section: Section, changes: Changes): void {
  const store = openStore();
  const keys = Object.keys(changes);
  if (!store.ok || keys.length === 0) return;
  const records = { ...store.value[section], ...changes };
  for (const key of keys) if (changes[key] === "") Reflect.deleteProperty(records, key);
  state[KEY] = { ...store.value, format: FORMAT, [section]: records };
}

export function discardWhere(section: Section, test: (key: string) => boolean): void {
  const keys = Object.keys(recordsOn(section)).filter(test);
  write(section, emptied(keys));
}

export const discardBattle = (): void => discardWhere("battle", () => true);

export function discardStore(): void {
  state[KEY] = { ...EMPTY };
}
