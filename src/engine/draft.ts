import { findUnit, indexOfUnits, type Battle, type UnitOf } from "./battle";

/** Something that happened. It names units only in the fields of `UNIT_FIELDS`. */
export interface BattleEvent {
  readonly type: string;
  readonly [value: string]: unknown;
}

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
    this.updateEach([id], () => fields);
  }

  updateEach(ids: readonly string[], change: (unit: UnitOf<B>) => Partial<UnitOf<B>>): void {
    const index = indexOfUnits(this.battle.units);
    const units = this.battle.units.slice();
    for (const id of ids) {
      const unit = this.unit(id);
      units[index.get(id) ?? -1] = { ...unit, ...change(unit) };
    }
    indexOfUnits.remember(units, index);
    this.battle = { ...this.battle, units };
  }

  emit(event: BattleEvent): void {
    this.events.push(event);
  }
}
