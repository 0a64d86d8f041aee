import { isPresent, isSeating } from "../../engine/battle";
import { stampsOf } from "../../rules/ground/commands/declarations";
import { HEADING_OFFSETS } from "../../rules/ground/grid";
import { CONSEQUENCES, type GroundUnit } from "../../rules/ground/state";
import { fullHp, turningOf, typeOf } from "../../rules/ground/stats";
import { MAX_ATTACKS } from "../../rules/ground/unit-types";
import { fateOf, retreatDistanceOf } from "../../rules/ground/upkeep";
import type { Command } from "../../rules/rule-sets";
import type { Button, Control, Menu } from "../controls";
import { typesKnownTo } from "./known-types";
import { typeNameIn, type GroundView } from "./words";

const USUAL_RETREATS = 6;

export function menuOf<Value>(
  label: string,
  commandFor: (value: Value) => Command,
  values: Iterable<Value>,
  current: NoInfer<Value> | undefined,
  name: (value: Value) => string = String,
): Menu {
  const entries = [...values].map((value) => ({
    label: name(value),
    command: commandFor(value),
    pressed: value === current,
  }));
  return { label, entries };
}

const upTo = (most: number): number[] => Array.from({ length: most + 1 }, (_, index) => index);

function typeMenu(view: GroundView, unit: GroundUnit): Menu {
  const assign = (unitType: string): Command => ({
    type: "assign",
    units: [unit.id],
    seen: stampsOf([unit]),
    unitType,
  });
  const ids = typesKnownTo(view).map(({ id }) => id);
  return menuOf(view.t("ground.figure.type"), assign, ids, unit.type, (id) => typeNameIn(view, id));
}

export function headingMenus({ battle, t }: GroundView, unit: GroundUnit): Menu[] {
  if (!turningOf(battle, unit)) return [];
  const late = !isSeating(battle) && { override: true };
  const face = (heading: number): Command => ({ type: "face", unit: unit.id, ...late, heading });
  const name = (heading: number): string => t(`ground.heading.${heading}`);
  return [menuOf(t("ground.figure.heading"), face, HEADING_OFFSETS.keys(), unit.heading ?? undefined, name)];
}

/** The consent toggle. The GM gets it only for a player who has no user here, as from a roster. */
export function consentButtons({ viewer, t, isNpc }: GroundView, { id, consent, player }: GroundUnit): Button[] {
  if (!player || !viewer.owns(id) || (viewer.isGM && !isNpc(id))) return [];
  const command: Command = { type: "setConsent", unit: id, consent: !consent };
  return [
    { label: t(viewer.isGM ? "ground.consentFor" : "ground.consent"), icon: "handshake", pressed: consent, command },
  ];
}

function noteButtons({ t }: GroundView, { id, note, noteIsPublic = false }: GroundUnit): Button[] {
  const command: Command = { type: "setNote", units: [id], public: !noteIsPublic };
  return note ? [{ label: t("ground.form.publicNote"), icon: "note-sticky", pressed: noteIsPublic, command }] : [];
}

export function retreatMenu({ battle, t }: GroundView, unit: GroundUnit): Menu {
  const now = retreatDistanceOf(battle, unit);
  const setTo = (distance: number): Command => ({ type: "setRetreatDistance", unit: unit.id, distance });
  return menuOf(t("ground.figure.retreatDistance"), setTo, upTo(Math.max(USUAL_RETREATS, now)), now);
}

export function groundCorrections(view: GroundView, unit: GroundUnit): Control[] {
  if (!isPresent(unit)) return [];
  const { battle, t } = view;
  const { id } = unit;
  const correct = { type: "correct", unit: id } as const;
  const number = (field: "hp" | "moves" | "attacks", most: number): Menu =>
    menuOf(t(`ground.figure.${field}`), (value) => ({ ...correct, [field]: value }), upTo(most), unit[field]);
  const fate = (consequence: string | null): string => t(`ground.fate.${consequence ?? "usual"}`);
  return [
    typeMenu(view, unit),
    number("hp", fullHp(battle, unit)),
    ...(unit.acting
      ? [number("moves", 2), number("attacks", Math.min(MAX_ATTACKS, typeOf(battle, unit).attacks + 2))]
      : []),
    menuOf(
      t("ground.figure.fate"),
      (consequence) => ({ type: "setConsequence", units: [id], consequence }),
      [null, ...CONSEQUENCES],
      unit.consequence,
      fate,
    ),
    ...(fateOf(battle, unit) === "retreat" ? [retreatMenu(view, unit)] : []),
    ...headingMenus(view, unit),
    ...noteButtons(view, unit),
    ...(unit.effects.length > 0
      ? [{ label: t("ground.clearEffects"), icon: "broom", command: { ...correct, clearEffects: true } }]
      : []),
  ];
}
