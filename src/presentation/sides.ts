import type { SceneSetup } from "../authority/scene-setup";
import { OBJECT_SIDE, sidesOf, type Unit } from "../engine/battle";
import { memoize } from "../engine/memoize";
import type { Command } from "../rules";
import type { Perspective, Translate } from "./perspective";
import { menuOf, type Menu } from "./presenter";
import { COLORS } from "./shapes";

export const USUAL_SIDES = ["allies", "enemies"];

export function sideName(t: Translate, side: string): string {
  return USUAL_SIDES.includes(side) || side === OBJECT_SIDE ? t(`side.${side}`) : side;
}

export function sideMenu({ battle, t }: Perspective, unit: Unit): Menu {
  const join = (side: string): Command => ({ type: "setSide", unit: unit.id, side });
  const sides = new Set([...USUAL_SIDES, ...sidesOf(battle)]);
  return menuOf(t("correct.side"), join, sides, unit.side, (side) => sideName(t, side));
}

/** The existing side that a typed name matches, ignoring case, or else that name as a new side. */
export function sideNamed(t: Translate, sides: readonly string[], typed: string): string {
  const matches = (side: string): boolean =>
    [side, sideName(t, side)].some((name) => name.toLowerCase() === typed.toLowerCase());
  return [...sides, ...USUAL_SIDES].find(matches) ?? typed;
}

/** Based on the Okabe-Ito palette for colour blindness, lightened for dark maps. The first colours differ most. */
export const SIDE_COLORS = {
  blue: COLORS.allies,
  orange: COLORS.enemies,
  yellow: "#f5ec52",
  white: "#ffffff",
  violet: "#7a63e8",
  green: "#0f7a55",
  rose: "#c8489a",
} as const;

type Chosen = SceneSetup["sideColors"];

const NAMED = new Map<string, string>([
  ...Object.entries(SIDE_COLORS),
  ["allies", COLORS.allies],
  ["enemies", COLORS.enemies],
  ["red", COLORS.enemies],
  [OBJECT_SIDE, COLORS.objects],
]);

/** The colour that the GM has chosen, or that goes with the side's name. */
export const fixedColor = (chosen: Chosen, side: string): string | undefined =>
  chosen?.find((each) => each.side === side)?.color ?? NAMED.get(side.toLowerCase());

/** Hidden sides get their colours last, so that a skipped colour does not reveal one. */
const colorsOf = memoize((units: readonly Unit[], chosen: Chosen): Map<string, string> => {
  const sidesIn = (list: readonly Unit[]): string[] => [...new Set(list.map(({ side }) => side))].sort();
  const colors = new Map<string, string>();
  const palette = Object.values(SIDE_COLORS);
  for (const sides of [sidesIn(units.filter(({ hidden }) => !hidden)), sidesIn(units)]) {
    const fresh = sides.filter((side) => !colors.has(side));
    for (const side of fresh) {
      const color = fixedColor(chosen, side);
      if (color) colors.set(side, color);
    }
    for (const side of fresh.filter((side) => !colors.has(side))) {
      const taken = [...colors.values()];
      colors.set(side, palette.find((color) => !taken.includes(color)) ?? palette[colors.size % palette.length] ?? "");
    }
  }
  return colors;
});

export const sideColor = ({ battle, sideColors }: Perspective, side: string): string =>
  colorsOf(battle.units, sideColors).get(side) ?? fixedColor(sideColors, side) ?? COLORS.paper;

export function withSideColor({ sideColors = [] }: SceneSetup, side: string, color: string): { sideColors: Chosen } {
  return { sideColors: [...sideColors.filter((each) => each.side !== side), { side, color }] };
}

export const colorChoices = (t: Translate): { color: string; label: string }[] =>
  Object.entries(SIDE_COLORS).map(([name, color]) => ({ color, label: t(`color.name.${name}`) }));
