import { canSee } from "../../authority/permission";
import { findUnit } from "../../engine/battle";
import type { GroundBattle } from "../../rules/ground/state";
import { typesOf } from "../../rules/ground/stats";
import { BUILT_IN_TYPES, type UnitType } from "../../rules/ground/unit-types";
import { knowsSide } from "../perspective";
import type { GroundView } from "./words";

/** A custom type is the GM's secret until it is made public, or a unit that the viewer can see has it. */
export function typesKnownTo({ battle, viewer }: GroundView): UnitType[] {
  const inPlay = new Set(battle.units.filter((unit) => canSee(viewer, unit)).map(({ type }) => type));
  return [...typesOf(battle).values()].filter(
    (type) => viewer.isGM || BUILT_IN_TYPES.has(type.id) || type.public || inPlay.has(type.id),
  );
}

export function knownFields(view: GroundView): Partial<GroundBattle> {
  const { battle, viewer } = view;
  const { units, march, expired, objectives, unitTypes } = battle;
  const isKnown = (id: string | null): boolean => !!findUnit(battle, id ?? "");
  const types = new Set(typesKnownTo(view).map(({ id }) => id));
  return {
    units: units.map((unit) => ({
      ...unit,
      aboard: isKnown(unit.aboard) ? unit.aboard : null,
      boarded: isKnown(unit.boarded) ? unit.boarded : null,
      note: unit.noteIsPublic || viewer.owns(unit.id) ? unit.note : "",
      unused: unit.unused.filter(({ type = unit.type }) => types.has(type)),
    })),
    unitTypes: unitTypes.filter(({ id }) => types.has(id)),
    march: march && isKnown(march.unit) ? { ...march, answered: march.answered.filter(isKnown) } : null,
    expired: expired && { ...expired, effects: expired.effects.filter(([id]) => isKnown(id)) },
    objectives: objectives.map((each) => ({
      ...each,
      progress: each.progress.filter(([side]) => knowsSide(view, side)),
    })),
  };
}
