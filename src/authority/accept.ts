import * as v from "valibot";
import type { Battle } from "../engine/battle";
import { receivedSchema, type ReceivedCommand } from "../engine/command";
import { objectionsTo } from "../engine/referee";
import { parse, refuse, type Result } from "../engine/result";
import { idsIn, type BattleEvent } from "../engine/vocabulary";
import { execute, rulesOf, tableCommands, traitsOf } from "../rules";
import { answerAppeal, knownCommand, knownRuleCommand, lodgeAppeal } from "./appeals";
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
import { ruleOn, ruleOnPermitted, ruleOnRolled, type Enforcement, type Ruling } from "./permission";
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
      return saveStep(ledger, submission, { ...change, ...noted, joins });
    },
  };
}

/** For a command that rolls no dice. */
const acceptedAs = (save: Result<Save>): Acceptance => (save.ok ? { ok: true, dice: 0, complete: () => save } : save);

function acceptAnswer(ledger: Ledger, submission: Submission, command: ReceivedCommand): Acceptance {
  const answered = answerAppeal(ledger, submission.sender, v.parse(tableCommands.answerAppeal, command));
  if (!answered.ok) return answered;
  if (!answered.granted) return acceptedAs(saveOf(ledger, submission, { ...answered, command }));
  const ruling = ruleOnPermitted(ledger.battle, { ...answered.granted, override: true }, "block");
  return acceptRuling(ledger, submission, ruling, answered.changes);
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
      return done.ok ? saveStep(ledger, submission, { ...done, command, ...joins }) : done;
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
  if (command.type === "appeal") {
    const lodged = lodgeAppeal(ledger, submission.sender, command);
    return lodged.ok ? acceptedAs(saveOf(ledger, submission, lodged)) : lodged;
  }
  const acceptKnown = ACCEPTORS.get(command.type);
  if (acceptKnown) {
    if (!submission.sender.isGM && command.type !== "answerAppeal") return refuse({ code: "gmOnly" });
    const known = knownCommand(ledger.battle, command);
    return known.ok ? acceptKnown(ledger, submission, known.value) : known;
  }
  const rule = submission.roll && ["attack", "react"].includes(command.type) ? ruleOnRolled : ruleOn;
  return acceptRuling(ledger, submission, rule(ledger.battle, command, submission.sender, enforcement));
}
