import { canSee, type Participant } from "../authority/permission";
import { findUnit, isPresent, type Battle, type UnitOf } from "../engine/battle";

/** Words a key of the language file, given without its `BATTLEZONES.` prefix. The result is plain text. */
export type Translate = (key: string, values?: Readonly<Record<string, unknown>>) => string;

/** A battle as one person is to be shown it. Every view is built from one, and gives away no unit they cannot see. */
export interface Perspective<B extends Battle = Battle> {
  readonly battle: B;
  readonly viewer: Participant;
  readonly t: Translate;
  /** Whether no player controls the unit. */
  isNpc(unitId: string): boolean;
}

/** For whatever is shown to everybody at once, such as a public chat card. */
export const ONLOOKER: Participant = { id: "", name: "", isGM: false, owns: () => false };

export function visibleUnits<B extends Battle>({ battle, viewer }: Perspective<B>): UnitOf<B>[] {
  return battle.units.filter((unit) => isPresent(unit) && canSee(viewer, unit));
}

/** Players know of a side through its units. One that has left the fight still counts. */
export function knowsSide({ battle, viewer }: Perspective, side: string): boolean {
  return viewer.isGM || battle.units.some((unit) => unit.side === side && canSee(viewer, unit));
}

export function nameOf({ battle, t }: Perspective, id: string): string {
  return findUnit(battle, id)?.name ?? t("unit.unknown");
}

const MOST_NAMES = 8;

export function listNames(view: Perspective, ids: readonly string[]): string {
  if (ids.length === 1) return nameOf(view, ids[0] ?? "");
  const names = ids
    .slice(0, MOST_NAMES)
    .map((id) => nameOf(view, id))
    .join(", ");
  return ids.length > MOST_NAMES ? view.t("unit.andMore", { names, count: ids.length - MOST_NAMES }) : names;
}
