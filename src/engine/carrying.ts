import * as v from "valibot";
import {
  findUnit,
  idsOf,
  isActive,
  isPresent,
  isSeating,
  ridersOf,
  type Battle,
  type Draft,
  type Unit,
  type UnitOf,
} from "./battle";
import type { BudgetedBattle } from "./budget";
import { GM_ONLY, unitCommand, type UnitRule } from "./command";
import { areAtOneHeight, changeHeight, landTheFallen, type Lift } from "./flight";
import { invalid, refuse } from "./result";
import { meetHazards } from "./terrain";
import { targetField } from "./vocabulary";

// A rider is any unit that is carried: on a mount, or as a prisoner.

/** What carrying needs to know of a rule set's positions. */
export interface Carriage<B extends Battle> {
  readonly lift: Lift<B>;
  /** Whether the one could ever stand where the other does. */
  canShare(rider: Unit, carrier: Unit): boolean;
  /** The same for units that stand together, heights aside. */
  spotOf(battle: B, unit: UnitOf<B>): string;
  /** Puts a rider beside a carrier that is at its height. */
  bring(draft: Draft<B>, id: string, carrier: string): void;
}

/** The unit as it would set out by itself. A rider that cannot fly comes down first. */
export const unaided = <U extends Unit>(unit: U): U =>
  unit.carrier !== undefined && unit.aloft && !(unit.flies && isActive(unit)) ? { ...unit, aloft: false } : unit;

/** With `keepsHeight`, the unit has just been given its height, and stays there whether or not it can fly. */
export function dismount<B extends Battle>(
  draft: Draft<B>,
  { lift }: Carriage<B>,
  id: string,
  keepsHeight: boolean = false,
): void {
  const common: Draft = draft;
  const unit = common.unit(id);
  if (unit.carrier === undefined) return;
  common.update(id, { carrier: undefined });
  if (!isPresent(unit)) return;
  draft.emit({ type: "dismounted", unit: id, carrier: unit.carrier });
  if (!keepsHeight && !unaided(unit).aloft) changeHeight(draft, lift, [id], false);
}

function joinCarrier<B extends Battle>(draft: Draft<B>, carriage: Carriage<B>, id: string, carrier: string): void {
  const { at: to, aloft = false } = draft.unit(carrier);
  if (draft.unit(id).at !== to) draft.emit({ type: "carriedAlong", unit: id, carrier, to });
  changeHeight(draft, carriage.lift, [id], aloft);
  carriage.bring(draft, id, carrier);
}

/** A rider follows its carrier, unless it was the rider alone that the command put somewhere else. */
function keepUp<B extends Battle>(draft: Draft<B>, carriage: Carriage<B>, id: string): void {
  const stands = (battle: B, unit: UnitOf<B>): string => `${!!unit.aloft} ${carriage.spotOf(battle, unit)}`;
  const hasMoved = (unit: UnitOf<B>): boolean =>
    stands(draft.start, findUnit(draft.start, unit.id) ?? unit) !== stands(draft.battle, unit);
  const rider = draft.unit(id);
  const carrier = draft.unit(rider.carrier ?? id);
  if (stands(draft.battle, rider) === stands(draft.battle, carrier)) return;
  if (hasMoved(rider) && !hasMoved(carrier)) dismount(draft, carriage, id, !areAtOneHeight(rider, carrier));
  else joinCarrier(draft, carriage, id, carrier.id);
}

/** Ends the carrying that cannot go on, lands the fallen, and brings every rider to its carrier. */
export function settleRiders<B extends Battle>(draft: Draft<B>, carriage: Carriage<B>): void {
  const borne = draft.battle.units.filter(({ aloft, carrier }) => aloft || carrier !== undefined);
  if (borne.length === 0) return;
  const common: Draft = draft;
  for (const rider of borne.filter(({ carrier }) => carrier !== undefined)) {
    const carrier = findUnit(draft.battle, rider.carrier ?? "");
    const holds = carrier && isActive(carrier) && carrier.at !== null && carriage.canShare(rider, carrier);
    if (holds && rider.at !== null) continue;
    dismount(draft, carriage, rider.id);
    // One of the two is to be seated again, and then the host's rider mounts again.
    if (isSeating(draft.battle)) common.update(rider.id, { reportedCarrier: undefined });
  }
  landTheFallen(draft, carriage.lift);
  const onTheirOwn = draft.battle.units.filter(({ carrier }) => carrier === undefined);
  for (const id of ridersOf(draft.battle, idsOf(onTheirOwn))) keepUp(draft, carriage, id);
}

/** Ends a unit's own move: its riders come along, and all meet the hazards of the places `entered`. */
export function finishMove<B extends BudgetedBattle>(
  draft: Draft<B>,
  carriage: Carriage<B>,
  id: string,
  entered: readonly unknown[],
): void {
  const riders = ridersOf(draft.battle, [id]);
  for (const rider of riders) joinCarrier(draft, carriage, rider, draft.unit(rider).carrier ?? id);
  for (const each of [id, ...riders]) meetHazards(draft, each, entered);
}

/** Only hosts send `reported`. A host can end only the carrying that it began. */
const carrierEntries = { carrier: v.nullable(targetField), reported: v.optional(v.boolean()) };

/** The GM's command that has a unit carried, or with null set down. An override fetches it from another place. */
export function carrierCorrection<B extends Battle>(carriage: Carriage<B>): UnitRule<B, typeof carrierEntries> {
  return unitCommand<B, typeof carrierEntries>(
    GM_ONLY,
    carrierEntries,
    (battle, unit, { carrier: wanted, reported }) => {
      const note = (draft: Draft): void => {
        if (reported) draft.update(unit.id, { reportedCarrier: wanted ?? undefined });
      };
      if (wanted === null)
        return {
          apply(draft) {
            note(draft);
            if (!reported || unit.carrier === unit.reportedCarrier) dismount(draft, carriage, unit.id);
          },
        };
      const carrier = findUnit(battle, wanted);
      if (!carrier) return invalid("unknownUnit", { id: wanted });
      const pair = { unit: unit.id, carrier: wanted };
      if (wanted === unit.id || ridersOf(battle, [unit.id]).includes(wanted))
        return refuse({ code: "carryingItself", unit: unit.id });
      if (!isActive(carrier)) return refuse({ code: "cannotCarry", carrier: wanted });
      if (carrier.at === null) return refuse({ code: "stillSeating" });
      if (!carriage.canShare(unit, carrier)) return refuse({ code: "carrierElsewhere", ...pair });
      return {
        objection: unit.at === carrier.at ? undefined : { code: "carrierElsewhere", ...pair },
        apply(draft) {
          note(draft);
          if (unit.carrier === wanted) return;
          const common: Draft = draft;
          common.update(unit.id, { carrier: wanted, preset: null });
          draft.emit({ type: "mounted", ...pair });
          joinCarrier(draft, carriage, unit.id, wanted);
        },
      };
    },
  );
}
