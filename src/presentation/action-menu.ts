import { COMMAND_ROLES, fieldsWith } from "../authority/messages";
import {
  canBeOverridden,
  canSee,
  permissionProblem,
  restraintOn,
  ruleOn,
  type Enforcement,
} from "../authority/permission";
import { isAtArmsLength } from "../engine/attacks";
import { findUnit, isActive, takesTurns, type Battle, type Unit } from "../engine/battle";
import type { Verdict } from "../engine/referee";
import type { Problem } from "../engine/result";
import { possibleSuccessors } from "../engine/turns";
import { idsIn } from "../engine/vocabulary";
import { check, isGridless, rulesOf, type AnyCommand, type Choice, type Command, type Judge } from "../rules";
import { groupBy } from "./group-by";
import { listNames, type Perspective } from "./perspective";
import type { ActionKind, ChoiceText } from "./presenter";
import { presenterOf } from "./presenters";
import { isLastLine } from "./seating";
import { terrainRemark } from "./terrain";
import { stateOf, wordProblem } from "./wording";

/** Whether a button is enabled, and any rule's objection. Under `warn` and `off` it is enabled despite that. */
interface Availability {
  readonly enabled: boolean;
  readonly reason: string | undefined;
  readonly overridable: boolean;
}

export interface Action extends ActionKind, Availability {
  readonly label: string;
  /** A heading for its list of choices, such as "Who is next?", if the label will not do. */
  readonly question?: string;
  /** For a `direct` button: how terrain affects its command. */
  readonly note?: string | undefined;
  readonly choices: readonly Choice[];
}

export interface ActionOption extends ChoiceText, Availability {
  readonly label: string;
  readonly command: Command;
  readonly legal: boolean;
}

export function targetsOf(command: AnyCommand): string[] {
  const values: Readonly<Record<string, unknown>> = command;
  return fieldsWith("aim", COMMAND_ROLES, values).flatMap((name) => idsIn(values[name]));
}

export function placeOf(command: AnyCommand): unknown {
  const values: Readonly<Record<string, unknown>> = command;
  return fieldsWith("place", COMMAND_ROLES, values).map((name) => values[name])[0];
}

export function actionKeyOf({ battle }: Perspective, command: AnyCommand): string | null {
  const key = presenterOf(battle).actionOf?.(command);
  return key === undefined ? command.type : key;
}

function availability(
  view: Perspective,
  { command, verdict }: Choice,
  enforcement: Enforcement,
  judge: Judge = check,
): Availability {
  const restraint = restraintOn(view.battle, command, view.viewer);
  const problem = restraint ?? (verdict.ok ? undefined : verdict.error);
  if (!problem) return { enabled: true, overridable: false, reason: undefined };
  const overridable = canBeOverridden(view.battle, command, judge);
  const enabled = !restraint && overridable && enforcement !== "block";
  return { enabled, overridable, reason: enabled && enforcement === "off" ? undefined : wordProblem(view, problem) };
}

const costOf = ({ verdict }: Choice): number => (verdict.ok ? 0 : Number(verdict.error.needed ?? 0));

/** The choice that decides a button's state: a legal one, or else the cheapest with the most common refusal. */
function representative(offered: readonly Choice[]): Choice | undefined {
  const legal = offered.find(({ verdict }) => verdict.ok);
  if (legal) return legal;
  const alike = [...groupBy(offered, ({ verdict }) => !verdict.ok && verdict.error.code).values()];
  const [commonest = []] = alike.sort((a, b) => b.length - a.length);
  return commonest.sort((a, b) => costOf(a) - costOf(b))[0];
}

/** An attack that is refused for its distance closes first, if the unit can pay for both. */
export function orClosing(battle: Battle, choice: Choice): Choice {
  const { command, verdict } = choice;
  if (verdict.ok || command.type !== "attack" || !isGridless(battle)) return choice;
  if (!command.kind || !isAtArmsLength(command.kind)) return choice;
  const closing: Command = { ...command, closing: true };
  const judged = check(battle, closing);
  return judged.ok ? { command: closing, verdict: judged } : choice;
}

