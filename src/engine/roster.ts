import * as v from "valibot";
import {
  findUnit,
  findUnits,
  idsOf,
  isActive,
  isPresent,
  MAX_FORMER_IDS,
  ridersOf,
  sidesOf,
  type Battle,
  type Draft,
  type IdSwap,
  type Unit,
} from "./battle";
import { anyUnitCommand, battleCommand, fighterCommand, GM_ONLY, unitCommand, type CommandRules } from "./command";
import { invalid, parse, refuse, type Result } from "./result";
import type { RuleSet } from "./rule-set";
import { flagSchema, idSchema, initiativeSchema, listOf, MAX_UNITS, textSchema } from "./schemas";
import { turnOrderOf } from "./turn-orders";
import { sideField, unitField, unitsField } from "./vocabulary";

const rolledSchema = listOf(v.nullable(v.object({ initiative: initiativeSchema })));

const rank = (unit: Unit): number => unit.initiative ?? -Number.MAX_VALUE;

/** Merges without sorting those already there, since a host's tracker may have ordered them in its own way. */
function mergeByInitiative(veterans: readonly Unit[], newcomers: readonly Unit[]): Unit[] {
  const queue = [...newcomers].sort((a, b) => rank(b) - rank(a));
  const merged: Unit[] = [];
  for (const veteran of veterans) {
    while (queue[0] && rank(queue[0]) > rank(veteran)) merged.push(...queue.splice(0, 1));
    merged.push(veteran);
  }
  return [...merged, ...queue];
}

/** The battle's units with the recruits sorted in. With `returning`, a recruit may take the id of a unit that is gone. */
export function admit(
  battle: Battle,
  rules: RuleSet,
  recruits: unknown,
  returning: boolean = false,
): Result<{ units: Unit[]; joined: string[] }> {
  const enlisted = rules.enlist(battle, recruits);
  if (!enlisted.ok) return enlisted;
  const rollers = enlisted.units.map(({ object }, index): unknown =>
    object ? null : Reflect.get(Object(recruits), index),
  );
  const rolled = turnOrderOf(battle).needsInitiative ? parse(rolledSchema, rollers, "units") : undefined;
  if (rolled && !rolled.ok) return rolled;
  const joined = new Set(idsOf(enlisted.units));
  const veterans = battle.units.filter((unit) => isPresent(unit) || !returning || !joined.has(unit.id));
  const taken = new Set(idsOf(veterans));
  for (const { id } of enlisted.units) {
    if (taken.has(id)) return invalid("duplicateUnit", { id });
    taken.add(id);
  }
  if (taken.size > MAX_UNITS) return invalid("tooManyUnits", { limit: MAX_UNITS });
  return { ok: true, units: mergeByInitiative(veterans, enlisted.units), joined: [...joined] };
}

/**
 * Takes units out of the fight. They stay in `units`, so that the log can name them and the turn can pass on from them.
 */
function dismiss<B extends Battle>(draft: Draft<B>, rules: RuleSet<B>, ids: readonly string[]): void {
  for (const id of ids) rules.relocate(draft, id, null);
  const common: Draft = draft;
  common.updateEach(ids, () => ({ status: "gone", acting: false, preset: null }));
}

/** As `dismiss`, for units that leave by themselves, and so take along those whom they carry. */
export function depart<B extends Battle>(draft: Draft<B>, rules: RuleSet<B>, ids: readonly string[]): void {
  const riders = ridersOf(draft.battle, ids);
  for (const unit of riders) draft.emit({ type: "carriedOff", unit });
  dismiss(draft, rules, [...ids, ...riders]);
}

