import { memoize } from "../../engine/memoize";

const MAX_ENTRIES = 2000;

/** A cache of answers by key, which lasts as long as the battle or graph that owns them. */
export function keyedCache<Value>(): (owner: object, key: string, compute: () => Value) => Value {
  const entriesOf = memoize<object, Map<string, Value>>(() => new Map());
  return (owner, key, compute) => {
    const entries = entriesOf(owner);
    const known = entries.get(key);
    if (known !== undefined) return known;
    if (entries.size > MAX_ENTRIES) entries.clear();
    const value = compute();
    entries.set(key, value);
    return value;
  };
}
