import * as v from "valibot";
import { discardOtherSteps, latestStep } from "../authority/history";
import { openLedger, type Ledger } from "../authority/ledger";
import { discardLogBefore, entrySchema, readLog, type LogEntry } from "../authority/log";
import { fromJson, hasRecord, readOr, textAt, type Changes } from "../authority/records";
import type { BattleEvent } from "../engine/vocabulary";
import { isCounted, isNotable } from "../presentation/highlights";
import { changesRoster } from "../presentation/report/replay";
import { recordsOn, storedLength, write } from "./store";

// Roll20 keeps only a short log, so what the report needs of each entry is stored separately, as a milestone.
// They are one JSON list, in which each string is replaced by `#` and its index in the record `milestoneWords`.

const MAX_OLD_MILESTONES = 1000;
const STRING_OR_INDEX = /"(?:[^"\\]|\\.)*"|#(\d+)/g;
const BLANK = { id: "", by: "", senderName: "" };

const wordsIn = ({ records }: Ledger): string[] => readOr(v.array(v.string()), records, "milestoneWords", []);

/** `earlier` is a list that was packed with `words`. It is not read, since it may be long. */
function packed(milestones: readonly object[], earlier: string = "", words: readonly string[] = []): Changes {
  const indexes = new Map(words.map((word, index) => [word, index]));
  const added = JSON.stringify(milestones).replace(STRING_OR_INDEX, (word) => {
    if (!indexes.has(word)) indexes.set(word, indexes.size);
    return `#${indexes.get(word)}`;
  });
  const items = [earlier, added].map((list) => list.slice(1, -1)).filter(Boolean);
  return { milestones: `[${items.join()}]`, milestoneWords: JSON.stringify([...indexes.keys()]) };
}

function milestonesIn(ledger: Ledger): LogEntry[] {
  const words = wordsIn(ledger);
  const unpack = (word: string, index?: string): string => (index ? (words[Number(index)] ?? "") : word);
  const stored = fromJson(textAt(ledger.records, "milestones").replace(STRING_OR_INDEX, unpack));
  return v.parse(v.fallback(v.array(entrySchema), []), stored);
}

const isRetraction = ({ entry }: BattleEvent): boolean => entry !== undefined;
const isForClosing = (event: BattleEvent): boolean =>
  isRetraction(event) || changesRoster(event) || event.type === "fightStarted" || event.score !== undefined;

/** The first round whose attacks and moves are all kept. A fight that an earlier release began has only its log. */
function countedFrom(ledger: Ledger): number {
  if (hasRecord(ledger.records, "countedFrom")) return readOr(v.number(), ledger.records, "countedFrom", 0);
  const [first] = readLog(ledger);
  return first?.number ? first.round : 0;
}

export function milestoneChanges(ledger: Ledger, entry: LogEntry): Changes {
  const isNeeded = (event: BattleEvent): boolean => isForClosing(event) || isNotable(event) || isCounted(event);
  const { number, partOf, round, hidden, hiddenSides, formerly, credits, excerpt, command } = entry;
  const counted = { countedFrom: String(countedFrom(ledger)) };
  if (!entry.events.some(isNeeded) && !formerly) return counted;
  const events = entry.events.filter((event) => isNeeded(event) || event.type === "roundStarted");
  const milestone = { ...BLANK, number, partOf, round, events, hidden, hiddenSides, formerly, credits, excerpt };
  const deed = command && { type: command.type, unit: command.unit };
  const earlier = textAt(ledger.records, "milestones");
  return { ...counted, ...packed([{ ...milestone, command: deed }], earlier, wordsIn(ledger)) };
}

/** Ever shorter records, each without the attacks and moves of one more round. Who fell, and the scores, stay. */
function* thinnedMilestones(ledger: Ledger): Generator<Changes> {
  const all = milestonesIn(ledger);
  for (let from = Math.max(1, countedFrom(ledger)) + 1; from <= ledger.battle.round + 1; from++) {
    const old = all
      .filter(({ round }) => round < from)
      .map((entry) => ({ ...entry, events: entry.events.filter(isForClosing) }))
      .filter(({ events, formerly }) => events.length > 0 || formerly);
    const kept = [...old.slice(-MAX_OLD_MILESTONES), ...all.filter(({ round }) => round >= from)];
    yield { ...packed(kept.sort((a, b) => a.number - b.number)), countedFrom: String(from) };
  }
}

/** The whole fight's log, as far as a report needs it. Its first entry says from which round the figures count. */
export function logForReport(ledger: Ledger): LogEntry[] {
  const [latest, from] = [readLog(ledger), countedFrom(ledger)];
  // No milestone is kept for the mere start of a round, so each opens its own.
  const earlier = milestonesIn(ledger)
    .filter(({ number }) => number < (latest[0]?.number ?? Infinity))
    .map(({ events, ...entry }): LogEntry => {
      const opens = entry.round > 0 && !events.some(isRetraction);
      return { ...entry, events: opens ? [{ type: "roundStarted", round: entry.round }, ...events] : events };
    });
  return [{ ...BLANK, number: Math.sign(from), round: from, events: [], hidden: [] }, ...earlier, ...latest];
}

/** In characters of JSON. Roll20 saves all of `state` at once and often, and other scripts share it. */
const MAX_STATE_LENGTH = 750_000;
/** For what is written after a step, such as the ids of drawings. */
const HEADROOM = 50_000;

/** What a fight can do without, the least missed first. The battle itself and the GM's preparations always stay. */
function* savings(ledger: Ledger): Generator<Changes> {
  const { head } = ledger;
  const { oldest, next } = head.steps;
  const keeping = (first: number, end: number = head.steps.end): Changes => {
    const steps = { oldest: first, next, end };
    const entry = first < next && latestStep({ ...ledger, head: { ...head, steps: { ...steps, next: first + 1 } } });
    return {
      ...discardOtherSteps(ledger, steps),
      ...discardLogBefore(ledger, entry === false ? head.logged - 1 : (entry ?? 0)),
      head: JSON.stringify({ ...head, steps }),
    };
  };
  for (let first = oldest; first < next; first++) yield keeping(first);
  yield discardLogBefore(ledger, head.logged - 1);
  yield* thinnedMilestones(ledger);
  yield keeping(next, next);
}

export function keepWithinLimit(): void {
  const fits = (): boolean => storedLength() <= MAX_STATE_LENGTH - HEADROOM;
  const opened = !fits() && openLedger(recordsOn("battle"));
  for (const changes of opened && opened.ok ? savings(opened.ledger) : []) {
    write("battle", changes);
    if (fits()) return;
  }
}