/** Gives a unit a new id wherever the battle names it. A gone unit that had that id is deleted. */
function changeId(draft: Draft, rules: RuleSet, from: string, to: string): void {
  const { battle } = draft;
  const swap: IdSwap = (id) => (id === from ? to : id);
  const renamed = (unit: Unit): Unit => {
    const formerIds = [...(unit.formerIds ?? []).filter((id) => id !== to), from].slice(-MAX_FORMER_IDS);
    return { ...unit, id: to, formerIds };
  };
  const units = battle.units.filter(({ id }) => id !== to).map((unit) => (unit.id === from ? renamed(unit) : unit));
  draft.set({ units });
  draft.updateEach(idsOf(units.filter(({ carrier }) => carrier === from)), () => ({ carrier: to }));
  for (const { id, extraRows } of units)
    if (extraRows) draft.update(id, { extraRows: extraRows.map((row) => ({ ...row, after: swap(row.after) })) });
  if (!turnOrderOf(battle).sharesTurns) draft.set({ turn: { ...battle.turn, current: swap(battle.turn.current) } });
  if (battle.orders) {
    const groups = battle.orders.groups.map(({ units, target, ...order }) => ({
      ...order,
      units: units.filter((id) => id !== to).map(swap),
      ...(target && { target: swap(target) }),
    }));
    draft.set({ orders: { ...battle.orders, groups } });
  }
  rules.changedId?.(draft, swap);
}

export const rosterCommands = {
  join: battleCommand(GM_ONLY, { units: v.unknown(), returning: flagSchema }, (battle, { units, returning }, rules) => {
    const admitted = admit(battle, rules, units, returning);
    if (!admitted.ok) return admitted;
    return {
      apply(draft) {
        draft.set({ units: admitted.units });
        draft.emit({ type: "joined", units: admitted.joined });
      },
    };
  }),

  remove: unitCommand(GM_ONLY, {}, (_battle, unit, _fields, rules) => ({
    apply(draft) {
      draft.emit({ type: "removed", unit: unit.id });
      dismiss(draft, rules, [unit.id]);
    },
  })),

  /** `unit` is the side's last one, if its player asked for this. */
  withdraw: battleCommand(GM_ONLY, { side: sideField, unit: v.optional(unitField) }, (battle, { side }, rules) => {
    if (!sidesOf(battle).includes(side)) return invalid("unknownSide", { id: side });
    return {
      apply(draft) {
        draft.emit({ type: "withdrew", side });
        depart(draft, rules, idsOf(battle.units.filter((unit) => unit.side === side && isActive(unit))));
      },
    };
  }),

  setHidden: battleCommand(GM_ONLY, { units: unitsField, hidden: v.boolean() }, (battle, { units, hidden }) => {
    const found = findUnits(battle, units);
    if (!found.ok) return found;
    const changed = idsOf(found.units.filter((unit) => unit.hidden !== hidden));
    return {
      apply(draft) {
        draft.updateEach(changed, () => ({ hidden }));
        if (changed.length > 0) draft.emit({ type: hidden ? "concealed" : "revealed", units: changed });
      },
    };
  }),

  setSide: fighterCommand(GM_ONLY, { side: sideField }, (battle, unit, { side }, rules) => {
    const known = parse(rules.sideSchema, side, "command.side");
    if (!known.ok) return known;
    if (side === unit.side) return refuse({ code: "sameSide", unit: unit.id });
    return {
      apply(draft) {
        draft.update(unit.id, { side, acting: unit.acting && !turnOrderOf(battle).sharesTurns });
        draft.emit({ type: "changedSide", unit: unit.id, side });
        rules.changedSide?.(draft, unit.id);
      },
    };
  }),

  /** For a tracker's row that is pointed at another token. The unit keeps its place and what it has spent. */
  setId: anyUnitCommand(GM_ONLY, { id: idSchema }, (battle, unit, { id }, rules) => {
    const holder = findUnit(battle, id);
    if (holder && (holder === unit || isPresent(holder))) return invalid("duplicateUnit", { id });
    return { apply: (draft) => changeId(draft, rules, unit.id, id) };
  }),

  rename: anyUnitCommand(GM_ONLY, { name: textSchema }, (_battle, unit, { name }) => ({
    apply: (draft) => draft.update(unit.id, { name }),
  })),
} satisfies CommandRules;
