import type { Ledger } from "../authority/ledger";
import { standingEntriesBackwards, stepOf, type LogEntry } from "../authority/log";
import { eventsWith } from "../authority/messages";
import { idsIn, type BattleEvent } from "../engine/vocabulary";
import { groupBy } from "./group-by";
import { ATTACKS, attacksIn, FALLS } from "./highlights";
import { isRetraction, toldEvents } from "./log-view";
import { nameOf, type Perspective } from "./perspective";
import { eventsFor, secrecyIn } from "./secrets";
import { isAboutSecret, type Secrecy } from "./wording";

// The latest attack and its results, for the panel.

interface LatestAttack {
  readonly lines: readonly string[];
  /** Whether each line sums up the attacks on one unit. Otherwise they describe one attack. */
  readonly isList: boolean;
  /** The log entry of the attack, if it was a single roll of the game system's. */
  readonly roll: LogEntry | undefined;
}

interface SeenEvent {
  readonly event: BattleEvent;
  readonly entry: LogEntry;
  readonly isSecret: Secrecy;
}

const linesOf = (view: Perspective, seen: readonly SeenEvent[]): string[] =>
  seen.flatMap(({ entry, event }) => toldEvents(view, { ...entry, events: [event] }).map(({ word }) => word()));

const RESULTS = eventsWith("fall", "aftermath");
/** An older attack is not shown. The search goes further back for the rest of its step, such as an ordered phase. */
const MAX_ENTRIES_SINCE = 40;
const MAX_ENTRIES_SEARCHED = 800;

/** Whether the entry has an attack that the viewer knows of. */
const hasAttack = ({ viewer }: Perspective, entry: LogEntry): boolean =>
  entry.events.some(({ type, unit = "" }) => ATTACKS.includes(type) && !secrecyIn(entry, viewer)(unit));

/** The entries of the latest step with an attack, and any results that came later. */
function entriesOfLatestAttack(view: Perspective, ledger: Ledger): LogEntry[] {
  const entries: LogEntry[] = [];
  let step: number | undefined;
  for (const entry of standingEntriesBackwards(ledger, MAX_ENTRIES_SEARCHED)) {
    const isOld = ledger.head.logged - entry.number > MAX_ENTRIES_SINCE;
    if (step === undefined ? isOld || entry.events.some(isRetraction) : entry.number < step) break;
    if (hasAttack(view, entry)) step ??= stepOf(entry);
    if (stepOf(entry) === step || (step === undefined && entry.credits)) entries.unshift(entry);
  }
  const own = new Set(entries.filter((entry) => stepOf(entry) === step).map(({ number }) => number));
  return entries.filter(({ number, credits }) => own.has(number) || credits?.some(({ entry }) => own.has(entry)));
}

const aimsOf = ({ type, unit, target, targets }: BattleEvent): string[] =>
  idsIn(ATTACKS.includes(type) ? (targets ?? target) : unit);

/** Sums up the attacks on one unit, such as "Brenna: 2 of 3 attacks hit. 9 HP lost." */
function summaryFor(view: Perspective, id: string, seen: readonly SeenEvent[]): string {
  const events = seen.map(({ event }) => event);
  const attacks = attacksIn(events, (each) => each);
  const hits = attacks.filter(({ isHit }) => isHit).length;
  const key = attacks.every(({ isHit }) => isHit !== undefined) ? "panel.struck" : "panel.attacked";
  const falls = seen.filter(({ event }) => FALLS.includes(event.type));
  const amount = events.reduce((sum, event) => sum + (event.type === "hpLost" ? event.amount : 0), 0);
  return [
    view.t(key, { unit: nameOf(view, id), count: attacks.length, hits }),
    ...(amount > 0 ? [view.t("panel.hpLost", { amount })] : []),
    ...linesOf(view, falls),
  ].join(" ");
}

/** A line for each unit that was attacked, the viewer's own first. */
function summaries(view: Perspective, seen: readonly SeenEvent[]): string[] {
  const aimed = seen.flatMap((each) => aimsOf(each.event).flatMap((id) => (each.isSecret(id) ? [] : { ...each, id })));
  return [...groupBy(aimed, ({ id }) => id)]
    .filter(([, own]) => own.some(({ event }) => ATTACKS.includes(event.type)))
    .sort(([a], [b]) => Number(view.viewer.owns(b)) - Number(view.viewer.owns(a)))
    .map(([id, own]) => summaryFor(view, id, own));
}

/** Runs at each redraw, so it words only the events that it shows: an ordered phase can have hundreds. */
export function latestAttack(view: Perspective, ledger: Ledger): LatestAttack | undefined {
  const entries = entriesOfLatestAttack(view, ledger);
  const seen = entries.flatMap((entry): SeenEvent[] => {
    const isSecret = secrecyIn(entry, view.viewer);
    return eventsFor(entry, entry.command?.unit, view.viewer)
      .filter(
        (event) => (ATTACKS.includes(event.type) || RESULTS.includes(event.type)) && !isAboutSecret(event, isSecret),
      )
      .map((event) => ({ event, entry, isSecret }));
  });
  if (seen.length === 0) return undefined;
  const isMany = seen.filter(({ event }) => ATTACKS.includes(event.type)).length > 1;
  if (isMany) return { lines: summaries(view, seen), isList: true, roll: undefined };
  const first = entries.find((entry) => hasAttack(view, entry));
  return { lines: linesOf(view, seen), isList: false, roll: first?.hasCard ? first : undefined };
}