/** Judges its command on first use, since a closed button needs only one legal choice out of hundreds. */
class LazyChoice implements Choice {
  private judged: Choice | undefined = undefined;

  constructor(
    private readonly battle: Battle,
    private readonly offer: Command,
  ) {}

  get command(): Command {
    return this.choice().command;
  }

  get verdict(): Verdict {
    return this.choice().verdict;
  }

  private choice(): Choice {
    const { battle, offer } = this;
    return (this.judged ??= orClosing(battle, { command: offer, verdict: check(battle, offer) }));
  }
}

/** The button by which a player asks the GM to let her unit get away, while it has a Move to do that with. */
function escapeAction(view: Perspective, unit: Unit): Action[] {
  const { battle, viewer, t } = view;
  const escape = !viewer.isGM && unit.acting && presenterOf(battle).escapeOf?.(view, unit);
  if (!escape || !isActive(unit) || unit.immobile || rulesOf(battle).answerers?.(battle).length) return [];
  const look = { key: escape.type, label: t(`appeal.action.${escape.type}`), icon: "person-running", direct: true };
  // Asking is always allowed. A real verdict could give away a hidden chase.
  const choices: Choice[] = [
    { command: { type: "appeal", command: escape }, verdict: { ok: true, dice: 0, extreme: false } },
  ];
  return [{ ...look, choices, enabled: true, overridable: false, reason: undefined }];
}

/** End turn's question of who goes next, with a command for each visible candidate. Undefined if there is no choice. */
export function handOverOf(view: Perspective, unit: Unit): { question: string; commands: Command[] } | undefined {
  const { battle, viewer, t } = view;
  const successors = unit.acting ? possibleSuccessors(battle).filter((next) => canSee(viewer, next)) : [];
  if (successors.length === 0) return undefined;
  return {
    question: successors.includes(unit) ? t("turns.whoOpens", { round: battle.round + 1 }) : t("turns.whoIsNext"),
    commands: successors.map(({ id }) => ({ type: "endTurn", unit: unit.id, next: id })),
  };
}

const NOBODY: Problem = { code: "nobodyToTarget" };

/** A unit's buttons. Off its turn, only the kinds that it could use out of turn are left. */
export function actionsFor(view: Perspective, unit: Unit, enforcement: Enforcement): Action[] {
  const byKey = new Map(
    presenterOf(view.battle).actions.map((kind) => [kind.key, { kind, offered: new Array<Choice>() }]),
  );
  for (const command of takesTurns(unit) ? rulesOf(view.battle).offers(view.battle, unit) : []) {
    // The rules let hidden units target each other, but a player must not learn of other owners' hidden units.
    if (unit.hidden && permissionProblem(view.battle, command, view.viewer)?.code === "noSuchTarget") continue;
    byKey.get(actionKeyOf(view, command) ?? "")?.offered.push(new LazyChoice(view.battle, command));
  }

  const actions = [...byKey.values()].flatMap(({ kind, offered }): Action[] => {
    const handOver = kind.key === "endTurn" ? handOverOf(view, unit) : undefined;
    const choices = handOver?.commands.map((command) => new LazyChoice(view.battle, command)) ?? offered;
    const asking = handOver && { direct: false, question: handOver.question };
    const base = { ...kind, label: view.t(`action.${kind.key}`), choices, ...asking };
    const choice = representative(choices);
    if (!choice) {
      const problem: Problem | undefined = kind.aimed
        ? NOBODY
        : kind.whenNone && { code: kind.whenNone, unit: unit.id };
      if (!problem || !unit.acting) return [];
      return [{ ...base, enabled: false, overridable: false, reason: wordProblem(view, problem) }];
    }
    const isUntimely = !choice.verdict.ok && choice.verdict.error.code === "notItsTurn";
    const note = kind.direct ? terrainRemark(view, choice) : undefined;
    return isUntimely ? [] : [{ ...base, ...(note && { note }), ...availability(view, choice, enforcement) }];
  });
  // End turn stays last.
  return [...actions.slice(0, -1), ...escapeAction(view, unit), ...actions.slice(-1)];
}

