import { OBJECT_SIDE, sidesOf, type Unit } from "../engine/battle";
import type { Button, Menu } from "./controls";
import type { Perspective, Translate } from "./perspective";

export const USUAL_SIDES = ["allies", "enemies"];

export function sideName(t: Translate, side: string): string {
  return USUAL_SIDES.includes(side) || side === OBJECT_SIDE ? t(`side.${side}`) : side;
}

export function sideMenu({ battle, t }: Perspective, unit: Unit): Menu {
  const entries = [...new Set([...USUAL_SIDES, ...sidesOf(battle)])].map((side): Button => ({
    label: sideName(t, side),
    command: { type: "setSide", unit: unit.id, side },
    pressed: side === unit.side,
  }));
  return { label: t("correct.side"), entries };
}

/** The existing side that a typed name matches, ignoring case, or else that name as a new side. */
export function sideNamed(t: Translate, sides: readonly string[], typed: string): string {
  const matches = (side: string): boolean =>
    [side, sideName(t, side)].some((name) => name.toLowerCase() === typed.toLowerCase());
  return [...sides, ...USUAL_SIDES].find(matches) ?? typed;
}
