/**
 * Caches by identity. That is safe because we never change a battle in place, and public-engine.ts gives each of a
 * macro's calls a new one. Each use needs a benchmark row that fails without it; docs/performance.md lists them.
 */
export function memoize<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    const found = known.get(key);
    if (found !== undefined) return found;
    const value = compute(key);
    known.set(key, value);
    return value;
  };
}

/** Caches what is asked again for each of a unit's choices. */
export function perUnit<Battle extends object, Unit extends object, Value>(
  compute: (battle: Battle, unit: Unit) => Value,
): (battle: Battle, unit: Unit) => Value {
  const cacheOf = memoize((battle: Battle) => memoize((unit: Unit) => compute(battle, unit)));
  return (battle, unit) => cacheOf(battle)(unit);
}
