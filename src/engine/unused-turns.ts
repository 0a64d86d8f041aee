import { findUnit, isPresent, MOST_UNUSED_TURNS, type Battle, type Unit, type UnusedTurn } from "./battle";
import type { Draft } from "./draft";
import type { RuleSet } from "./rule-set";
import { slotsHad } from "./turn-orders/slots";

// A turn that was opened but not used does not count, so it is fresh when it comes again. Until a unit spends
// something, it keeps the values that opening its turn replaced, and they are restored if the GM goes back.

const NOT_RESTORED: readonly string[] = ["acting", "unused", "slotsHad"] satisfies (keyof Unit)[];

function differIn(field: string, a: Unit, b: Unit): boolean {
  const [first, second]: unknown[] = [Reflect.get(a, field), Reflect.get(b, field)];
  return first !== second && JSON.stringify(first) !== JSON.stringify(second);
}

function replacedFields(before: Unit, after: Unit): UnusedTurn {
  const changed = Object.keys(before).filter((name) => !NOT_RESTORED.includes(name) && differIn(name, before, after));
  return {
    lastTurn: before.lastTurn,
    ...(after.slotsHad && { slotsHad: [...slotsHad(before)] }),
    ...Object.fromEntries(changed.map((name) => [name, Reflect.get(before, name)])),
  };
}

/** Beyond the limit, the oldest two turns are merged, and are then rolled back together. */
function withUnusedTurn(before: Unit, after: Unit): UnusedTurn[] {
  const turns = [...before.unused, replacedFields(before, after)];
  const [oldest, second, ...rest] = turns;
  return oldest && turns.length > MOST_UNUSED_TURNS ? [{ ...second, ...oldest }, ...rest] : turns;
}

/** Records that these units' turns have just been opened. `before` is the battle just before that. */
export function noteOpenedTurns(draft: Draft, before: Battle, ids: readonly string[]): void {
  draft.updateEach(ids, (unit) => ({ unused: withUnusedTurn(findUnit(before, unit.id) ?? unit, unit) }));
}

/** A turn is used once a command has changed the unit's allowance, or anything that forgetting it would put back. */
export function noteUsedTurns(draft: Draft, before: Battle, rules: RuleSet): void {
  const isUsed = (unit: Unit, index: number): boolean => {
    if (unit === before.units[index] || unit.unused.length === 0) return false;
    const earlier = findUnit(before, unit.id);
    if (earlier?.unused !== unit.unused) return false;
    return [...rules.allowance, ...unit.unused.flatMap(Object.keys)].some((name) => differIn(name, earlier, unit));
  };
  const used = draft.battle.units.filter(isUsed).map(({ id }) => id);
  draft.updateEach(used, () => ({ unused: [] }));
}

/** Forgets the unused turns of later rounds, and those of this round that `liesAhead` picks. */
export function forgetUnusedTurns(draft: Draft, round: number, liesAhead?: (unit: Unit) => boolean): void {
  const rewound = (unit: Unit): Unit => {
    const [latest] = unit.unused.slice(-1);
    const isLater = latest && (unit.lastTurn > round || (unit.lastTurn === round && liesAhead?.(unit)));
    return isLater && isPresent(unit) ? rewound({ ...unit, ...latest, unused: unit.unused.slice(0, -1) }) : unit;
  };
  draft.set({ units: draft.battle.units.map(rewound) });
}
