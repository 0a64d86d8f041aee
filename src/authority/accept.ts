import * as v from "valibot";
import type { Battle } from "../engine/battle";
import { receivedSchema, type ReceivedCommand } from "../engine/command";
import type { BattleEvent } from "../engine/events";
import { objectionsTo } from "../engine/referee";
import { invalid, parse, refuse, type Result } from "../engine/result";
import { idsIn } from "../engine/vocabulary";
import { execute, rulesOf, traitsOf } from "../rules";
import { tableCommands } from "../rules/rule-sets";
import {
  allowedToRoll,
  forecastOf,
  isPlea,
  knownCommand,
  knownRuleCommand,
  objectionsToAppeal,
  readAppeals,
  replaceAppeal,
  unitAskedFor,
  type Appeal,
} from "./appeals";
import { canRedo, latestStep, stepThroughHistory } from "./history";
import { timerChanges, type Ledger } from "./ledger";
import { entriesOfStep, readEntry, type Waiver } from "./log";
import {
  alongsideOrders,
  canFollowOrders,
  holdOrders,
  ordersAfter,
  playOrders,
  settleHits,
  type Rolled,
} from "./npc-orders";
import type { UnitFacts } from "./order-routines";
import { diceFor } from "./order-run";
import {
  permissionProblem,
  restraintOn,
  ruleOn,
  ruleOnPermitted,
  ruleOnRolled,
  type Enforcement,
  type Ruling,
} from "./permission";
import type { Changes } from "./records";
import { saveOf, saveStep, type Origin, type Save } from "./saves";

/** A command with its sender. The command is a rule set's, or one of `tableCommands`. */
export interface Submission extends Origin {
  readonly command: unknown;
  /** By the clock that the whole table shares, in milliseconds. */
  readonly now?: number;
  readonly facts?: UnitFacts;
  /** With `followOrders`: the host's roll for the orders' next attack. */
  readonly rolled?: Rolled | undefined;
  /** Set when the command is the charge for a roll that the game system has made already. */
  readonly roll?: { readonly hasCard: boolean } | undefined;
  /** Whether the command is part of the latest undo step. */
  readonly joins?: boolean;
}

/**
 * An accepted submission. The host rolls `dice` d20 and passes the faces to `complete`. A `pool` may be only partly
 * used.
 */
type Acceptance = Result<{ dice: number; pool?: true; complete(faces: readonly number[]): Result<Save> }>;

const factsOf = ({ facts }: Submission): UnitFacts => facts ?? { isNpc: () => true };

const MAX_APPEAL_LENGTH = 2000;

/** A refusal names only the first rule that is broken, but the log is to have them all. */
function withAllRules(battle: Battle, command: ReceivedCommand, waived: Waiver): Waiver {
  const judged = objectionsTo(rulesOf(battle), battle, command);
  const more = judged.ok ? judged.objections.slice(1) : [];
  return more.length > 0 ? { ...waived, more } : waived;
}

/** Closing to strike is one undo step, with the answers that its move waits for and an attack that comes after it. */
function continuesClosing(ledger: Ledger, command: ReceivedCommand): boolean {
  const { battle } = ledger;
  const step = canRedo(ledger) ? undefined : latestStep(ledger);
  const first = step === undefined ? undefined : readEntry(ledger, step)?.command;
  if (step === undefined || !(first?.closing || first?.toStrike)) return false;
  const { whileWaiting, answersForAll } = traitsOf(battle, command);
  if (rulesOf(battle).pendingMove?.of(battle))
    return !!(whileWaiting || answersForAll) || command.type === "followOrders";
  const [target] = idsIn(first.closeTo ?? first.targets);
  const isStrike = command.type === "attack" && command.unit === first.unit && idsIn(command.targets).join() === target;
  return isStrike && !entriesOfStep(ledger, step).some(({ events }) => events.some(({ type }) => type === "attacked"));
}

