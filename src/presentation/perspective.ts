import type { UnitFacts } from "../authority/order-routines";
import { canSee, type Participant } from "../authority/permission";
import type { SceneSetup } from "../authority/scene-setup";
import { findUnit, findUnitByAnyId, idsOf, isPresent, type Battle, type Unit, type UnitOf } from "../engine/battle";
import { memoize } from "../engine/memoize";
import { groupBy } from "./group-by";

/** Words a key of the language file, given without its `BATTLEZONES.` prefix. The result is plain text. */
export type Translate = (key: string, values?: Readonly<Record<string, unknown>>) => string;

export interface HpShare {
  readonly left: number;
  readonly max: number;
}

/** A battle as one viewer sees it. Every view is built from one, and must not reveal units hidden from that viewer. */
export interface Perspective<B extends Battle = Battle> extends UnitFacts {
  readonly battle: B;
  readonly viewer: Participant;
  readonly t: Translate;
  readonly sideColors?: SceneSetup["sideColors"];
  readonly selfSeating?: SceneSetup["selfSeating"];
  /** The line that a player's unit took in its last fight. */
  lastLineOf?(unitId: string): string;
  /** Where a game system keeps HP: what a unit has left, whether the viewer may see that, and who sees that it is hurt. */
  readonly hpOf?: ((unitId: string) => HpShare | undefined) | undefined;
  maySeeHp?(unitId: string): boolean;
  readonly showsHurt?: boolean | undefined;
  /** For a GM: the name of the unit's token, where the players know it by another. */
  realNameOf?(unitId: string): string | undefined;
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

/** Numbers the units that share a name. Hidden units get none, since a gap in the numbers would reveal them. */
const numbersAmong = memoize((units: readonly Unit[]): Map<string, number> => {
  const namesakes = groupBy(
    units.filter(({ hidden }) => !hidden),
    ({ name }) => name,
  );
  const ids = [...namesakes.values()].filter(({ length }) => length > 1).map((alike) => idsOf(alike).sort());
  return new Map(ids.flatMap((alike) => alike.map((id, index) => [id, index + 1])));
});

/** The unit's number among those with the same name, if there are several. */
export const numberOf = ({ battle }: Perspective, id: string): number | undefined => numbersAmong(battle.units).get(id);

export function nameOf(view: Perspective, id: string): string {
  const unit = findUnitByAnyId(view.battle, id);
  if (!unit) return view.t("unit.unknown");
  const [name, number] = [unit.name, numberOf(view, unit.id)];
  const known = number ? view.t("unit.numbered", { name, number }) : name;
  const real = view.viewer.isGM && view.realNameOf?.(unit.id);
  return real && real !== known ? view.t("names.withAlias", { name: real, alias: known }) : known;
}

const MAX_NAMES = 8;

export function listNames(view: Perspective, ids: readonly string[]): string {
  if (ids.length === 1) return nameOf(view, ids[0] ?? "");
  const names = ids
    .slice(0, MAX_NAMES)
    .map((id) => nameOf(view, id))
    .join(", ");
  return ids.length > MAX_NAMES ? view.t("unit.andMore", { names, count: ids.length - MAX_NAMES }) : names;
}

/** As `listNames`, with "and" before the last name. */
export function joinNames(view: Perspective, ids: readonly string[]): string {
  if (ids.length < 2 || ids.length > MAX_NAMES) return listNames(view, ids);
  return view.t("unit.and", { names: listNames(view, ids.slice(0, -1)), last: listNames(view, ids.slice(-1)) });
}

/**
 * Returns a function that names concealed units "Unknown 1", "Unknown 2" and so on. A unit is numbered when first seen,
 * and keeps its number. `count` is the most names that will be requested.
 */
export function unknownNamer(
  t: Translate,
  battle: Battle | null,
  count: number,
): (unitId: string, isHidden: boolean) => string {
  const length = count > 0 ? count + (battle?.units.length ?? 0) : 0;
  const nameOf = (number: number): string => t("names.numbered", { number });
  const isNumbered = (name: string): boolean =>
    !!name.match(/\d+/g)?.some((digits) => +digits >= 1 && +digits <= length && name === nameOf(+digits));
  const taken = new Set(battle?.units.map(({ name }) => name));
  let last = 0;

  return (unitId, isHidden) => {
    const known = battle && findUnit(battle, unitId)?.name;
    if (known && isNumbered(known)) return known;
    // A gap in the numbers would give a hidden unit away.
    while (!isHidden && last < length) if (!taken.has(nameOf(++last))) return nameOf(last);
    return t("names.unknown");
  };
}

export const percent = (chance: number): string => `${Math.round(chance * 100)}%`;
