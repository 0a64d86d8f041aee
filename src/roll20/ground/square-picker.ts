import { findUnit, type Unit } from "../../engine/battle";
import { optionsOf, placeOf, type Action } from "../../presentation/action-menu";
import { columnName, isSquare } from "../../presentation/ground/words";
import { nameOf, visibleUnits } from "../../presentation/perspective";
import { COLORS } from "../../presentation/shapes";
import { sideColor } from "../../presentation/sides";
import type { GroundBattle, Square } from "../../rules/ground/state";
import { commandLink } from "../cards/controls";
import { anchor, element, MUTED, type Content, type Html } from "../chat/widgets";
import type { FightView } from "../fight";

const CELL = "display:inline-block;width:18px;height:18px;margin:0 1px 1px 0;padding:0;border:0;text-decoration:none;";
const ROW = "white-space:nowrap;font-size:11px;line-height:18px;text-align:center";

/** Every whole number from the least of these to the greatest. */
function spanOf(numbers: readonly number[]): number[] {
  const least = Math.min(...numbers);
  return Array.from({ length: Math.max(...numbers) - least + 1 }, (_, index) => least + index);
}

/** How many stand in a square, or the initial of the only one. */
function signFor(standing: readonly Unit[]): string {
  const [initial = "\u00a0"] = standing[0]?.name ?? "";
  return standing.length > 1 ? String(standing.length) : initial;
}

/** A small map, on which each square that the unit can go to is a button. Nothing, if it is over `widest` squares across. */
export function squarePicker(
  { fight, view }: FightView<GroundBattle>,
  unitId: string,
  action: Action,
  widest: number,
): Content {
  const here = findUnit(view.battle, unitId)?.at;
  if (!here || !["move", "retreat"].includes(action.key)) return undefined;
  const options = optionsOf(view, action, fight.setup.enforcement).flatMap((option) => {
    const at = placeOf(option.command);
    return option.legal && isSquare(at) ? [{ at, option }] : [];
  });
  const squares = [here, ...options.map(({ at }) => at)];
  const xs = spanOf(squares.map(([x]) => x));
  const ys = spanOf(squares.map(([, y]) => y));
  if (options.length === 0 || xs.length > widest || ys.length > widest) return undefined;

  const units = visibleUnits(view);
  const label = (text: string): Html => element("span", `${CELL}color:${MUTED}`, text);
  const square = (at: Square): Html => {
    const isAt = (other: Square | null): boolean => String(other) === String(at);
    const option = options.find((each) => isAt(each.at))?.option;
    const standing = units.filter((unit) => isAt(unit.at));
    const sign = isAt(here) ? "★" : signFor(standing);
    const emptyFill = option ? "#ffffff" : "#e2dbc6";
    const fill = standing[0] ? sideColor(view, standing[0].side) : emptyFill;
    const look = `${CELL}color:${COLORS.ink};background:${fill}`;
    if (!option) return element("span", look, sign);
    const hint = [option.label, option.note, ...standing.map(({ id }) => nameOf(view, id))].filter(Boolean).join(" · ");
    const href = commandLink(fight, option.command);
    return anchor(href, `${look};outline:1px solid #8d8672`, hint, option.note ? "!" : sign);
  };
  const header = [label("\u00a0"), ...xs.map((x) => label(columnName(x)))];
  const rows = ys.map((y) => [label(String(y + 1)), ...xs.map((x) => square([x, y]))]);
  return [header, ...rows].map((cells) => element("div", ROW, cells));
}