function acceptRuling(
  ledger: Ledger,
  submission: Submission,
  ruling: Result<Ruling>,
  alongside: Changes = {},
): Acceptance {
  if (!ruling.ok) return ruling;
  const known = knownRuleCommand(ledger.battle, ruling.command);
  if (!known.ok) return known;
  const command = known.value;
  const waived = ruling.waived && withAllRules(ledger.battle, command, ruling.waived);
  return {
    ok: true,
    dice: ruling.verdict.dice,
    complete(faces) {
      const outcome = execute(ledger.battle, command, faces);
      if (!outcome.ok) return outcome;
      const change = alongsideOrders(ledger, command, outcome, factsOf(submission));
      const noted = { changes: alongside, command, waived, hasCard: submission.roll?.hasCard };
      const joins = submission.joins ?? (change.joins || continuesClosing(ledger, command));
      return { ok: true, ...saveStep(ledger, submission, { ...change, ...noted, joins }) };
    },
  };
}

const acceptedAs = (save: Save): Acceptance => ({ ok: true, dice: 0, complete: () => ({ ok: true, ...save }) });

function acceptAppeal(ledger: Ledger, submission: Submission, command: ReceivedCommand): Acceptance {
  const { battle } = ledger;
  const { sender } = submission;
  const asked = parse(tableCommands.appeal, command, "command");
  if (!asked.ok) return asked;
  const { command: sent, roll } = asked.value;
  const forbidden = !isPlea(battle, sent, sender) && permissionProblem(battle, sent, sender);
  if (forbidden) return refuse(forbidden);
  const wanted = knownRuleCommand(battle, sent);
  if (!wanted.ok) return wanted;
  if (roll && !traitsOf(battle, sent).isAttack) return invalid("badField", { field: "command.roll" });
  const appeal: Appeal = {
    // Not the submission's id, which its sender chooses and could copy from another player's appeal.
    id: String(ledger.head.logged),
    by: sender.id,
    senderName: sender.name,
    command: wanted.value,
    roll,
    restraint: restraintOn(battle, sent, sender),
  };
  const judged = objectionsToAppeal(battle, appeal);
  if (!judged.ok) return judged;
  if (JSON.stringify(sent).length > MAX_APPEAL_LENGTH) return refuse({ code: "messageTooLarge" });
  const known = knownCommand(battle, command);
  if (!known.ok) return known;
  const changes = replaceAppeal(ledger, sender.id, appeal);
  const events: BattleEvent[] = [{ type: "appealed", unit: unitAskedFor(wanted.value) }];
  return acceptedAs(saveOf(ledger, submission, { command: known.value, changes, events }));
}

function carryOutAppeal(ledger: Ledger, submission: Submission, { by, command }: Appeal): Acceptance {
  const ruling = ruleOnPermitted(ledger.battle, { ...command, override: true }, "block");
  return acceptRuling(ledger, submission, ruling, replaceAppeal(ledger, by));
}

/** A request for a roll spends nothing yet, since its player may have left, or may cancel the roll. */
function allowAppeal(ledger: Ledger, submission: Submission, command: ReceivedCommand, appeal: Appeal): Acceptance {
  const forecast = forecastOf(ledger.battle, appeal);
  if (!forecast.ok) return forecast;
  if (command.seen !== undefined && command.seen !== forecast.stamp) return refuse({ code: "appealChanged" });
  const granted = command.away ? { ...appeal.command, away: true } : appeal.command;
  if (!appeal.roll) return carryOutAppeal(ledger, submission, { ...appeal, command: granted });
  const changes = replaceAppeal(ledger, appeal.by, allowedToRoll(ledger.battle, appeal, forecast.objections));
  const events: BattleEvent[] = [{ type: "appealAllowed", unit: appeal.command.unit }];
  return acceptedAs(saveOf(ledger, submission, { changes, events, command }));
}

