import { canSee } from "../../authority/permission";
import { findUnit, isSeating } from "../../engine/battle";
import { COVER_BONUS } from "../../rules/ground/commands/attack";
import { isCover } from "../../rules/ground/grid";
import { passengersOf } from "../../rules/ground/presence";
import type { GroundUnit, StatName } from "../../rules/ground/state";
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
import { fateOf } from "../../rules/ground/upkeep";
import type { Stat } from "../controls";
import { listMasteries, masteryName, rangeText, signed, typeNameIn, type GroundView } from "./words";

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
    ...fact("cover", isInCover && t("ground.coverBonus", { bonus: signed(COVER_BONUS) }), { headline: true }),
    ...fact("aboard", nameIfSeen(findUnit(battle, unit.aboard ?? "")), { headline: true }),
    ...fact("carrying", nameIfSeen(passengersOf(battle).get(unit.id)), { headline: true }),
    ...fact("heading", unit.heading !== null && turningOf(battle, unit) && t(`ground.heading.${unit.heading}`), {
      headline: true,
    }),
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
