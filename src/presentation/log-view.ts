import {
  playsOrders,
  rulesWaived,
  standingEntries,
  withExcerpt,
  type Account,
  type LogEntry,
  type Quotation,
} from "../authority/log";
import { eventsWith } from "../authority/messages";
import { findUnit, isSeating, type Battle, type Unit } from "../engine/battle";
import { actingUnits, turnKey } from "../engine/turns";
import { idsIn, type BattleEvent } from "../engine/vocabulary";
import type { Command } from "../rules";
import { attacksIn, isNotable, isResult, wordTally, type Attack } from "./highlights";
import { listNames, type Perspective } from "./perspective";
import { eventsFor, isDoneOpenly, secrecyIn } from "./secrets";
import { sideName } from "./sides";
import { hazardRolls, type HazardRoll } from "./terrain";
import { isAboutSecret, wordAsJudged, wordEvent, wordProblem } from "./wording";

export interface LogItem {
  readonly by: string;
  readonly lines: readonly string[];
  /** The rule that was set aside, and how. */
  readonly waived: string | undefined;
  /** The dice rolls of any hazards in the entry. */
  readonly rolls?: readonly HazardRoll[];
  /** The full list of steps and rolls, if `lines` is a summary. */
  readonly folded?: readonly string[];
}

interface LogRound {
  readonly title: string;
  readonly items: (LogItem & { readonly undone: boolean })[];
}

type EventTypes = readonly string[];

const ROUTINE_EVENTS = eventsWith("routine");
const LEAD_UP_EVENTS = eventsWith("leadUp");
/** The log omits these, since its headings and order show them. */
const UNLOGGED_EVENTS: readonly BattleEvent["type"][] = ["turnStarted", "roundStarted"];
/** Events that can follow the end of a hidden unit's turn. Quoting them in an undo would reveal that turn. */
const HANDOVER_EVENTS: readonly BattleEvent["type"][] = [...UNLOGGED_EVENTS, "phaseStarted", "fightStarted", "hazard"];

const ROLLED_EVENTS = eventsWith("systemRoll");
const HEALTH_EVENTS: readonly BattleEvent["type"][] = ["hpLost", "hpGained"];

/** Commands that may produce no event, and so have their own wording for an undo. */
const QUIET_STEPS = [
  "presetSeat",
  "chooseAhead",
  "setOrder",
  "rename",
  "face",
  "setNote",
  "defineType",
  "setTypePublic",
  "setBlocked",
  "setCover",
  "setTerrain",
  "setFlight",
  "dropObjective",
  "giveOrders",
  "cancelOrders",
  "applyHits",
] as const satisfies Command["type"][];

const MAX_QUOTED = 4;
const MAX_UNFOLDED = 4;

const asOf = (view: Perspective, { excerpt }: Account): Perspective =>
  excerpt ? { ...view, battle: withExcerpt(view.battle, excerpt) } : view;

export const isRetraction = ({ type }: BattleEvent): boolean => type === "undone" || type === "redone";

function linesOf(view: Perspective, account: Account, actor: string | undefined, omit: EventTypes): string[] {
  const [then, isSecret] = [asOf(view, account), secrecyIn(account, view.viewer)];
  const events = eventsFor(account, actor, view.viewer).filter(({ type }) => !omit.includes(type));
  return events.flatMap((event) => wordAsJudged(then, event, isSecret) || []);
}

function wordQuietStep(view: Perspective, deed: Quotation["deed"]): string {
  const type = QUIET_STEPS.find((each) => each === deed?.type);
  return type ? view.t(`log.step.${type}`, { units: listNames(view, deed?.units ?? []) }) : view.t("log.unknownStep");
}

/** Describes an undone or redone step, as far as the viewer saw it at the time. Undefined if they saw nothing. */
function wordStep(view: Perspective, quoted: Quotation | undefined): string | undefined {
  const { t, viewer } = view;
  const deed = quoted?.deed;
  const told = (omit: EventTypes): string[] => (quoted ? linesOf(view, quoted, deed?.unit, [...omit, "won"]) : []);
  // If the step only passed the turn, those events are all there is to quote.
  const isHandover = quoted?.events.every(({ type }) => HANDOVER_EVENTS.includes(type));
  const lines = told(isHandover ? ["roundStarted"] : HANDOVER_EVENTS);
  if (lines.length === 0) return viewer.isGM ? wordQuietStep(view, deed) : undefined;
  if (playsOrders(deed) && lines.length > MAX_QUOTED) return t("log.orderedStep");
  const step = lines.slice(0, MAX_QUOTED).join(" ");
  return lines.length > MAX_QUOTED ? t("log.longStep", { step, count: lines.length - MAX_QUOTED }) : step;
}

