import type { Battle } from "../engine/battle";
import type { ReceivedCommand } from "../engine/command";
import type { BattleEvent } from "../engine/events";
import type { Outcome } from "../engine/referee";
import type { Result } from "../engine/result";
import { execute } from "../rules";
import type { Command } from "../rules/commands";
import { accountOf, quotationOf } from "./accounts";
import { battleChanges } from "./battle-records";
import { amendSteps, recordStep } from "./history";
import type { Head, Ledger } from "./ledger";
import { logChanges, readEntry, type LogEntry, type Waiver } from "./log";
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

export interface Happening {
  readonly events: readonly BattleEvent[];
  readonly changes: Changes;
  readonly battle?: Battle;
  readonly steps?: Head["steps"];
  readonly command?: ReceivedCommand;
  readonly waived?: Waiver | undefined;
}

export function saveOf(ledger: Ledger, { id, sender }: Origin, happening: Happening): Save {
  const { events, changes, command, waived, battle = ledger.battle, steps = ledger.head.steps } = happening;
  const [retracted] = events.flatMap(({ entry }) => (entry === undefined ? [] : (readEntry(ledger, entry) ?? [])));
  const entry: LogEntry = {
    id,
    by: sender.id,
    number: ledger.head.logged,
    senderName: sender.name,
    round: Math.min(ledger.battle.round, battle.round),
    command,
    ...accountOf({ before: ledger.battle, after: battle, events, command, waived }),
    quoted: retracted && quotationOf(retracted, battle),
    waived,
  };
  const head: Head = { ...ledger.head, logged: entry.number + 1, steps };
  return { battle, entry, changes: { ...changes, ...logChanges(ledger, entry), head: JSON.stringify(head) } };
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

/** Applies what a host reports as one save. With `undoable` off, it gets no undo step of its own. */
export function followHost(
  ledger: Ledger,
  origin: Origin,
  commands: readonly Command[],
  undoable: boolean,
): Result<Save> {
  const outcome = executeAll(ledger.battle, commands);
  if (!outcome.ok) return outcome;
  const { battle, events } = outcome;
  const history = (undoable ? recordStep : amendSteps)(ledger, battleChanges(ledger.records, ledger.battle, battle));
  return { ok: true, ...saveOf(ledger, origin, { ...history, battle, events }) };
}
