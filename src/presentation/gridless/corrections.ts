import { areHostile, idsOf, isPresent, isSeating } from "../../engine/battle";
import type { Command } from "../../rules";
import { canRun } from "../../rules/gridless/chase";
import { DEPTHS, ringOf, ringPlace } from "../../rules/gridless/places";
import { fixedRangesOf } from "../../rules/gridless/range";
import { RANGES, type GridlessUnit, type Range } from "../../rules/gridless/state";
import { budgetCorrections, otherSideButton, placeMenu, presetMenu } from "../budget-view";
import { groupBy } from "../group-by";
import { nameOf } from "../perspective";
import { menuOf, upTo, type Button, type Control, type Menu } from "../presenter";
import { sideName } from "../sides";
import { namedPlaces, type View } from "./words";

const FAST = 2;
const SPEEDS = 4;

const menu = ({ t }: View, key: string, entries: readonly Button[], values?: Record<string, string>): Menu[] =>
  entries.length > 0 ? [{ label: t(`gridless.correct.${key}`, values), entries }] : [];

const unitButtons = (view: View, units: readonly GridlessUnit[], commandFor: (id: string) => Command): Button[] =>
  units.map(({ id }) => ({ label: nameOf(view, id), command: commandFor(id) }));

/** How many Moves out from the middle of the circles the unit stands. */
function depthMenu(view: View, { id, at }: GridlessUnit): Menu[] {
  const ring = view.battle.board.method === "circles" && ringOf(at);
  if (!ring) return [];
  const place = (depth: number): Command => ({ type: "place", unit: id, at: ringPlace(depth, ring.sector) });
  return [menuOf(view.t("gridless.correct.depth"), place, upTo(DEPTHS).slice(1), ring.depth)];
}

/** A menu of the other units for each range, and a button for each range that is fixed. */
function rangeControls(view: View, unit: GridlessUnit, others: readonly GridlessUnit[]): Control[] {
  const { battle, t } = view;
  const fix = (target: string, range: Range | null): Command => ({ type: "fixRange", unit: unit.id, target, range });
  const menus = RANGES.flatMap((range) => {
    const entries = unitButtons(view, others, (target) => fix(target, range));
    return menu(view, "fix", entries, { range: t(`range.${range}`) });
  });
  const fixed = [...fixedRangesOf(battle, unit)].map(([target, range]) => ({
    label: t("gridless.correct.clear", { target: nameOf(view, target), range: t(`range.${range}`) }),
    command: fix(target, null),
  }));
  return [...menus, ...fixed];
}

/** Each hostile side as a whole, then each of its units. */
function chaseMenu(view: View, quarry: GridlessUnit, others: readonly GridlessUnit[]): Menu[] {
  if (view.battle.chase || isSeating(view.battle) || !canRun(quarry)) return [];
  const hostiles = others.filter((other) => areHostile(other, quarry) && canRun(other));
  const by = (...pursuers: string[]): Command => ({ type: "chase", pursuers, quarry: [quarry.id] });
  const sides = [...groupBy(hostiles, ({ side }) => side)];
  const wholeSides = sides.map(([side, units]) => ({ label: sideName(view.t, side), command: by(...idsOf(units)) }));
  return menu(view, "chasedBy", [...wholeSides, ...unitButtons(view, hostiles, by)]);
}

export function corrections(view: View, unit: GridlessUnit): Control[] {
  const { battle } = view;
  const { id } = unit;
  const place = placeMenu(view, unit, namedPlaces(view, unit.at));
  if (!isPresent(unit)) return [place];
  const others = battle.units.filter((other) => other.at !== null && other.id !== id);
  const closeTo = unitButtons(view, others, (other) => ({ type: "placeClose", unit: id, closeTo: other }));
  const setSpeed = (speed: number): Command => ({ type: "setSpeed", units: [id], speed });
  const speeds = upTo(Math.max(SPEEDS, unit.speed)).slice(1);
  return [
    place,
    ...depthMenu(view, unit),
    ...menu(view, "closeTo", closeTo),
    ...(unit.object ? [] : [menuOf(view.t("gridless.correct.speed"), setSpeed, speeds, unit.speed)]),
    ...rangeControls(view, unit, others),
    ...chaseMenu(view, unit, others),
    ...budgetCorrections(view, unit),
  ];
}

export function queueControls(view: View, unit: GridlessUnit): Control[] {
  const { id, speed } = unit;
  return [
    ...(unit.at === null ? [presetMenu(view, unit, namedPlaces(view))] : depthMenu(view, unit)),
    {
      label: view.t("gridless.correct.fast", { unit: nameOf(view, id) }),
      short: view.t("seating.short.fast"),
      icon: "horse",
      pressed: speed > 1,
      command: { type: "setSpeed", units: [id], speed: speed > 1 ? 1 : FAST },
    },
    otherSideButton(view, unit),
  ];
}
