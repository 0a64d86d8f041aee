import { canSee } from "../../authority/permission";
import { typesOf } from "../../rules/ground/stats";
import { BUILT_IN_TYPES, type UnitType } from "../../rules/ground/unit-types";
import type { Button } from "../controls";
import { typeName, type GroundView } from "./words";

/** A custom type is the GM's secret until it is made public, or a unit that the viewer can see has it. */
export function typesKnownTo({ battle, viewer }: GroundView): UnitType[] {
  const inPlay = new Set(battle.units.filter((unit) => canSee(viewer, unit)).map(({ type }) => type));
  return [...typesOf(battle).values()].filter(
    (type) => viewer.isGM || BUILT_IN_TYPES.has(type.id) || type.public || inPlay.has(type.id),
  );
}

/** A toggle for each custom type. */
export function publicTypeButtons({ battle, t }: GroundView): Button[] {
  const custom = battle.unitTypes.filter(({ id }) => !BUILT_IN_TYPES.has(id));
  return custom.map((type) => ({
    label: typeName(t, type),
    pressed: type.public ?? false,
    command: { type: "setTypePublic", id: type.id, public: !type.public },
  }));
}
