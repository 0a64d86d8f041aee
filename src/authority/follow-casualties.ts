import { areHostile, findUnit, idsOf, isActive, isPresent, type Battle, type Unit } from "../engine/battle";
import type { BattleEvent } from "../engine/vocabulary";
import { check, rulesOf, type Command } from "../rules";
import { gainOf, isSameHealth, restorationChanges, restorationIn, systemKeepsHp, type HealthChange } from "./health";
import { latestStep } from "./history";
import {
  recruitOf,
  removalOf,
  snapshotsOf,
  unitsOf,
  type Comparison,
  type HostSnapshot,
  type Member,
  type SyncStep,
} from "./host-view";
import type { Ledger } from "./ledger";
import { playsOrders, standingEntriesBackwards, stepOf, type Credit, type LogEntry } from "./log";

// Which attack a change of HP is the result of. The game system applies damage when it pleases and names no attacker,
// so this is read from the log.

/** The cause of a unit's loss or gain of HP. A hazard has no attacker, and so no credit. */
export interface Source {
  /** The first log entry of its undo step. */
  readonly step: number;
  readonly credit?: Credit | undefined;
}

/** An attack is looked for in the turn under way and the one before it. */
const TURNS_SEARCHED = 2;
const MAX_ENTRIES_SEARCHED = 500;

