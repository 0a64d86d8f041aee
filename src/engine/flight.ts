import * as v from "valibot";
import { findUnits, idsOf, isActive, type Battle, type Draft, type Unit } from "./battle";
import { battleCommand, GM_ONLY } from "./command";
import { movingObjection } from "./conditions";
import type { Problem } from "./result";
import type { CommandRule } from "./rule-set";
import type { Fields } from "./schemas";
import { unitsField } from "./vocabulary";

export const flightEntries = { flies: v.optional(v.boolean()), aloft: v.optional(v.boolean()) };

type Flight = Fields<typeof flightEntries>;

/** Changes the height of some units at no cost, with whatever that means for their positions. */
export type Lift<B extends Battle> = (draft: Draft<B>, ids: readonly string[], aloft: boolean) => void;

/** A unit that has nothing to do with flying stores neither field. */
export const flightOf = ({ flies, aloft }: Flight): Flight => ({ ...(flies && { flies }), ...(aloft && { aloft }) });

export const areAtOneHeight = (a: Flight, b: Flight): boolean => !a.aloft === !b.aloft;

/** `canFollow` says that the unit which reaches for it could take off. */
export function heightProblem({ id, aloft }: Unit, canFollow: boolean = false): Problem {
  return aloft
    ? { code: "targetAloft", target: id, ...(canFollow && { canFollow }) }
    : { code: "targetBelow", target: id };
}

/** Anyone who is aloft can come down. */
export function flightObjection(unit: Unit, aloft: boolean): Problem | undefined {
  if (!aloft) return undefined;
  return unit.flies ? movingObjection(unit) : { code: "cannotFly", unit: unit.id };
}

export function sameHeightProblem({ id, aloft = false }: Unit, wanted: boolean): Problem | undefined {
  return aloft === wanted ? { code: aloft ? "alreadyAloft" : "notAloft", unit: id } : undefined;
}

export function flightOffers({ id, flies, aloft }: Unit): { type: "setAloft"; unit: string; aloft: boolean }[] {
  return flies || aloft ? [{ type: "setAloft", unit: id, aloft: !aloft }] : [];
}

export function changeHeight<B extends Battle>(
  draft: Draft<B>,
  lift: Lift<B>,
  ids: readonly string[],
  aloft: boolean,
  mark: { readonly extra?: boolean | undefined } = {},
): void {
  const units = ids.filter((id) => !areAtOneHeight(draft.unit(id), { aloft }));
  if (units.length === 0) return;
  lift(draft, units, aloft);
  draft.emit({ type: aloft ? "tookOff" : "landed", units, ...mark });
}

/** Lands the units that are down and not carried, and silently clears `aloft` on those that have left. */
export function landTheFallen<B extends Battle>(draft: Draft<B>, lift: Lift<B>): void {
  const fallen = draft.battle.units.filter((unit) => unit.aloft && !isActive(unit) && unit.carrier === undefined);
  if (fallen.length === 0) return;
  changeHeight(draft, lift, idsOf(fallen.filter(({ status }) => status === "down")), false);
  lift(draft, idsOf(fallen.filter(({ status }) => status === "gone")), false);
}

const correctionEntries = { units: unitsField, ...flightEntries };

/** The GM's command that sets who can fly and who is aloft. It costs nothing and provokes no attack. */
export function flightCorrection<B extends Battle>(lift: Lift<B>): CommandRule<B, typeof correctionEntries> {
  return battleCommand<B, typeof correctionEntries>(GM_ONLY, correctionEntries, (battle, { units, flies, aloft }) => {
    const found = findUnits(battle, units);
    if (!found.ok) return found;
    const changing = found.units.filter(isActive);
    return {
      apply(draft) {
        const common: Draft = draft;
        if (flies !== undefined) common.updateEach(units, () => ({ flies }));
        if (aloft !== undefined) changeHeight(draft, lift, idsOf(changing), aloft);
      },
    };
  });
}
