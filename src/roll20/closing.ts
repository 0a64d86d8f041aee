import * as v from "valibot";
import type { Ledger } from "../authority/ledger";
import { entrySchema, readLog, stepOf, type LogEntry } from "../authority/log";
import { readOr, type Changes } from "../authority/records";
import type { BattleEvent } from "../engine/events";
import { ONLOOKER } from "../presentation/perspective";
import { closingOf } from "../presentation/report";
import { changesRoster } from "../presentation/report/replay";
import { closingCard, type Outcome } from "../presentation/report/report";
import { noticeCard } from "./cards/notices";
import { announce } from "./chat/whisper";
import { t } from "./text";

// Roll20 keeps only a short log, so the entries that the closing card needs are stored separately, as milestones.

const MAX_MILESTONES = 1000;
const milestonesIn = ({ records }: Ledger): LogEntry[] => readOr(v.array(entrySchema), records, "milestones", []);

export function milestoneChanges(ledger: Ledger, entry: LogEntry): Changes {
  const isNeeded = (event: BattleEvent): boolean =>
    event.entry === undefined
      ? changesRoster(event) || event.type === "fightStarted" || event.score !== undefined
      : milestonesIn(ledger).some((each) => stepOf(each) === event.entry);
  const events = entry.events.filter(isNeeded);
  const { number, partOf, round, hidden, hiddenSides, formerly } = entry;
  if (events.length === 0 && !formerly) return {};
  const milestone = { id: "", by: "", senderName: "", number, partOf, round, events, hidden, hiddenSides, formerly };
  return { milestones: JSON.stringify([...milestonesIn(ledger), milestone].slice(-MAX_MILESTONES)) };
}

export function announceClosing(ledger: Ledger, outcome?: Outcome): void {
  const latest = readLog(ledger);
  const earlier = milestonesIn(ledger).filter(({ number }) => number < (latest[0]?.number ?? Infinity));
  const view = { battle: ledger.battle, viewer: ONLOOKER, t, isNpc: () => true };
  announce(noticeCard(closingCard(t, closingOf(view, [...earlier, ...latest]), outcome)));
}
