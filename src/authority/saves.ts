import type { Battle } from "../engine/battle";
import type { Outcome } from "../engine/referee";
import type { Result } from "../engine/result";
import type { BattleEvent } from "../engine/vocabulary";
import { execute, type Command } from "../rules";
import type { HealthChange } from "./health";
import { amendSteps, extendStep, recordStep } from "./history";
import type { SyncStep } from "./host-view";
import { battleChanges, type Head, type Ledger } from "./ledger";
import { accountOf, entriesOfStep, logChanges, quotationOf, type Credit, type LogEntry, type Told } from "./log";
import type { Participant } from "./permission";
import type { Changes } from "./records";

/** One write, after which the records hold `battle` and the log ends with `entry`. */
export interface Save {
  readonly changes: Changes;
  readonly battle: Battle;
  readonly entry: LogEntry;
}

export interface Origin {
  readonly id: string;
  readonly sender: Participant;
}

/** What a save logs and stores. The battle and the undo steps stay as they are, unless they are given. */
export interface Happening extends Told, Pick<LogEntry, "partOf" | "hasCard"> {
  readonly changes?: Changes | undefined;
  readonly battle?: Battle;
  readonly steps?: Head["steps"];
  readonly credits?: readonly Credit[] | undefined;
}

/** A change of the battle that can be undone. `changes` are to be stored with it, and are not undone. */
export interface UndoableChange extends Omit<Happening, "steps" | "partOf"> {
  readonly battle: Battle;
  readonly health?: readonly HealthChange[] | undefined;
  /** Whether it is part of the latest undo step, if there is one. */
  readonly joins?: boolean | undefined;
}

export function saveOf(ledger: Ledger, { id, sender }: Origin, happening: Happening): Result<Save> {
  const { events, changes, command, waived, credits = [] } = happening;
  const { battle = ledger.battle, steps = ledger.head.steps } = happening;
  const retracted = events.flatMap(({ entry }) => (entry === undefined ? [] : entriesOfStep(ledger, entry)));
  const entry: LogEntry = {
    id,
    by: sender.id,
    number: ledger.head.logged,
    partOf: happening.partOf,
    hasCard: happening.hasCard || undefined,
    senderName: sender.name,
    round: Math.min(ledger.battle.round, battle.round),
    command,
    ...accountOf({ before: ledger.battle, after: battle, events, command, waived }),
    credits: credits.length > 0 ? [...credits] : undefined,
    quoted: quotationOf(retracted, battle),
    waived,
  };
  const head: Head = { ...ledger.head, logged: entry.number + 1, steps };
  return { ok: true, battle, entry, changes: { ...changes, ...logChanges(ledger, entry), head: JSON.stringify(head) } };
}

export function saveStep(ledger: Ledger, origin: Origin, change: UndoableChange): Result<Save> {
  const { battle, health, joins } = change;
  const changes = battleChanges(ledger.records, ledger.battle, battle);
  const history = (joins && extendStep(ledger, changes, health)) || recordStep(ledger, changes, health);
  return saveOf(ledger, origin, { ...change, ...history, changes: { ...history.changes, ...change.changes } });
}

export function executeAll(start: Battle, commands: readonly Command[]): Outcome {
  let battle = start;
  const events: BattleEvent[] = [];
  for (const command of commands) {
    const outcome = execute(battle, command);
    if (!outcome.ok) return outcome;
    battle = outcome.battle;
    events.push(...outcome.events);
  }
  return { ok: true, battle, events };
}

/** These two events are normally worded as the GM's doing. `unsigned` selects a wording that names nobody. */
const unsigned = (event: BattleEvent): BattleEvent =>
  event.type === "placed" || event.type === "corrected" ? { ...event, unsigned: true } : event;

/** Applies what a host reports as one save. */
export function followHost(ledger: Ledger, origin: Origin, step: SyncStep): Result<Save> {
  const outcome = executeAll(ledger.battle, step.commands);
  if (!outcome.ok) return outcome;
  const { battle } = outcome;
  const { undoable, partOf, health, credits } = step;
  const events = [...(step.events ?? []), ...(origin.sender.isGM ? outcome.events : outcome.events.map(unsigned))];
  const happening = { battle, events, credits };
  if (undoable) return saveStep(ledger, origin, { ...happening, health, joins: partOf !== undefined });
  const history = amendSteps(ledger, battleChanges(ledger.records, ledger.battle, battle));
  return saveOf(ledger, origin, { ...happening, ...history, partOf });
}
