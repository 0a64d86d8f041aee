import { canSee } from "../authority/permission";
import { findUnit, idsOf, type Battle, type Unit } from "../engine/battle";
import { check, type Command } from "../rules";
import { listNames, nameOf, visibleUnits, type Perspective } from "./perspective";
import { menuOf, type Menu, type Stat } from "./presenter";
import type { Point, Rect } from "./shapes";

/** The GM's choice of who carries a unit. Those in its place come first, since any other takes an override. */
export function carrierMenu(view: Perspective, unit: Unit): Menu[] {
  const { battle, t } = view;
  const setTo = (carrier: string | null): Command => ({ type: "setCarrier", unit: unit.id, carrier });
  const able = battle.units
    .filter(({ id }) => check(battle, { ...setTo(id), override: true }).ok)
    .sort((a, b) => Number(b.at === unit.at) - Number(a.at === unit.at));
  const name = (id: string | null): string => (id === null ? t("carrying.nobody") : nameOf(view, id));
  const menu = menuOf(t("carrying.carriedBy"), setTo, [null, ...idsOf(able)], unit.carrier ?? null, name);
  return able.length > 0 ? [menu] : [];
}

/** Undefined if the viewer cannot see the carrier. */
export function carriedNote(view: Perspective, unit: Unit): string | undefined {
  const carrier = unit.carrier === undefined ? undefined : findUnit(view.battle, unit.carrier);
  return carrier && canSee(view.viewer, carrier)
    ? view.t("carrying.by", { unit: nameOf(view, carrier.id) })
    : undefined;
}

export function carryingStats(view: Perspective, { id }: Unit): Stat[] {
  const riders = idsOf(visibleUnits(view).filter(({ carrier }) => carrier === id));
  return riders.length > 0
    ? [{ label: view.t("carrying.carries"), value: listNames(view, riders), headline: true }]
    : [];
}

/** Whether its token goes on its carrier's. On a hidden one it would give that away. */
export const ridesInSight = (battle: Battle, { carrier, hidden }: Unit): boolean =>
  carrier !== undefined && (hidden || findUnit(battle, carrier)?.hidden === false);

/** How far from the middle of its carrier's token a rider sits, as a share of that token's size. */
const SEAT_OFFSET = 0.5;
/** In radians. At the golden angle, any number of riders spread evenly. */
const SEAT_TURN = 2.4;

/** The centre of a carrier's rider number `index`. The first sits at the top right, so that both tokens show. */
export function seatOn(centre: Point, { width, height }: Pick<Rect, "width" | "height">, index: number): Point {
  const angle = index * SEAT_TURN - Math.PI / 4;
  return { x: centre.x + Math.cos(angle) * width * SEAT_OFFSET, y: centre.y + Math.sin(angle) * height * SEAT_OFFSET };
}
