import { canSee } from "../../authority/permission";
import { findUnit, isPresent, isSeating } from "../../engine/battle";
import type { Command } from "../../rules";
import { COVER_BONUS } from "../../rules/ground/commands/attack";
import { stampsOf } from "../../rules/ground/commands/declarations";
import { HEADING_OFFSETS, isCover } from "../../rules/ground/grid";
import { passengersOf } from "../../rules/ground/presence";
import { CONSEQUENCES, type GroundUnit, type StatName } from "../../rules/ground/state";
import {
  attackOf,
  dcOf,
  fullHp,
  isAir,
  isInfantry,
  isTroop,
  masteryBonus,
  moveOf,
  turningOf,
  typeOf,
} from "../../rules/ground/stats";
import { MAX_ATTACKS } from "../../rules/ground/unit-types";
import { fateOf, retreatDistanceOf } from "../../rules/ground/upkeep";
import { menuOf, upTo, type Button, type Control, type Menu, type Stat } from "../presenter";
import { listMasteries, masteryName, rangeText, signed, typeNameIn, typesKnownTo, type GroundView } from "./words";

/** The stats that a declaration gives, each bonus with the mastery that gave it. */
export function mainStats(view: GroundView, unit: GroundUnit): Stat[] {
  const { battle, t } = view;
  const statFor = (stat: StatName, value: string | number): Stat => {
    const { bonus, mastery, ranks } = masteryBonus(battle, unit, stat);
    const note = mastery ? `${signed(bonus)}, ${masteryName(t, mastery)} ${ranks}` : undefined;
    return { label: t(`ground.figure.${stat}`), value: String(value), note };
  };
  const total = fullHp(battle, unit);
  return [
    { label: t("ground.figure.type"), value: typeNameIn(view, unit.type), headline: true },
    {
      label: t("ground.figure.hp"),
      value: t("figure.outOf", { left: unit.hp, total }),
      pips: { filled: unit.hp, total },
      headline: true,
    },
    { label: t("ground.figure.range"), value: rangeText(t, typeOf(battle, unit)) },
    statFor("move", moveOf(battle, unit)),
    statFor("attack", signed(attackOf(battle, unit))),
    statFor("defense", dcOf(battle, unit)),
  ];
}

/** A unit's special rules, as stats with a note and no value, so that each gets a line. */
export function specialRules({ battle, t }: GroundView, unit: GroundUnit): Stat[] {
  const { traits, attacks } = typeOf(battle, unit);
  const keys = [
    ...(isInfantry(battle, unit) ? ["blocks"] : []),
    ...(isTroop(battle, unit) ? ["troop"] : []),
    ...(isAir(battle, unit) ? ["air"] : []),
    ...(attacks > 1 && !traits.includes("heavyWeapons") ? ["attacks"] : []),
    ...traits.filter((trait) => trait !== "nimble" || battle.options.facing),
  ];
  const values = { attacks, bonus: signed(battle.options.speederBonus) };
  return keys.map((key) => ({
    label: t(`ground.trait.${key}.name`),
    value: "",
    note: t(`ground.trait.${key}.rule`, values),
  }));
}

export function groundStats(view: GroundView, unit: GroundUnit): Stat[] {
  const { battle, t, viewer } = view;
  const fact = (key: string, value: string | false | null | undefined, more?: Partial<Stat>): Stat[] =>
    value ? [{ label: t(`ground.figure.${key}`), value, ...more }] : [];
  const headline = (key: string, value: string | false | null): Stat[] => fact(key, value, { headline: true });
  const line = (key: string, note: string): Stat[] => (note ? fact(key, note, { value: "", note }) : []);
  const left = (key: "moves" | "attacks", usual: number): Stat[] =>
    fact(key, unit.acting && String(unit[key]), {
      pips: { filled: unit[key], total: Math.max(usual, unit[key]) },
      headline: true,
    });
  const isInCover = isCover(battle, unit.at) && !isAir(battle, unit);
  const nameIfSeen = (other: GroundUnit | undefined): string | false => !!other && canSee(viewer, other) && other.name;
  return [
    ...mainStats(view, unit),
    ...left("moves", 1),
    ...left("attacks", typeOf(battle, unit).attacks),
    ...headline("cover", isInCover && t("ground.coverBonus", { bonus: signed(COVER_BONUS) })),
    ...headline("aboard", nameIfSeen(findUnit(battle, unit.aboard ?? ""))),
    ...headline("carrying", nameIfSeen(passengersOf(battle).get(unit.id))),
    ...headline("heading", unit.heading !== null && turningOf(battle, unit) && t(`ground.heading.${unit.heading}`)),
    ...unit.effects.flatMap(({ stat, amount, until }) =>
      fact("effect", t(`ground.effect.${stat}`, { amount: signed(amount) }), {
        note: t("ground.until", { until }),
        headline: true,
      }),
    ),
    ...fact("fate", t(`ground.fate.${fateOf(battle, unit)}`)),
    ...fact("consent", unit.player && t(unit.consent ? "ground.given" : "ground.notGiven")),
    ...fact("declaration", isSeating(battle) && !unit.approved && t("ground.unapproved")),
    ...line("masteries", listMasteries(t, unit.masteries)),
    ...specialRules(view, unit),
    ...line("lasting", unit.lasting),
    ...line("note", unit.noteIsPublic || viewer.owns(unit.id) ? unit.note : ""),
  ];
}

/** What a player can declare, though the sheet shows it only where it bears on the unit's present type. */
export function declaredStats({ t }: GroundView, { countsAs, loneRider, consent, heading }: GroundUnit): Stat[] {
  const whether = (flag: boolean): string => t(flag ? "ground.yes" : "ground.no");
  return [
    { label: t("ground.form.asInfantry"), value: whether(countsAs === "infantry") },
    { label: t("ground.form.loneRider"), value: whether(loneRider) },
    { label: t("ground.figure.consent"), value: t(consent ? "ground.given" : "ground.notGiven") },
    ...(heading === null ? [] : [{ label: t("ground.figure.heading"), value: t(`ground.heading.${heading}`) }]),
  ];
}

const USUAL_RETREATS = 6;

function typeMenu(view: GroundView, unit: GroundUnit): Menu {
  const seen = stampsOf([unit]);
  const assign = (unitType: string): Command => ({ type: "assign", units: [unit.id], seen, unitType });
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
