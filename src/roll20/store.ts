import * as v from "valibot";
import { FORMAT } from "../authority/format";
import { damaged, emptied, type Changes, type Records } from "../authority/records";
import { parse, refuse, type Result } from "../engine/result";
import { wholeNumber } from "../engine/schemas";

// All that the script keeps is in `state.BattleZones`, as the same string records that Foundry keeps in flags.

const KEY = "BattleZones";

const recordsSchema = v.custom<Records>((input) => typeof input === "object" && input !== null);
const versionSchema = v.object({ format: wholeNumber(1) });
/** `game` outlasts a fight: each page's setup and drawings. `battle` is emptied when the fight ends. */
const storeSchema = v.object({ ...versionSchema.entries, game: recordsSchema, battle: recordsSchema });

type Store = v.InferOutput<typeof storeSchema>;
type Shelf = "game" | "battle";

const EMPTY: Store = { format: FORMAT, game: {}, battle: {} };

export function openStore(): Result<{ value: Store }> {
  const stored = state[KEY] ?? EMPTY;
  const version = parse(versionSchema, stored, KEY);
  if (version.ok && version.value.format > FORMAT) return refuse({ code: "storedNewer", format: version.value.format });
  const store = parse(storeSchema, stored, KEY);
  return store.ok ? store : damaged(String(store.error.field));
}

export function recordsOn(shelf: Shelf): Records {
  const store = openStore();
  return store.ok ? store.value[shelf] : {};
}

/** An empty string deletes its record. A store that cannot be read is left as it is. */
export function write(shelf: Shelf, changes: Changes): void {
  const store = openStore();
  if (!store.ok || Object.keys(changes).length === 0) return;
  const kept = Object.entries({ ...store.value[shelf], ...changes }).filter(([, text]) => text !== "");
  state[KEY] = { ...store.value, format: FORMAT, [shelf]: Object.fromEntries(kept) };
}

export function discardWhere(shelf: Shelf, test: (key: string) => boolean): void {
  const keys = Object.keys(recordsOn(shelf)).filter(test);
  write(shelf, emptied(keys));
}

export const discardBattle = (): void => discardWhere("battle", () => true);

export function discardStore(): void {
  state[KEY] = { ...EMPTY };
}
