import { forecastOf, unitAskedFor, type Appeal, type Forecast, type Prospect } from "../authority/appeals";
import { COMMAND_ROLES, unitsNamedIn } from "../authority/messages";
import { canSee } from "../authority/permission";
import { findUnit, isPresent, type Battle, type Unit } from "../engine/battle";
import type { ReceivedCommand } from "../engine/command";
import { TARGETED_KINDS } from "../engine/vocabulary";
import { check, traitsOf, type Command } from "../rules";
import { actionKeyOf, describeChoice } from "./action-menu";
import { nameOf, type Perspective } from "./perspective";
import type { Prompt, PromptList } from "./presenter";
import { presenterOf } from "./presenters";
import { stateOf, wordAsJudged, wordProblem } from "./wording";

/** The values on a unit's sheet, by label. */
function factsOf(view: Perspective, unit: Unit): Map<string, string> {
  const facts = new Map<string, string>();
  for (const { label, value, note = "" } of presenterOf(view.battle).stats(view, unit)) {
    const earlier = facts.get(label);
    facts.set(label, earlier ? `${earlier}, ${value || note}` : value || note);
  }
  for (const { label, value } of presenterOf(view.battle).declaredStats?.(view, unit) ?? [])
    if (!facts.has(label)) facts.set(label, value);
  return facts;
}

function unitChanges(before: Perspective, old: Unit, after: Perspective, unit: Unit): string[] {
  const { t } = before;
  const line = (label: string, from = t("appeal.nothing"), to = t("appeal.nothing")): string[] =>
    from === to ? [] : [t("appeal.change", { unit: unit.name, label, before: from, after: to })];
  const where = line(t("correct.place"), stateOf(before, old), stateOf(after, unit));
  if (!isPresent(unit)) return where;
  const [was, is] = [factsOf(before, old), factsOf(after, unit)];
  const labels = [...new Set([...was.keys(), ...is.keys()])];
  return [...where, ...labels.flatMap((label) => line(label, was.get(label), is.get(label)))];
}

/** A line for each sheet value that differs in `later`. For the GM only, since it includes hidden units. */
function changesBetween(view: Perspective, later: Battle): string[] {
  const after = { ...view, battle: later };
  return later.units.flatMap((unit) => {
    const old = findUnit(view.battle, unit.id);
    return old && old !== unit ? unitChanges(view, old, after, unit) : [];
  });
}

/** Limits a forecast. Only a turn that passes to a whole side has more lines. */
const MAX_LINES = 40;

function actionName(view: Perspective, command: ReceivedCommand): string {
  const { t } = view;
  const { type } = command;
  if (command.kind === "self") return t("appeal.action.self");
  const kind = type === "attack" && TARGETED_KINDS.find((each) => each === command.kind);
  if (kind) return t(`action.${kind}`);
  if (type === "declare" || type === "face" || type === "resume" || type === "setCondition")
    return t(`appeal.action.${type}`);
  if (type === "runForIt" || type === "withdraw") return t(`appeal.action.${type}`);
  if (type === "rollForChase") return t("gridless.chase.rollContest");
  if (type === "chooseAhead") return t("action.seat");
  if (type === "takeTurn") return t("turns.take");
  if (type === "react") return t(command.take ? "appeal.action.react" : "appeal.action.letPass");
  if (type === "setConsent") return t(command.consent ? "appeal.action.consent" : "appeal.action.withdrawConsent");
  const key = actionKeyOf(view, command) ?? type;
  return t(`action.${presenterOf(view.battle).actions.some((each) => each.key === key) ? key : "other"}`);
}

/** A command in a few words: its action, its item, and its target or place. */
function describeCommand(view: Perspective, command: ReceivedCommand): string {
  const { t, battle, viewer } = view;
  const name = actionName(view, command);
  const action = command.item ? t("appeal.withItem", { action: name, item: command.item }) : name;
  // A target may have been hidden since the request was made.
  const named = unitsNamedIn(COMMAND_ROLES, command).flatMap((id) => findUnit(battle, id) ?? []);
  if (command.kind === "self" || command.units || !named.every((unit) => canSee(viewer, unit))) return action;
  const { label } = describeChoice(view, { command, verdict: check(battle, command) });
  return label ? t("action.withObject", { action, object: label }) : action;
}

