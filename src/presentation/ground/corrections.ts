import { isPresent, isSeating } from "../../engine/battle";
import type { Command } from "../../engine/command";
import { turningOf } from "../../rules/ground/facing";
import { fullHp, typeOf, typesOf } from "../../rules/ground/figures";
import { STEPS } from "../../rules/ground/grid";
import { CONSEQUENCES, type GroundUnit } from "../../rules/ground/state";
import { MAX_ATTACKS } from "../../rules/ground/unit-types";
import type { Button, Control, Menu } from "../controls";
import { typeNameIn, type GroundView } from "./words";

/** A menu that sends `base` with one field set to the value chosen. */
export function menuOf<Value>(
  label: string,
  base: Command,
  field: string,
  values: Iterable<Value>,
  current: Value | undefined,
  name: (value: Value) => string = String,
): Menu {
  const entries = [...values].map((value) => ({
    label: name(value),
    command: { ...base, [field]: value },
    pressed: value === current,
  }));
  return { label, entries };
}

export const upTo = (most: number): number[] => Array.from({ length: most + 1 }, (_, index) => index);

export function typeMenu(view: GroundView, unit: GroundUnit, base: Command): Menu {
  const ids = typesOf(view.battle).keys();
  return menuOf(view.t("ground.figure.type"), base, "unitType", ids, unit.type, (id) => typeNameIn(view, id));
}

export function headingMenus({ battle, t }: GroundView, unit: GroundUnit): Menu[] {
  if (!turningOf(battle, unit)) return [];
  const face = { type: "face", unit: unit.id, ...(!isSeating(battle) && { override: true }) };
  const name = (heading: number): string => t(`ground.heading.${heading}`);
  return [menuOf(t("ground.figure.heading"), face, "heading", STEPS.keys(), unit.heading ?? undefined, name)];
}

/** G14. Only the player is offered it, never the GM. */
export function consentButtons({ viewer, t }: GroundView, { id, consent, player }: GroundUnit): Button[] {
  if (viewer.isGM || !player || !viewer.owns(id)) return [];
  const command = { type: "setConsent", unit: id, consent: !consent };
  return [{ label: t("ground.consent"), icon: "handshake", pressed: consent, command }];
}

export function groundCorrections(view: GroundView, unit: GroundUnit): Control[] {
  if (!isPresent(unit)) return [];
  const { battle, t } = view;
  const { id } = unit;
  const correct = { type: "correct", unit: id };
  const number = (field: "hp" | "moves" | "attacks", most: number): Menu =>
    menuOf(t(`ground.figure.${field}`), correct, field, upTo(most), unit[field]);
  const fate = (consequence: string | null): string => t(`ground.fate.${consequence ?? "usual"}`);
  return [
    typeMenu(view, unit, { type: "assign", units: [id] }),
    number("hp", fullHp(battle, unit)),
    ...(unit.acting
      ? [number("moves", 2), number("attacks", Math.min(MAX_ATTACKS, typeOf(battle, unit).attacks + 2))]
      : []),
    menuOf(
      t("ground.figure.fate"),
      { type: "setConsequence", units: [id] },
      "consequence",
      [null, ...CONSEQUENCES],
      unit.consequence,
      fate,
    ),
    ...headingMenus(view, unit),
    ...(unit.effects.length > 0
      ? [{ label: t("ground.clearEffects"), icon: "broom", command: { ...correct, clearEffects: true } }]
      : []),
  ];
}
