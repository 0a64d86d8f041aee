import { readLog, type LogEntry } from "../authority/log";
import { chatItem, logItem } from "../presentation/log-view";
import { statusLine } from "../presentation/status-view";
import { mainWindow } from "./apps/main-window";
import { combatInView, fightOf, perspectiveOf, type Fight } from "./fights";
import { changeHand, EMPTY_HAND } from "./hand";
import { notify } from "./module";

/** These change things for someone who did not cause them, and may not be watching the chat. */
const HEADLINES = ["slipped", "appealDeclined"];
const TURN_CHANGES = ["turnStarted", "turnEnded", "phaseStarted", "seated", "undone", "redone"];

const heard = new WeakMap<Combat, number>();

function tell(fight: Fight, entry: LogEntry): void {
  const view = perspectiveOf(fight);
  const concernsViewer = (unit: unknown): boolean =>
    typeof unit !== "string" || (!view.viewer.isGM && view.viewer.owns(unit));
  const events = entry.events.filter(({ type, unit }) => HEADLINES.includes(type) && concernsViewer(unit));
  for (const line of logItem(view, { ...entry, events })?.lines ?? []) notify("info", line);
  mainWindow().announce([...(chatItem(view, entry)?.lines ?? []), statusLine(view)].join(" "));
  const isOver = ({ type, unit }: LogEntry["events"][number]): boolean =>
    TURN_CHANGES.includes(type) && (type !== "turnEnded" || entry.by === view.viewer.id || concernsViewer(unit));
  if (entry.events.some(isOver)) changeHand(EMPTY_HAND);
}

/** Tells this tab's user, and the hooks' listeners, what has been saved since the last call. The first call only takes note. */
export function spreadNews(combat: Combat.Stored): void {
  const fight = fightOf(combat);
  const from = heard.get(combat);
  heard.set(combat, fight?.ledger.head.logged ?? 0);
  if (!fight || from === undefined) return;
  // An import brings a whole log at once, which is not news.
  for (const entry of fight.ledger.head.logged === from + 1 ? readLog(fight.ledger, from) : []) {
    if (combat === combatInView()) tell(fight, entry);
    const { command = null, events, by } = structuredClone(entry);
    Hooks.callAll("battleZones.command", command, events, { combatId: combat.id, userId: by });
  }
}