function entryLines(view: Perspective, entry: LogEntry, omit: EventTypes): string[] {
  const retraction = entry.events.find(isRetraction);
  if (!retraction) return linesOf(view, entry, entry.command?.unit, omit);
  const step = wordStep(view, entry.quoted);
  const isUndo = retraction.type === "undone";
  const wins = entry.quoted?.events.filter(({ type }) => type === "won") ?? [];
  const verdicts = wins.map(({ side = "" }) =>
    view.t(isUndo ? "log.winUndone" : "event.won", { side: sideName(view.t, side) }),
  );
  return step ? [view.t(isUndo ? "event.undone" : "event.redone", { step }), ...verdicts] : [];
}

/** Null when the viewer is to know nothing of the entry. */
export function logItem(view: Perspective, entry: LogEntry, omit: EventTypes = []): LogItem | null {
  const lines = entryLines(view, entry, omit);
  if (lines.length === 0) return null;
  const { t, viewer } = view;
  const { waived, command } = entry;
  const isSecret = secrecyIn(entry, viewer);
  const showsWaiver = waived && waived.how !== "off" && isDoneOpenly(entry, viewer);
  const reasons = rulesWaived(waived).map((problem) => wordProblem(asOf(view, entry), problem, isSecret));
  const rolls = hazardRolls(entry.events.filter(({ unit }) => !isSecret(unit ?? "")));
  return {
    ...(rolls.length > 0 && { rolls }),
    // The sender's name would say whose hidden unit had acted.
    by: isSecret(command?.unit ?? "") ? t("title") : entry.senderName,
    lines,
    waived: showsWaiver ? t(`log.${waived.how}`, { reason: reasons.join(" ") }) : undefined,
  };
}

interface ToldEvent {
  readonly event: BattleEvent;
  /** Its sentence. A summary needs only a few, so none is worded until it is asked for. */
  readonly word: () => string;
}

/** The entry's events that the viewer may see. */
export function toldEvents(view: Perspective, entry: LogEntry): ToldEvent[] {
  const [then, isSecret] = [asOf(view, entry), secrecyIn(entry, view.viewer)];
  return eventsFor(entry, entry.command?.unit, view.viewer)
    .filter((event) => !isRetraction(event) && !isAboutSecret(event, isSecret))
    .map((event) => ({ event, word: () => wordEvent(then, event, isSecret) ?? "" }));
}

/** Events that the game system's cards and bars already show. An attack is repeated only with a ruling or penalty, or as an extra. */
function toldByTheGame({ hasCard, waived, events, credits = [] }: LogEntry): EventTypes {
  const hasMore = waived ?? events.some(({ extreme, cover, extra }) => extreme ?? cover ?? extra);
  const isOurDamage = credits.some(({ isApplied }) => isApplied);
  return [...(hasCard && !hasMore ? ROLLED_EVENTS : []), ...(isOurDamage ? [] : HEALTH_EVENTS)];
}

/** Sums up many events: the notable ones, and a tally of all. */
export function sumUp({ t }: Perspective, told: readonly ToldEvent[], attacks: readonly Attack[]): string[] {
  const events = told.map(({ event }) => event);
  const tally = wordTally(t, events, attacks);
  return [...told.filter(({ event }) => isNotable(event)).map(({ word }) => word()), ...(tally ? [tally] : [])];
}

/** As `logItem`, but a long ordered step is summarised, with its details folded away. */
export function cardItem(view: Perspective, entry: LogEntry, omit: EventTypes, resultsOnly = false): LogItem | null {
  const steps = resultsOnly && !entry.waived && !entry.events.some(({ extra }) => extra) ? LEAD_UP_EVENTS : [];
  const item = logItem(view, entry, [...omit, ...steps, ...toldByTheGame(entry)]);
  if (!item || !playsOrders(entry.command) || item.lines.length <= MAX_UNFOLDED) return item;
  const told = toldEvents(view, entry);
  const events = told.map(({ event }) => event);
  const attacks = attacksIn(events, (id) => findUnit(view.battle, id)?.side);
  return { ...item, lines: sumUp(view, told, attacks), folded: item.lines };
}