/** The GM allows or declines. The player who asked may take the request back, or report its allowed roll as made. */
function acceptAnswer(ledger: Ledger, submission: Submission, command: ReceivedCommand): Acceptance {
  const { sender } = submission;
  const { allow, appeal: answered } = v.parse(tableCommands.answerAppeal, command);
  const appeal = readAppeals(ledger).find(({ id }) => id === answered);
  if (!appeal) return refuse({ code: "appealGone" });
  const isOwn = appeal.by === sender.id;
  const isRolled = allow && isOwn && appeal.allowed !== undefined;
  if (!sender.isGM && !isRolled && (allow || !isOwn)) return refuse({ code: "gmOnly" });
  if (allow && !isRolled) return allowAppeal(ledger, submission, command, appeal);
  if (isRolled && appeal.roll === "charged") return carryOutAppeal(ledger, submission, appeal);
  const events: BattleEvent[] =
    sender.isGM && !allow ? [{ type: "appealDeclined", unit: unitAskedFor(appeal.command) }] : [];
  return acceptedAs(saveOf(ledger, submission, { changes: replaceAppeal(ledger, appeal.by), events, command }));
}

function acceptNpcOrders(ledger: Ledger, submission: Submission, command: ReceivedCommand): Acceptance {
  const facts = factsOf(submission);
  const ordered = ordersAfter(ledger.battle, command, facts);
  if (!ordered.ok) return ordered;
  const plays = command.type !== "cancelOrders";
  const isNew = command.type === "giveOrders";
  if (plays && !isNew && !canFollowOrders(ordered.battle, facts)) return refuse({ code: "ordersWait" });
  return {
    ok: true,
    dice: plays ? diceFor(ordered.battle) : 0,
    pool: true,
    complete(faces) {
      const { rolled } = submission;
      const done = plays
        ? playOrders(ledger, ordered.battle, { isNew, rolled, faces }, facts)
        : { ...ordered, events: [] };
      const joins = continuesClosing(ledger, command) && { joins: true };
      return done.ok ? { ok: true, ...saveStep(ledger, submission, { ...done, command, ...joins }) } : done;
    },
  };
}

function acceptHits(ledger: Ledger, submission: Submission, command: ReceivedCommand): Acceptance {
  const settled = settleHits(ledger, v.parse(tableCommands.applyHits, command));
  return settled.ok ? acceptedAs(saveStep(ledger, submission, { ...settled, command })) : settled;
}

function acceptTimer(ledger: Ledger, submission: Submission, command: ReceivedCommand): Acceptance {
  const { minutes } = v.parse(tableCommands.setTimer, command);
  const changes = timerChanges(ledger.battle, submission.now ?? 0, minutes);
  const events: BattleEvent[] = [minutes > 0 ? { type: "timerSet", minutes } : { type: "timerStopped" }];
  return acceptedAs(saveOf(ledger, submission, { changes, events, command }));
}

function acceptStep(ledger: Ledger, submission: Submission, command: ReceivedCommand): Acceptance {
  const restored = stepThroughHistory(ledger, command.type === "undo" ? "undo" : "redo");
  if (!restored.ok) return restored;
  const changes = { ...restored.changes, ...holdOrders(ledger, restored.battle, factsOf(submission)) };
  return acceptedAs(saveOf(ledger, submission, { ...restored, changes, events: [restored.event], command }));
}

/** Each is given a command that `knownCommand` has checked. */
const ACCEPTORS: ReadonlyMap<string, typeof acceptStep> = new Map([
  ["answerAppeal", acceptAnswer],
  ["undo", acceptStep],
  ["redo", acceptStep],
  ["giveOrders", acceptNpcOrders],
  ["followOrders", acceptNpcOrders],
  ["cancelOrders", acceptNpcOrders],
  ["applyHits", acceptHits],
  ["setTimer", acceptTimer],
]);

export function accept(ledger: Ledger, submission: Submission, enforcement: Enforcement): Acceptance {
  const parsed = parse(receivedSchema, submission.command, "command");
  if (!parsed.ok) return parsed;
  const command = parsed.value;
  if (command.type === "appeal") return acceptAppeal(ledger, submission, command);
  const acceptKnown = ACCEPTORS.get(command.type);
  if (acceptKnown) {
    if (!submission.sender.isGM && command.type !== "answerAppeal") return refuse({ code: "gmOnly" });
    const known = knownCommand(ledger.battle, command);
    return known.ok ? acceptKnown(ledger, submission, known.value) : known;
  }
  const rule = submission.roll && command.type === "attack" ? ruleOnRolled : ruleOn;
  return acceptRuling(ledger, submission, rule(ledger.battle, command, submission.sender, enforcement));
}
