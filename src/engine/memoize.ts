/**
 * Remembers the latest answer, for what is asked again for each of a unit's hundreds of choices. Arguments are compared
 * by identity. That is safe because we never change a battle in place, and public-engine.ts gives each of a macro's
 * calls a new one. Each use must save time that a profile has shown: see docs/performance.md.
 */
export function memoize<First extends object, Value, Second = void>(
  compute: (first: First, second: Second) => Value,
): (first: First, second: Second) => Value {
  let latest: { readonly first: First; readonly second: Second; readonly value: Value } | undefined;
  return (first, second) => {
    if (latest?.first !== first || latest.second !== second) latest = { first, second, value: compute(first, second) };
    return latest.value;
  };
}

/** As `memoize`, for what is built anew at each redraw: `keyOf` says when it is still the same. */
export function memoizeBy<Input, Value>(
  keyOf: (input: Input) => unknown,
  compute: (input: Input) => Value,
): (input: Input) => Value {
  let latest: { readonly key: unknown; readonly value: Value } | undefined;
  return (input) => {
    const key = keyOf(input);
    if (!latest || latest.key !== key) latest = { key, value: compute(input) };
    return latest.value;
  };
}
