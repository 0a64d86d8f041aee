import { areHostile, findUnit, type Battle, type Unit } from "../engine/battle";
import type { BattleEvent } from "../engine/events";
import { latestStep } from "./history";
import type { Ledger } from "./ledger";
import { isOrders, standingEntriesBackwards, stepOf, type Credit, type LogEntry } from "./log";

// Which attack a change of HP is the result of. The game system applies damage when it pleases and names no attacker,
// so this is read from the log.

/** The cause of a unit's loss or gain of HP. A hazard has no attacker, and so no credit. */
export interface Source {
  /** The first log entry of its undo step. */
  readonly step: number;
  readonly credit?: Credit | undefined;
}

export type SourceFinder = (unit: Unit, isGain: boolean) => Source | undefined;

/** An attack is looked for in the turn under way and the one before it. */
const TURNS_SEARCHED = 2;
const MAX_ENTRIES_SEARCHED = 500;

/** Turns that orders play, and those of the fallen, pass before a GM could apply any damage. They do not count. */
function beginsTurn(battle: Battle, { command, events }: LogEntry): boolean {
  if (isOrders(command)) return false;
  const ended = events.filter(({ type }) => type === "turnEnded");
  const isPassedOver = ended.length > 0 && ended.every(({ unit = "" }) => findUnit(battle, unit)?.status === "down");
  return !isPassedOver && events.some(({ type }) => type === "turnStarted" || type === "phaseStarted");
}

function recentEntries(ledger: Ledger): LogEntry[] {
  const entries: LogEntry[] = [];
  let turns = 0;
  for (const entry of standingEntriesBackwards(ledger, MAX_ENTRIES_SEARCHED)) {
    entries.push(entry);
    if (beginsTurn(ledger.battle, entry) && ++turns === TURNS_SEARCHED) break;
  }
  return entries;
}

/** A roll from a sheet may name no target. It is then taken to be at any enemy who is hurt, or any friend who is healed. */
function isAimedAt(event: BattleEvent, entry: LogEntry, attacker: Unit, unit: Unit, isGain: boolean): boolean {
  if (event.type === "partingAttack") return event.target === unit.id;
  if (event.type !== "attacked" || event.outcome === "miss") return false;
  // A reaction such as raising a shield comes between an attack and its damage, and must not be taken for the cause.
  if (event.kind === "self") return attacker.id === unit.id && (isGain || !event.reaction);
  if (event.targets.length === 0) return areHostile(attacker, unit) !== isGain;
  const isInArea = entry.events.some(({ type, units }) => type === "hiddenInArea" && units.includes(unit.id));
  return isInArea || event.targets.includes(unit.id);
}

function latestSource(ledger: Ledger, entries: readonly LogEntry[], unit: Unit, isGain: boolean): Source | undefined {
  const latest = isGain ? latestStep(ledger) : undefined;
  for (const entry of entries) {
    for (const event of [...entry.events].reverse()) {
      if (event.type === "hazard" && event.unit === unit.id && !isGain) return { step: stepOf(entry) };
      const attacker = findUnit(ledger.battle, event.unit ?? "");
      if (!attacker || !isAimedAt(event, entry, attacker, unit, isGain)) continue;
      // HP that an enemy regains in the same step corrects the damage. In a later step it has nothing to do with the
      // attack.
      if (isGain && areHostile(attacker, unit) && stepOf(entry) !== latest) continue;
      return { step: stepOf(entry), credit: { unit: unit.id, by: attacker.id, entry: entry.number } };
    }
  }
  return undefined;
}

/**
 * `known` are the credits for damage that the host has just applied itself. They count however old the attack is, and
 * join the latest undo step.
 */
export function sourceFinder(ledger: Ledger, known: readonly Credit[] = []): SourceFinder {
  let entries: LogEntry[] | undefined;
  return (unit, isGain) => {
    const credit = known.find((each) => each.unit === unit.id);
    if (credit) return { step: latestStep(ledger) ?? credit.entry, credit: { ...credit, isApplied: true } };
    entries ??= recentEntries(ledger);
    return latestSource(ledger, entries, unit, isGain);
  };
}
