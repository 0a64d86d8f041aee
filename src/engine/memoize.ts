export interface Memoized<Key, Value> {
  (key: Key): Value;
  /** Hands on a value that is known to hold for another key too. */
  remember(key: Key, value: Value): void;
}

/** Caches by identity, which is safe because battles and their parts are never changed in place. */
export function memoize<Key extends object, Value>(compute: (key: Key) => Value): Memoized<Key, Value> {
  const known = new WeakMap<Key, Value>();
  const remember = (key: Key, value: Value): void => void known.set(key, value);
  const recall = (key: Key): Value => {
    const found = known.get(key);
    if (found !== undefined) return found;
    const value = compute(key);
    remember(key, value);
    return value;
  };
  return Object.assign(recall, { remember });
}

/** Caches what is asked again for each of a unit's choices. */
export function perUnit<Battle extends object, Unit extends object, Value>(
  compute: (battle: Battle, unit: Unit) => Value,
): (battle: Battle, unit: Unit) => Value {
  const cacheOf = memoize((battle: Battle) => memoize((unit: Unit) => compute(battle, unit)));
  return (battle, unit) => cacheOf(battle)(unit);
}
