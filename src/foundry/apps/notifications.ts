import type { LogEntry } from "../../authority/log";
import { chatItem, logItem } from "../../presentation/log-view";
import { statusLine } from "../../presentation/status-view";
import { perspectiveOf, type Fight } from "../combat/fight";
import { notify } from "../core/module";
import type { Client } from "../ui/client";
import { NO_SELECTION } from "../ui/selection";
import type { BattlePanel } from "./panel";

/** These change things for someone who did not cause them, and may not be watching the chat. */
const HEADLINES = ["slipped", "appealAllowed", "appealDeclined"];
const TURN_CHANGES = ["turnStarted", "turnEnded", "phaseStarted", "seated", "undone", "redone"];

/** Tells this tab's user, and their screen reader, of a save in the fight that they are looking at. */
export function announceEntry(client: Client, panel: BattlePanel, fight: Fight, entry: LogEntry): void {
  const view = perspectiveOf(fight);
  const concernsViewer = (unit: unknown): boolean =>
    typeof unit !== "string" || (!view.viewer.isGM && view.viewer.owns(unit));
  const events = entry.events.filter(({ type, unit }) => HEADLINES.includes(type) && concernsViewer(unit));
  for (const line of logItem(view, { ...entry, events })?.lines ?? []) notify("info", line);
  panel.announce([...(chatItem(view, entry)?.lines ?? []), statusLine(view)].join(" "));
  const endsSelection = ({ type, unit }: LogEntry["events"][number]): boolean =>
    TURN_CHANGES.includes(type) && (type !== "turnEnded" || entry.by === view.viewer.id || concernsViewer(unit));
  if (entry.events.some(endsSelection)) client.select(NO_SELECTION);
}