/** A forecast's events and changes. Events with a die are left out, since those dice are assumed. */
function prospectLines(view: Perspective, { battle, events }: Prospect): string[] {
  const told = events.filter((event) => event.die === undefined);
  const sentences = told.flatMap((event) => wordAsJudged({ ...view, battle }, event, () => false) || []);
  return [...sentences, ...changesBetween(view, battle)];
}

function forecastLists(view: Perspective, appeal: Appeal, { objections, worst, best }: Forecast): PromptList[] {
  const { t, battle } = view;
  const { restraint, roll } = appeal;
  const waived = objections.map((problem) => wordProblem(view, problem));
  if (restraint) waived.push(t("appeal.whenAsked", { reason: wordProblem(view, restraint) }));

  const command = { ...appeal.command, override: true };
  const verdict = check(battle, command);
  const odds = verdict.ok && verdict.dice > 0 ? describeChoice(view, { command, verdict }).note : undefined;
  const route = presenterOf(battle).routeLines?.(view, verdict) ?? [];
  const certain = [...(odds ? [odds] : []), ...route, ...prospectLines(view, worst)];
  const chancy = prospectLines(view, best).filter((line) => !certain.includes(line));
  const shortened = (lines: readonly string[]): readonly string[] =>
    lines.length > MAX_LINES
      ? [...lines.slice(0, MAX_LINES), t("appeal.moreLines", { count: lines.length - MAX_LINES })]
      : lines;
  return [
    { heading: t("appeal.toWaive"), lines: waived },
    {
      heading: t(roll ? "appeal.doesOnRoll" : "appeal.does"),
      lines: certain.length > 0 ? shortened(certain) : [t("appeal.noChange")],
    },
    { heading: t("appeal.onHit"), lines: shortened(chancy) },
  ].filter(({ lines }) => lines.length > 0);
}

/** The prompt for a player's request. Only the GM sees the forecast, since it involves hidden units. */
export function appealPrompt(view: Perspective, appeal: Appeal): Prompt {
  const { t, viewer, battle } = view;
  const { id, senderName, command } = appeal;
  const values = {
    user: senderName,
    unit: nameOf(view, unitAskedFor(command) ?? ""),
    action: describeCommand(view, command),
  };
  const yes = { type: "answerAppeal", appeal: id, allow: true } satisfies Command;
  const no: Command = { ...yes, allow: false };
  const withdraw = { label: t("appeal.withdraw"), command: no };
  if (appeal.allowed && appeal.by === viewer.id) {
    const roll = { label: t("appeal.roll"), icon: "dice-d20", command: yes, primary: true };
    return { title: t("appeal.allowed", values), text: t("appeal.rollHint"), urgent: true, controls: [roll, withdraw] };
  }
  if (appeal.allowed) return { title: t("appeal.awaitsRoll", values), controls: [withdraw] };
  if (!viewer.isGM) return { title: t("appeal.sent", values), controls: [withdraw] };

  const title = t("appeal.asks", values);
  const decline = { label: t("appeal.decline"), icon: "xmark", command: no };
  const forecast = forecastOf(battle, appeal);
  if (!forecast.ok)
    return { title, text: t("appeal.impossible", { reason: wordProblem(view, forecast.error) }), controls: [decline] };
  const allow = { label: t("appeal.allow"), icon: "check", command: { ...yes, seen: forecast.stamp }, primary: true };
  const isChase = forecast.worst.events.some(({ type }) => type === "chaseStarted");
  const letGo = { label: t("appeal.letGo"), icon: "person-running", command: { ...yes, away: true } };
  const isLegal = forecast.objections.length === 0 && !appeal.restraint && traitsOf(battle, command).sender !== "gm";
  return {
    title,
    text: isLegal ? t("appeal.nowLegal") : undefined,
    lists: forecastLists(view, appeal, forecast),
    urgent: true,
    controls: isChase ? [{ ...allow, label: t("gridless.chase.start") }, letGo, decline] : [allow, decline],
  };
}
