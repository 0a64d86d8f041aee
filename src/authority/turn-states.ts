import * as v from "valibot";
import type { Unit } from "../engine/battle";
import { listOf, wholeNumber } from "../engine/schemas";
import { RULE_SETS } from "../rules/rule-sets";

// A change of phase alters the same few fields of every unit, and leaves most units alike in them. So those fields can
// be stored for all units at once, with each distinct state given once.

const ruleSets = [...RULE_SETS.values()];

/** What starting or ending a turn changes, under any rule set. */
const TURN_FIELDS = ["acting", "lastTurn", "unused", "slotsHad", ...ruleSets.flatMap((rules) => rules.turnFields)];
/** These vary independently of the others, so they are packed separately. */
const RECOVERY_FIELDS = ["status", ...ruleSets.flatMap((rules) => rules.recoveryFields ?? [])];
const PACKED_FIELDS = [...TURN_FIELDS, ...RECOVERY_FIELDS];

const packedEntries = {
  states: listOf(v.record(v.picklist(PACKED_FIELDS), v.unknown())),
  /** Each unit's index into `states`, in the order of the units' ids, which no change of initiative disturbs. */
  units: listOf(wholeNumber(0)),
};

export const turnStatesEntries = { ...packedEntries, recovery: v.object(packedEntries) };

interface Packed {
  readonly states: readonly object[];
  readonly units: readonly number[];
}

export interface TurnStates extends Packed {
  readonly recovery: Packed;
}

function pack(units: readonly object[], fields: readonly string[]): Packed {
  const indexes = new Map<string, number>();
  const states: object[] = [];
  const indexOf = (unit: object): number => {
    const state = Object.fromEntries(Object.entries(unit).filter(([name]) => fields.includes(name)));
    const text = JSON.stringify(state);
    const index = indexes.get(text) ?? states.push(state) - 1;
    indexes.set(text, index);
    return index;
  };
  return { states, units: units.map(indexOf) };
}

export function packTurnStates(units: readonly Pick<Unit, "id">[]): TurnStates {
  const sorted = [...units].sort((a, b) => (a.id < b.id ? -1 : 1));
  return { ...pack(sorted, TURN_FIELDS), recovery: pack(sorted, RECOVERY_FIELDS) };
}

/** Each unit's state by its id. Undefined if they were not packed for these units. */
export function unpackTurnStates(turns: TurnStates, ids: readonly string[]): Map<string, object> | undefined {
  const parts = [turns, turns.recovery];
  if (parts.some(({ units }) => units.length !== ids.length)) return undefined;
  const unpacked = new Map<string, object>();
  for (const [position, id] of [...ids].sort().entries()) {
    const [turn, recovery] = parts.map(({ states, units }) => states[units[position] ?? -1]);
    if (!turn || !recovery) return undefined;
    unpacked.set(id, { ...turn, ...recovery });
  }
  return unpacked;
}

/**
 * Optional turn fields are removed first, since a packed state omits them and must not inherit them from another turn.
 */
export function withTurnState(unit: unknown, state: object | undefined): object {
  const { unused: _unused, slotsHad: _slotsHad, ...lasting }: Record<string, unknown> = Object(unit);
  return { ...lasting, ...state };
}

/** Whether two states of a unit are alike, but for what a turn changes. */
export function differsOnlyInTurn(before: object, after: object): boolean {
  const lasting = (unit: object): string =>
    JSON.stringify(Object.entries(unit).filter(([name]) => !PACKED_FIELDS.includes(name)));
  return lasting(before) === lasting(after);
}
