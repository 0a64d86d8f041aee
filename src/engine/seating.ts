import { isPresent, isSeating, type Battle, type Unit } from "./battle";
import type { Draft } from "./draft";
import type { RuleSet } from "./rule-set";

/**
 * The units still to be seated, lowest initiative first. It is not stored, so late arrivals and rolls fit in by
 * themselves.
 */
export function seatingQueue(battle: Battle): Unit[] {
  return isSeating(battle) ? battle.units.filter((unit) => isPresent(unit) && unit.at === null).reverse() : [];
}

export function seatUnit(draft: Draft, rules: RuleSet, id: string, at: NonNullable<unknown>): void {
  draft.update(id, { preset: null });
  rules.relocate(draft, id, at);
  draft.emit({ type: "seated", unit: id, at });
}

/** Seats the units with a preset place whose slots have come, and starts round 1 after the last choice. */
export function advanceSeating(draft: Draft, rules: RuleSet): void {
  if (!isSeating(draft.battle)) return;
  for (const unit of seatingQueue(draft.battle)) {
    const preset = unit.preset === null ? null : rules.locate(draft.battle, unit, unit.preset);
    if (!preset?.ok) return;
    seatUnit(draft, rules, unit.id, preset.at);
  }
  if (rules.answerers?.(draft.battle).length) return;
  draft.set({ round: 1 });
  draft.emit({ type: "fightStarted" });
}
