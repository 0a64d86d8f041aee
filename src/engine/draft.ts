import { findUnit, type Battle, type UnitOf } from "./battle";
import type { BattleEvent } from "./events";

/** The battle as a command is being applied. Every change makes a new battle; the first is left as it was. */
export class Draft<B extends Battle = Battle> {
  readonly events: BattleEvent[] = [];

  constructor(public battle: B) {}

  unit(id: string): UnitOf<B> {
    const unit = findUnit(this.battle, id);
    if (!unit) throw new Error(`A command was applied to the unknown unit ${id}`);
    return unit;
  }

  set(fields: Partial<B>): void {
    this.battle = { ...this.battle, ...fields };
  }

  update(id: string, fields: Partial<UnitOf<B>>): void {
    const unit = this.unit(id);
    const units = [...this.battle.units];
    units[units.indexOf(unit)] = { ...unit, ...fields };
    this.battle = { ...this.battle, units };
  }

  updateEach(ids: readonly string[], change: (unit: UnitOf<B>) => Partial<UnitOf<B>>): void {
    const [first] = ids;
    if (first === undefined) return;
    // Most changes are to one unit, which is found much sooner than every unit is tested.
    if (ids.length === 1) return this.update(first, change(this.unit(first)));
    const changing = new Set(ids);
    const units = this.battle.units.map((unit) => (changing.has(unit.id) ? { ...unit, ...change(unit) } : unit));
    this.battle = { ...this.battle, units };
  }

  emit(event: BattleEvent): void {
    this.events.push(event);
  }
}
