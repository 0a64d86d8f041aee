import { OBJECT_SIDE, sidesOf, type Unit } from "../engine/battle";
import type { Button, Menu } from "./controls";
import type { Perspective, Translate } from "./perspective";
import { COLORS } from "./shapes";

const USUAL_SIDES = ["allies", "enemies"];
const OTHER_COLORS = ["#7ee6a2", "#d79bf2", "#f2df6b", "#6be3dc", "#f28bb8", "#c2c8d4"];
const NAMED_COLORS = new Map<string, string>([
  ["allies", COLORS.allies],
  ["blue", COLORS.allies],
  ["enemies", COLORS.enemies],
  ["red", COLORS.enemies],
  [OBJECT_SIDE, COLORS.objects],
]);

export function sideName(t: Translate, side: string): string {
  return USUAL_SIDES.includes(side) || side === OBJECT_SIDE ? t(`side.${side}`) : side;
}

export function sideColor(side: string): string {
  const named = NAMED_COLORS.get(side.toLowerCase());
  if (named) return named;
  const sum = [...side].reduce((total, letter) => total + letter.charCodeAt(0), 0);
  return OTHER_COLORS[sum % OTHER_COLORS.length] ?? COLORS.paper;
}

export function sideMenu({ battle, t }: Perspective, unit: Unit): Menu {
  const entries = [...new Set([...USUAL_SIDES, ...sidesOf(battle)])].map((side): Button => ({
    label: sideName(t, side),
    command: { type: "setSide", unit: unit.id, side },
    pressed: side === unit.side,
  }));
  return { label: t("correct.side"), entries };
}

/** The side that a typed name means: one that exists, however it is spelled, or else a new one. */
export function sideNamed(t: Translate, sides: readonly string[], typed: string): string {
  const matches = (side: string): boolean =>
    [side, sideName(t, side)].some((name) => name.toLowerCase() === typed.toLowerCase());
  return [...sides, ...USUAL_SIDES].find(matches) ?? typed;
}
