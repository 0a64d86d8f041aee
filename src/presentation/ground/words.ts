import * as v from "valibot";
import { canSee } from "../../authority/permission";
import type { Verdict } from "../../engine/referee";
import { invalid, type Result } from "../../engine/result";
import { MAX_UNITS } from "../../engine/schemas";
import { idsIn, type BattleEvent } from "../../engine/vocabulary";
import type { AnyCommand, Choice } from "../../rules";
import { squareSchema, type GroundBattle, type GroundUnit, type Square } from "../../rules/ground/state";
import { combatMasteryOf, MASTERIES, typesOf } from "../../rules/ground/stats";
import { ANY_RANGE, BUILT_IN_TYPES, type UnitType } from "../../rules/ground/unit-types";
import { nameOf, percent, type Perspective, type Translate } from "../perspective";
import type { ChoiceText, Notice } from "../presenter";

// Squares are named as in a spreadsheet: A1 is the top left one.

export function columnName(x: number): string {
  return (x >= 26 ? columnName(Math.floor(x / 26) - 1) : "") + String.fromCharCode(65 + (x % 26));
}

export const squareName = ([x, y]: Square): string => `${columnName(x)}${y + 1}`;
export const isSquare = (at: unknown): at is Square => v.is(squareSchema, at);

function readSquare(text: string): Square | undefined {
  const [, letters, row] = /^([A-Z]{1,3})([1-9]\d{0,4})$/.exec(text) ?? [];
  if (!letters) return undefined;
  return [[...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1, Number(row) - 1];
}

/** Reads a list such as "C4, D5-E8", in which a dash joins the corners of a rectangle. */
export function readSquares(text: string): Result<{ squares: Square[] }> {
  const squares: Square[] = [];
  const words = text.toUpperCase().replace(/\s*[-:\u2013]\s*/g, "-");
  for (const word of words.match(/[^\s,;]+/g) ?? [""]) {
    const corners = word.split("-").map(readSquare);
    const [from, to] = [corners[0], corners[corners.length - 1]];
    if (!from || !to || corners.length > 2) return invalid("squareName", { value: word });
    for (let y = Math.min(from[1], to[1]); y <= Math.max(from[1], to[1]); y++) {
      for (let x = Math.min(from[0], to[0]); x <= Math.max(from[0], to[0]); x++) {
        squares.push([x, y]);
        if (squares.length > MAX_UNITS) return invalid("tooManySquares", { limit: MAX_UNITS });
      }
    }
  }
  return { ok: true, squares };
}

export type GroundView = Perspective<GroundBattle>;

const masteriesSchema = v.array(v.tuple([v.string(), v.number()]));
const victimsSchema = v.array(v.object({ target: v.string(), chance: v.number() }));

export const signed = (amount: number): string => (amount < 0 ? `\u2212${-amount}` : `+${amount}`);

export function typeName(t: Translate, { id, name = id }: Pick<UnitType, "id" | "name">): string {
  return BUILT_IN_TYPES.has(id) ? t(`ground.type.${id}`) : name;
}

export const typeNameIn = ({ battle, t }: GroundView, id: string): string =>
  typeName(t, typesOf(battle).get(id) ?? { id });

export function rangeText(t: Translate, { range: [least, most] }: Pick<UnitType, "range">): string {
  return t(most >= ANY_RANGE ? "ground.anyRange" : "ground.range", { least, most });
}

export function masteryName(t: Translate, name: string): string {
  return MASTERIES.some((known) => known === name)
    ? t(`ground.mastery.${name}`)
    : name.replace(/^./, (first) => first.toUpperCase());
}

export function listMasteries(t: Translate, masteries: readonly (readonly [string, number])[]): string {
  const held = masteries.filter(([, ranks]) => ranks > 0);
  return held.map(([name, ranks]) => `${masteryName(t, name)} ${ranks}`).join(", ") || t("ground.noMasteries");
}

export function declarationText(view: GroundView, unit: GroundUnit): string {
  const { type, hp, masteries } = unit;
  const combatMastery = combatMasteryOf(unit);
  return view.t(combatMastery === "combat" ? "ground.declaration" : "ground.declarationWithCombat", {
    combatMastery: masteryName(view.t, combatMastery),
    unitType: typeNameIn(view, type),
    hp,
    masteries: listMasteries(view.t, masteries),
  });
}

export const objectiveTitle = (t: Translate, { name, goal }: { name: string; goal: number | null }): string =>
  t(goal ? "ground.prompt.objectiveGoal" : "ground.prompt.objective", { name, goal });

export function wordGroundEvent(
  view: GroundView,
  event: BattleEvent,
  values: Readonly<Record<string, string>>,
): string {
  const { t } = view;
  const { type, bonus, unitType, masteries, heading, mastery } = event;
  if (type === "variantSet" && v.is(v.array(v.number()), event.numbers)) {
    const [move, hp, attacks, least = 0, most = 0] = event.numbers;
    const range = rangeText(t, { range: [least, most] });
    return t("ground.variant", { unitType: typeNameIn(view, String(unitType)), move, hp, range, count: attacks });
  }
  const source = typeof mastery === "string" ? ` (${masteryName(t, mastery)})` : "";
  return t(`event.${type}`, {
    ...values,
    // The sign is set apart from its number, as in "d20 (12) + 1".
    ...(typeof bonus === "number" && {
      working: t("ground.working", { ...values, bonus: signed(bonus).replace(/\d/, " $&") + source }),
    }),
    ...(typeof unitType === "string" && { unitType: typeNameIn(view, unitType) }),
    ...(typeof heading === "number" && { heading: t(`ground.heading.${heading}`) }),
    ...(v.is(masteriesSchema, masteries) && { masteries: listMasteries(t, masteries) }),
  });
}

/** The chance to hit; for a blast, the best against an enemy there that is in sight. */
export function chanceTag(
  verdict: Extract<Verdict, { ok: true }>,
  isInSight: (unitId: string) => boolean = () => true,
): string | undefined {
  const { chance, victims, friends } = verdict;
  if (typeof chance === "number") return percent(chance);
  const enemies = v.is(victimsSchema, victims)
    ? victims.filter(({ target }) => isInSight(target) && !idsIn(friends).includes(target))
    : [];
  return enemies.length > 0 ? percent(Math.max(...enemies.map((enemy) => enemy.chance))) : undefined;
}

export function describeGroundChoice(view: GroundView, { command, verdict }: Choice<AnyCommand>): ChoiceText {
  const { t } = view;
  const end: unknown = Array.isArray(command.path) ? command.path[command.path.length - 1] : undefined;
  if (isSquare(end)) return { label: squareName(end) };
  if (command.type === "turn") return { label: t(`ground.heading.${Number(command.heading)}`) };
  if (!verdict.ok) return {};
  const { bonus, dc, victims, spotter, provokes } = verdict;
  const tag = chanceTag(verdict);
  if (typeof bonus === "number") return { tag, note: t("ground.odds", { chance: tag, bonus: signed(bonus), dc }) };
  if (!v.is(victimsSchema, victims)) return provokes ? { note: t("ground.provokes", { count: provokes }) } : {};
  const notes = victims.map(({ target, chance }) => `${nameOf(view, target)} ${percent(chance)}`);
  if (typeof spotter === "string") notes.push(t("ground.spottedBy", { unit: nameOf(view, spotter) }));
  return { note: notes.join(" \u00b7 ") };
}

/** The squares that a move passes on its way. */
export function routeLines({ t }: GroundView, verdict: Verdict): string[] {
  const path: readonly unknown[] = verdict.ok && Array.isArray(verdict.path) ? verdict.path : [];
  const passed = path.slice(0, -1).filter(isSquare);
  return passed.length > 0 ? [t("ground.byWayOf", { squares: passed.map(squareName).join(", ") })] : [];
}

/** A custom type is the GM's secret until it is made public, or a unit that the viewer can see has it. */
export function typesKnownTo({ battle, viewer }: GroundView): UnitType[] {
  const inPlay = new Set(battle.units.filter((unit) => canSee(viewer, unit)).map(({ type }) => type));
  return [...typesOf(battle).values()].filter(
    (type) => viewer.isGM || BUILT_IN_TYPES.has(type.id) || type.public || inPlay.has(type.id),
  );
}

/** What the players must know before they declare. The view is an onlooker's, so that it keeps the GM's secrets. */
export function openingNotice(view: GroundView): Notice {
  const { battle, t } = view;
  const { options, objectives, unitTypes } = battle;
  const special = typesKnownTo(view).filter(({ id }) => unitTypes.some((type) => type.id === id));
  const rules = [
    t(`rules.common.${options.turnOrder}`),
    t(`rules.ground.diagonals${options.diagonals}`),
    ...(options.facing ? [t("rules.ground.facing")] : []),
    ...special.map((type) => t("opening.type", { ...type, name: typeName(t, type), range: rangeText(t, type) })),
  ];
  const goals = objectives.map((objective) => objectiveTitle(t, objective));
  const lasting = battle.units.filter((unit) => unit.lasting && unit.player && !unit.hidden);
  const consequences = [
    t("rules.ground.zeroHp"),
    t(`rules.ground.${options.consequence}`, options),
    ...lasting.map(({ name, lasting: text }) => t("opening.lasting", { name, text })),
    t("rules.ground.consent"),
  ];
  const lists = [
    { heading: t("opening.rules"), lines: rules },
    { heading: t("opening.declare"), lines: [t("opening.whatToDeclare")] },
    { heading: t("report.objectives"), lines: goals },
    { heading: t("opening.consequences"), lines: consequences },
  ];
  return { title: t("opening.title"), lists: lists.filter(({ lines }) => lines.length > 0) };
}