/** A choice's targets or its place. */
function describeAim(view: Perspective, command: AnyCommand): ChoiceText & { label: string } {
  const [targets, place] = [targetsOf(command), placeOf(command)];
  if (targets.length === 0)
    return { label: place === undefined ? "" : presenterOf(view.battle).placeName(view, place) };
  const single = targets.length === 1 ? findUnit(view.battle, targets[0] ?? "") : undefined;
  return { label: listNames(view, targets), ...(single && { note: stateOf(view, single) }) };
}

export function describeChoice(view: Perspective, choice: Choice<AnyCommand>): ChoiceText & { label: string } {
  const text = { ...describeAim(view, choice.command), ...presenterOf(view.battle).describeChoice?.(view, choice) };
  const remark = terrainRemark(view, choice);
  if (!remark) return text;
  return { ...text, note: [text.note, remark].filter(Boolean).join(" · "), tag: text.tag ?? remark };
}

/** `judge` is the function that produced the verdict. */
export function optionOf(view: Perspective, choice: Choice, enforcement: Enforcement, judge?: Judge): ActionOption {
  const offered = availability(view, choice, enforcement, judge);
  return { command: choice.command, legal: choice.verdict.ok, ...describeChoice(view, choice), ...offered };
}

/** An opened button's targets or places. Legal ones come first, and standing enemies first among those. */
export function optionsOf(view: Perspective, action: Action, enforcement: Enforcement, most?: number): ActionOption[] {
  const rank = ({ command, verdict }: Choice): number => {
    if (command.type === "endTurn") return 0;
    if (isLastLine(view, command)) return -1;
    const unit = findUnit(view.battle, command.unit ?? "");
    const target = findUnit(view.battle, targetsOf(command)[0] ?? "");
    return (
      (verdict.ok ? 0 : 4) +
      (target?.object || target?.side === unit?.side ? 2 : 0) +
      (target?.status === "down" ? 1 : 0)
    );
  };
  const ranked = action.choices.map((choice) => ({ choice, rank: rank(choice) })).sort((a, b) => a.rank - b.rank);
  return ranked.slice(0, most).map(({ choice }) => optionOf(view, choice, enforcement));
}

/** The same attack, aimed at other units: those of the host's own targeting, or a whole crowd. */
export function aimedAt(
  view: Perspective,
  attack: Command,
  targets: readonly string[],
  enforcement: Enforcement,
): ActionOption {
  const command = attack.type === "attack" ? { ...attack, targets, closing: undefined } : attack;
  return optionOf(view, new LazyChoice(view.battle, command), enforcement);
}

/** The names of the friends that a blast would hit, for the confirmation dialog. */
export function friendsInBlast(view: Perspective, command: AnyCommand, enforcement: Enforcement): string | undefined {
  const ruling = ruleOn(view.battle, command, view.viewer, enforcement);
  const friends = ruling.ok ? idsIn(ruling.verdict.friends) : [];
  return friends.length > 0 ? listNames(view, friends) : undefined;
}

/** The one unit that an option is aimed at, or that it hands the turn to. */
export function subjectOf({ battle }: Perspective, { command }: ActionOption): Unit | undefined {
  const ids = command.next === undefined ? targetsOf(command) : [command.next];
  return ids.length === 1 ? findUnit(battle, ids[0] ?? "") : undefined;
}

/** A target's place and range, without what the option's note already says. */
export function whereIs(view: Perspective, target: Unit, { command, note, reason }: ActionOption): string {
  const unit = findUnit(view.battle, command.unit ?? "");
  const range = unit && unit !== target ? presenterOf(view.battle).rangeName?.(view, unit, target) : undefined;
  const state = stateOf(view, target);
  const said = (reason ? "" : (note ?? "")).split(" · ");
  const parts = [...(range?.startsWith(`${state},`) ? [] : state.split(" · ")), range];
  return parts.filter((part) => part && !said.includes(part)).join(" · ");
}
