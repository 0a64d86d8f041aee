import * as v from "valibot";
import { findUnit, isActive } from "../../engine/battle";
import { refuse, type Result } from "../../engine/result";
import { idSchema, idsSchema, textSchema, type Fields } from "../../engine/schemas";
import { turnKey } from "../../engine/turns";
import { describeGroundChoice, masteryName, readSquares, type GroundView } from "../../presentation/ground/words";
import { sideColor } from "../../presentation/sides";
import { wordProblem } from "../../presentation/wording";
import { check, type CommandOf } from "../../rules";
import { distance } from "../../rules/ground/grid";
import { MAX_MODIFIER, STATS, type GroundUnit } from "../../rules/ground/state";
import { MASTERIES, ranksIn } from "../../rules/ground/stats";
import { MAX_HP } from "../../rules/ground/unit-types";
import { close, send, type Action } from "../actions";
import { button, choice, numberField, picks, textField, tick, words, type Option } from "../parts";
import { defineScreen } from "../screen";
import { defineGroundScreen } from "./declarations";

// Special actions. The player asks, and the GM declares the terms, sees the chance, and only then rolls.

const USUAL_DC = 10;
const MAX_DC = 999;
const MAX_ROUNDS = 99;
const KINDS = ["words", "heal", "buff", "block"] as const;

export const requestScreen = defineScreen(
  {
    name: "request",
    scope: "fight",
    isForPlayers: true,
    draft: { unit: idSchema, text: v.optional(textSchema, "") },
    window: { icon: "wand-sparkles", width: 420 },
  },
  ({ t, viewer, fight }, { unit: id, text }, { bind }) => {
    const unit = findUnit(fight.view.battle, id);
    if (!unit || !viewer.owns(id)) return undefined;
    const ask = (): Action => [send({ type: "requestSpecial", unit: id, text: text.trim() }), close];
    return {
      parts: [
        words(unit.name, "heading"),
        textField({ ...bind("text"), label: t("ground.form.what"), hasFocus: true }),
        words(t("ground.form.requestHint"), "note"),
      ],
      foot: button({ key: "ask", label: t("ground.form.ask"), look: "primary", disabled: !text.trim(), onPress: ask }),
    };
  },
);

const termEntries = {
  unit: idSchema,
  /** Whether it answers a request, which can be taken back, or lapse, while the GM is thinking. */
  isAsked: v.optional(v.boolean()),
  dc: v.optional(v.number(), USUAL_DC),
  mastery: v.optional(idSchema),
  required: v.optional(v.boolean(), false),
  kind: v.optional(v.picklist(KINDS), "words"),
  text: v.optional(textSchema, ""),
  squares: v.optional(textSchema, ""),
  stat: v.optional(v.picklist(STATS), "attack"),
  targets: v.optional(idsSchema, []),
  ...v.entriesFromList(["healing", "change", "rounds"], v.optional(v.number(), 1)),
};

export type Terms = Fields<typeof termEntries>;

function commandOf(terms: Terms): Result<{ command: CommandOf<"special"> }> {
  const { unit, dc, mastery, required, kind: type, targets, stat, rounds } = terms;
  const causing = (effect: CommandOf<"special">["effect"]): ReturnType<typeof commandOf> => ({
    ok: true,
    command: { type: "special", unit, dc, ...(mastery && { mastery, required }), effect },
  });
  if (type === "words") return causing({ type, text: terms.text.trim() });
  if (type === "block") {
    const read = readSquares(terms.squares);
    return read.ok ? causing({ type, squares: read.squares, rounds }) : read;
  }
  if (targets.length === 0) return refuse({ code: "noUnitTicked" });
  return causing(
    type === "heal" ? { type, targets, amount: terms.healing } : { type, targets, stat, amount: terms.change, rounds },
  );
}

/** Nearest first. */
function targetsFor(view: GroundView, { at: from }: GroundUnit): Option[] {
  const ranged = view.battle.units
    .filter(isActive)
    .map((unit) => ({ ...unit, range: from && unit.at ? distance(view.battle, from, unit.at) : 0 }));
  return ranged
    .sort((a, b) => a.range - b.range)
    .map(({ id, name, side, hp, range }) => ({
      value: id,
      label: name,
      hint: view.t("ground.form.target", { hp, range }),
      color: sideColor(view, side),
    }));
}

function chanceOf(view: GroundView, made: ReturnType<typeof commandOf>): string {
  if (!made.ok) return wordProblem(view, made.error);
  const verdict = check(view.battle, made.command);
  return verdict.ok ? (describeGroundChoice(view, { ...made, verdict }).note ?? "") : wordProblem(view, verdict.error);
}

export const rulingScreen = defineGroundScreen(
  { name: "ruling", draft: termEntries, window: { icon: "wand-sparkles", width: 460 } },
  ({ t, view }, terms, { bind }) => {
    const unit = findUnit(view.battle, terms.unit);
    if (!unit || (terms.isAsked && unit.request === null)) return undefined;
    const { kind } = terms;
    const made = commandOf(terms);
    const names = [...new Set([...unit.masteries.map(([name]) => name), ...MASTERIES])];
    const masteries = [
      { value: undefined, label: t("ground.form.none") },
      ...names.map((value) => ({ value, label: `${masteryName(t, value)} ${ranksIn(unit, value)}` })),
    ];
    const kinds = KINDS.map((value) => ({ value, label: t(`ground.form.kind.${value}`) }));
    const figures = STATS.map((value) => ({ value, label: t(`ground.form.stats.${value}`) }));
    const parts = [
      words(unit.name, "heading"),
      !!unit.request && words(unit.request),
      numberField({ ...bind("dc"), label: t("ground.figure.defense"), min: 0, max: MAX_DC, hasFocus: true }),
      choice({ ...bind("mastery"), label: t("ground.form.mastery"), options: masteries }),
      !!terms.mastery && tick({ ...bind("required"), label: t("ground.form.required") }),
      choice({ ...bind("kind"), label: t("ground.figure.effect"), options: kinds }),
      kind === "words" && textField({ ...bind("text"), label: t("ground.form.words") }),
      kind === "heal" && numberField({ ...bind("healing"), label: t("ground.form.healing"), min: 1, max: MAX_HP }),
      kind === "buff" && [
        choice({ ...bind("stat"), label: t("ground.form.stat"), options: figures }),
        numberField({ ...bind("change"), label: t("ground.form.change"), min: -MAX_MODIFIER, max: MAX_MODIFIER }),
      ],
      kind === "block" && textField({ ...bind("squares"), label: t("ground.form.squares") }),
      (kind === "buff" || kind === "block") &&
        numberField({ ...bind("rounds"), label: t("ground.form.rounds"), min: 1, max: MAX_ROUNDS }),
      (kind === "heal" || kind === "buff") &&
        picks({ ...bind("targets"), label: t("ground.form.targets"), options: targetsFor(view, unit) }),
    ];
    const roll = button({
      key: "roll",
      label: t("ground.form.roll"),
      icon: "dice-d20",
      look: "primary",
      stamp: turnKey(view.battle),
      onPress: () => (made.ok ? [send(made.command), close] : made),
    });
    return { parts, foot: [words(chanceOf(view, made), "status"), roll] };
  },
);