/** Turns that orders play, and those of the fallen, pass before a GM could apply any damage. They do not count. */
function beginsTurn(battle: Battle, { command, events }: LogEntry): boolean {
  if (playsOrders(command)) return false;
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

/** Credits for damage that the host has just applied count however old the attack is, and join the latest undo step. */
function sourceFinder({ ledger, host }: Comparison): (unit: Unit, isGain: boolean) => Source | undefined {
  let entries: LogEntry[] | undefined;
  return (unit, isGain) => {
    const credit = host.credits?.find((each) => each.unit === unit.id);
    if (credit) return { step: latestStep(ledger) ?? credit.entry, credit: { ...credit, isApplied: true } };
    if (host.isDeserted && !host.credits) return undefined;
    entries ??= recentEntries(ledger);
    return latestSource(ledger, entries, unit, isGain);
  };
}

// What HP and the marks of defeat mean for the battle.

interface Casualty extends Member {
  readonly change: HealthChange | undefined;
  readonly source: Source | undefined;
}

const healthIn = ({ spent, hp, temp }: HostSnapshot): Partial<HostSnapshot> => ({ spent, hp, temp });

/**
 * Whether the host's latest change puts a unit down (true), stands it up (false) or does neither. A defeated mark
 * changed by hand takes priority over HP. A unit that the GM stood up at 0 HP falls again at the next damage.
 */
function isNowDown({ now, last }: Member): boolean | undefined {
  if (now.defeated !== last.defeated) return now.defeated;
  if (now.spent !== last.spent) return now.spent;
  return now.spent && now.hp !== undefined && last.hp !== undefined && now.hp < last.hp ? true : undefined;
}

/** The command that returns a gone unit to the fight, at the place where a newcomer with its token would enter. */
export function bringBack(battle: Battle, { unit, row }: Member): Command | undefined {
  if (!row.snapshot.listed) return undefined;
  const recruit = { ...recruitOf(row), side: unit.side };
  const enlisted = rulesOf(battle).enlist(battle, [recruit]);
  if (!enlisted.ok) return undefined;
  const at = enlisted.units[0]?.at ?? null;
  const command: Command =
    at === null
      ? { type: "join", units: [recruit], returning: true }
      : { type: "place", unit: unit.id, at, override: true };
  return check(battle, command).ok ? command : undefined;
}

/** Under rules that keep HP themselves, a defeated unit is removed, and a unit that is stood up gets 1 HP. */
export function casualtyCommands(battle: Battle, risen: readonly Unit[], fallen: readonly Unit[]): Command[] {
  if (!systemKeepsHp(battle))
    return [...risen.map(({ id }): Command => ({ type: "correct", unit: id, hp: 1 })), ...fallen.map(removalOf)];
  const setDown = (units: readonly Unit[], down: boolean): Command[] =>
    units.length > 0 ? [{ type: "setDown", units: idsOf(units), down }] : [];
  return [...setDown(risen, false), ...setDown(fallen, true)];
}

function healthChangeOf({ unit, now, last }: Member): HealthChange | undefined {
  if (now.hp === undefined || last.hp === undefined || isSameHealth(now, last) || !isPresent(unit)) return undefined;
  return { unit: unit.id, from: { hp: last.hp, temp: last.temp }, to: { hp: now.hp, temp: now.temp } };
}

function healthEvent(change: HealthChange): BattleEvent[] {
  const gain = gainOf(change);
  return gain === 0 ? [] : [{ type: gain < 0 ? "hpLost" : "hpGained", unit: change.unit, amount: Math.abs(gain) }];
}

const rises = (member: Member): boolean => isNowDown(member) === false && member.unit.status === "down";
const falls = (member: Member): boolean => !!isNowDown(member) && isActive(member.unit);
const isRecalled = ({ unit, now, last }: Member): boolean => !isPresent(unit) && last.defeated && !now.defeated;

/** All who fall together fall in one command, so that a side slips once. */
function casualtyStep(battle: Battle, casualties: readonly Casualty[]): SyncStep {
  const recalled = casualties
    .filter(isRecalled)
    .map((member) => ({ unit: member.unit.id, command: bringBack(battle, member) }));
  const [risen, fallen] = [unitsOf(casualties.filter(rises)), unitsOf(casualties.filter(falls))];
  const health = casualties.flatMap(({ change }) => change ?? []);
  return {
    events: health.flatMap(healthEvent),
    commands: [...recalled.flatMap(({ command }) => command ?? []), ...casualtyCommands(battle, risen, fallen)],
    health,
    credits: casualties.flatMap(({ source }) => source?.credit ?? []),
    snapshots: snapshotsOf(casualties, (now) => ({ defeated: now.defeated, ...healthIn(now) })),
    declined: recalled.flatMap(({ unit, command }) => (command ? [] : [{ code: "unitGone", unit }])),
  };
}

/** Damage to one linked token hurts all tokens of that actor, in one step. Only the attacked unit gets a credit. */
function withLinkedSources(casualties: readonly Casualty[]): Casualty[] {
  const steps = new Map(
    casualties.flatMap(({ row, source }) => (row.actor && source ? [[row.actor, source.step]] : [])),
  );
  return casualties.map((each) => {
    const step = steps.get(each.row.actor ?? "");
    return each.source || step === undefined ? each : { ...each, source: { step } };
  });
}

/**
 * Results of the latest undo step become part of it. Results of earlier attacks, and any other fall, get an undo step
 * of their own. Any other change of HP, such as an edit of a sheet, is logged but cannot be undone.
 */
export function followCasualties(comparison: Comparison): SyncStep {
  const { ledger, battle, host, members } = comparison;
  const findSource = sourceFinder(comparison);
  const changed = (host.countsCasualties ? members : []).flatMap((member): Casualty[] => {
    const { unit, now, last } = member;
    const hasNewHp = now.hp !== undefined && !isSameHealth(now, last);
    if (now.defeated === last.defeated && now.spent === last.spent && !hasNewHp) return [];
    const change = healthChangeOf(member);
    const isResult = systemKeepsHp(battle) && (change || falls(member));
    return [{ ...member, change, source: isResult ? findSource(unit, !!change && gainOf(change) > 0) : undefined }];
  });
  const casualties = withLinkedSources(changed);
  const latest = casualties.length > 0 ? latestStep(ledger) : undefined;
  const joining = casualties.filter(({ source }) => source && source.step === latest);
  if (joining.length > 0) return { ...casualtyStep(battle, joining), undoable: true, partOf: latest };
  const undoable = casualties.filter((each) => each.source || falls(each) || rises(each) || isRecalled(each));
  return undoable.length > 0 ? { ...casualtyStep(battle, undoable), undoable: true } : casualtyStep(battle, casualties);
}

/** After an undo or a redo, once the host has restored what HP it could. Where it could not, status follows the real HP. */
export function followRestoration({ ledger, battle, members }: Comparison): SyncStep {
  const { entry, changes, doubtful } = restorationIn(ledger.records);
  if (entry === undefined) return { commands: [] };
  const wanted = new Map(changes.map(({ unit, to }) => [unit, to]));
  const isRestored = ({ unit, now }: Member): boolean => isSameHealth(now, wanted.get(unit.id) ?? {});
  const restored = members.filter((member) => wanted.has(member.unit.id) && isRestored(member));
  const others = members.filter((member) =>
    wanted.has(member.unit.id) ? !isRestored(member) : doubtful.includes(member.unit.id),
  );
  const fallen = unitsOf(others.filter(({ unit, now }) => now.spent && isActive(unit)));
  const risen = unitsOf(others.filter(({ unit, now }) => !now.spent && !now.defeated && unit.status === "down"));
  const misfits = idsOf([...fallen, ...risen]);
  const kept = idsOf(unitsOf(others)).filter((id) => wanted.has(id) || misfits.includes(id));
  return {
    events: kept.length > 0 ? [{ type: "hpKept", units: kept }] : [],
    commands: casualtyCommands(battle, risen, fallen),
    partOf: entry,
    snapshots: snapshotsOf(restored, healthIn),
    changes: restorationChanges({ changes: [], doubtful: misfits }),
  };
}
