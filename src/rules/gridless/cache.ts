import { memoize } from "../../engine/memoize";

const MAX_ENTRIES = 2000;

/** A cache of answers by key, which lasts as long as the battle or graph that owns them. */
export function keyedCache<Value>(): (owner: object, key: string, compute: () => Value) => Value {
  const entriesOf = memoize<object, Map<string, Value>>(() => new Map());
  return (owner, key, compute) => {
    const entries = entriesOf(owner);
    const value = entries.get(key) ?? compute();
    if (entries.size > MAX_ENTRIES) entries.clear();
    entries.set(key, value);
    return value;
  };
}