export function chatItem(view: Perspective, entry: LogEntry, resultsOnly = false): LogItem | null {
  const routine = entry.waived ? ROUTINE_EVENTS.filter((type) => type !== "seated") : ROUTINE_EVENTS;
  return cardItem(view, entry, routine, resultsOnly);
}

/** The part of a viewer's `own` item that the public item `open` does not cover. */
export function privatePart(open: LogItem | null, own: LogItem | null): LogItem | null {
  if (!open || !own) return own;
  const lines = own.lines.filter((line) => !open.lines.includes(line));
  const waived = open.waived ? undefined : own.waived;
  const rolls = own.rolls?.filter(({ text }) => !open.rolls?.some((roll) => roll.text === text));
  const told = new Set(open.folded ?? open.lines);
  const folded = own.folded?.filter((line) => !told.has(line));
  const isMore = (folded ?? lines).length > 0 || waived;
  return isMore ? { by: own.by, lines, waived, ...(rolls && { rolls }), ...(folded && { folded }) } : null;
}

export function logRounds(view: Perspective, entries: readonly LogEntry[]): LogRound[] {
  const standing = new Set(standingEntries(entries).map(({ number }) => number));
  const rounds = new Map<number, LogRound>();
  for (const entry of entries) {
    const item = logItem(view, entry, UNLOGGED_EVENTS);
    if (!item) continue;
    const title = entry.round === 0 ? view.t("status.seating") : view.t("status.round", { round: entry.round });
    const round = rounds.get(entry.round) ?? { title, items: [] };
    round.items.push({ ...item, undone: !standing.has(entry.number) });
    rounds.set(entry.round, round);
  }
  return [...rounds.values()];
}

// A unit's turn has one chat card, which grows with each step. Results are listed above the steps.

export interface Card {
  /** Each has the portrait of the affected unit. */
  readonly results: readonly { readonly text: string; readonly image: string | undefined }[];
  readonly steps: readonly string[];
  readonly waived: readonly string[];
  readonly folded: readonly string[];
  readonly hazards: readonly HazardRoll[];
}

export interface Turn {
  readonly unit: Unit;
  readonly round: number;
  /** Differs between any two turns of a fight. */
  readonly key: string;
}

const standsApart = ({ command, events }: LogEntry): boolean =>
  events.some(isRetraction) || playsOrders(command) || (!!command && command.unit === undefined);

/**
 * The turn that an entry belongs to. There is none for an undo, for orders, or if it would name a hidden unit. `first`
 * is the entry that began its step.
 */
export function turnOf(before: Battle, after: Battle, entry: LogEntry, first: LogEntry = entry): Turn | undefined {
  if (standsApart(entry) || standsApart(first)) return undefined;
  const { events, command = first.command } = entry;
  // Events at a change of turn, such as a hazard, belong to the next unit's card.
  const battle = events.some(({ type }) => type === "turnStarted" || type === "phaseStarted") ? after : before;
  const acting = isSeating(battle) ? [] : actingUnits(battle);
  const unit = acting.length === 1 ? acting[0] : acting.find(({ id }) => id === command?.unit);
  if (!unit || unit.hidden || findUnit(after, unit.id)?.hidden) return undefined;
  return { unit, round: battle.round, key: `${turnKey(battle)} ${unit.id}` };
}

export function cardOf(
  view: Perspective,
  entry: LogEntry,
  { lines, waived, folded = [], rolls = [] }: LogItem,
  imageOf: (unit: Unit) => string | undefined,
): Card {
  const isSecret = secrecyIn(entry, view.viewer);
  const results = toldEvents(view, entry).flatMap(({ event, word }) => {
    const line = word();
    const [id = ""] = idsIn(event.target ?? event.units ?? event.unit).filter((each) => !isSecret(each));
    const unit = findUnit(view.battle, id);
    return isResult(event) && lines.includes(line) ? { text: line, image: unit && imageOf(unit) } : [];
  });
  const steps = lines.filter((line) => !results.some(({ text }) => text === line));
  return { results, steps, waived: waived ? [waived] : [], folded, hazards: rolls };
}

export const joinCards = (cards: readonly Card[]): Card => ({
  results: cards.flatMap(({ results }) => results),
  steps: cards.flatMap(({ steps }) => steps),
  waived: cards.flatMap(({ waived }) => waived),
  folded: cards.flatMap(({ folded }) => folded),
  hazards: cards.flatMap(({ hazards }) => hazards),
});
