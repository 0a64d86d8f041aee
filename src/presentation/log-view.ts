import type { LogEntry } from "../authority/log";
import type { BattleEvent } from "../engine/events";
import type { Perspective } from "./perspective";
import { wordEvent, wordProblem, type Secrecy } from "./wording";

export interface LogItem {
  readonly by: string;
  readonly lines: readonly string[];
  /** The rule that was set aside, and how. */
  readonly waived: string | undefined;
}

export interface LogRound {
  readonly title: string;
  readonly items: (LogItem & { readonly undone: boolean })[];
}

/** The tracker and the panel show these already, so they earn no chat card. */
const ROUTINE_EVENTS: BattleEvent["type"][] = [
  "turnStarted",
  "turnEnded",
  "roundStarted",
  "phaseStarted",
  "seated",
  "appealed",
];

/** Null when the viewer is to know nothing of the entry. */
export function logItem(view: Perspective, entry: LogEntry, omit: readonly BattleEvent["type"][] = []): LogItem | null {
  const isSecret: Secrecy = (id) => entry.hidden.includes(id) && !view.viewer.owns(id);
  const events = entry.events.filter(({ type }) => !omit.includes(type));
  const lines = events.flatMap((event) => wordEvent(view, event, isSecret) || []);
  if (lines.length === 0) return null;
  const { waived, command } = entry;
  const showsWaiver = waived && waived.how !== "off" && !isSecret(command?.unit ?? "");
  return {
    by: entry.senderName,
    lines,
    waived: showsWaiver
      ? view.t(`log.${waived.how}`, { reason: wordProblem(view, waived.problem, isSecret) })
      : undefined,
  };
}

export function chatItem(view: Perspective, entry: LogEntry): LogItem | null {
  return logItem(view, entry, entry.waived ? ROUTINE_EVENTS.filter((type) => type !== "seated") : ROUTINE_EVENTS);
}

function undoneEntries(entries: readonly LogEntry[]): Set<unknown> {
  const undone = new Set<unknown>();
  for (const { type, entry } of entries.flatMap(({ events }) => events)) {
    if (type === "undone") undone.add(entry);
    if (type === "redone") undone.delete(entry);
  }
  return undone;
}

export function logRounds(view: Perspective, entries: readonly LogEntry[]): LogRound[] {
  const undone = undoneEntries(entries);
  const rounds = new Map<number, LogRound>();
  for (const entry of entries) {
    const item = logItem(view, entry, ["turnStarted", "roundStarted"]);
    if (!item) continue;
    const title = entry.round === 0 ? view.t("status.seating") : view.t("status.round", { round: entry.round });
    const round = rounds.get(entry.round) ?? { title, items: [] };
    round.items.push({ ...item, undone: undone.has(entry.number) });
    rounds.set(entry.round, round);
  }
  return [...rounds.values()];
}
