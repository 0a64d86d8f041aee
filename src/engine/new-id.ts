import { MOST_FORMER_IDS, type IdSwap, type Unit } from "./battle";
import type { Draft } from "./draft";
import type { RuleSet } from "./rule-set";
import { turnOrderOf } from "./turn-orders";

/** Gives a unit a new id wherever the battle names it. A gone unit that had that id is deleted. */
export function changeId(draft: Draft, rules: RuleSet, from: string, to: string): void {
  const { battle } = draft;
  const swap: IdSwap = (id) => (id === from ? to : id);
  const renamed = (unit: Unit): Unit => {
    const formerIds = [...(unit.formerIds ?? []).filter((id) => id !== to), from].slice(-MOST_FORMER_IDS);
    return { ...unit, id: to, formerIds };
  };
  const units = battle.units.filter(({ id }) => id !== to).map((unit) => (unit.id === from ? renamed(unit) : unit));
  draft.set({ units });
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
