import { findUnit, idsOf, isActive, isPresent, type Battle, type Unit } from "../engine/battle";
import type { Problem } from "../engine/problems";
import { MAX_UNITS } from "../engine/schemas";
import { actingUnits, actsBySides } from "../engine/turns";
import { check, rulesOf } from "../rules";
import type { Command } from "../rules/commands";
import { firstSnapshot, recruitOf, type HostRow, type HostSnapshot, type HostView, type Snapshots } from "./host-view";
import { executeAll } from "./saves";

/** One save's worth of bringing the battle in step with the host. */
export interface Step {
  readonly commands: readonly Command[];
  /** False for what the host would at once repeat if it were undone. */
  readonly undoable?: boolean;
  /** To be stored with it. */
  readonly snapshots?: Snapshots;
  /** Whether it answers the tracker's move, of which the host should then take note. */
  readonly followsTracker?: boolean;
  /** Whether the tracker must go back to the battle's turn. */
  readonly holdsTurn?: boolean;
  /** Why something done by hand is about to be reversed. The host tells the GM. */
  readonly declined?: readonly Problem[];
}

/** Something that the battle cannot follow. `name` is that of a row that cannot join. */
export interface Unfollowed {
  readonly problem: Problem;
  readonly name?: string;
}

/** A host asks for no more steps than this in one go. */
export const MOST_STEPS = 20;

/** The snapshot that the host has stored of a unit. */
type LastSeen = (unitId: string) => HostSnapshot | undefined;

/** A unit, with what the host says of it now and what it said last. */
interface Member {
  readonly unit: Unit;
  readonly row: HostRow;
  readonly now: HostSnapshot;
  readonly last: HostSnapshot;
}

/** Whether the game system keeps HP, and the battle only hears who is down. */
export const systemKeepsHp = (battle: Battle): boolean => rulesOf(battle).commands.has("setDown");

const remove = ({ id }: Unit): Command => ({ type: "remove", unit: id });
const endTurn = ({ id }: Unit): Command => ({ type: "endTurn", unit: id });
const unitsOf = (members: readonly Pick<Member, "unit">[]): Unit[] => members.map(({ unit }) => unit);
const join = (rows: readonly HostRow[]): Command => ({ type: "join", units: rows.map(recruitOf), returning: true });

function snapshotsOf(
  members: readonly Omit<Member, "row">[],
  change: (now: HostSnapshot) => Partial<HostSnapshot>,
): Snapshots {
  return new Map(members.map(({ unit, now, last }) => [unit.id, { ...last, ...change(now) }]));
}

function admitArrivals(battle: Battle, lastSeen: LastSeen, host: HostView, unfollowed: Unfollowed[]): Step {
  const { rows, mostUnits = MAX_UNITS } = host;
  const snapshots = new Map<string, HostSnapshot>();
  const arrivals: HostRow[] = [];
  let count = battle.units.length;
  for (const row of rows.filter(({ snapshot }) => snapshot.listed)) {
    const [unit, last] = [findUnit(battle, row.id), lastSeen(row.id)];
    if (unit && last?.listed) continue;
    if (unit && isPresent(unit)) {
      snapshots.set(row.id, last ? { ...last, listed: true } : firstSnapshot(row));
      continue;
    }
    const verdict = check(battle, join([row]));
    if (!verdict.ok) unfollowed.push({ name: row.name, problem: verdict.error });
    else if (!unit && count >= mostUnits)
      unfollowed.push({ name: row.name, problem: { code: "invalid", cause: "tooManyUnits", limit: mostUnits } });
    else {
      if (!unit) count++;
      arrivals.push(row);
      snapshots.set(row.id, firstSnapshot(row, last));
    }
  }
  return { commands: arrivals.length > 0 ? [join(arrivals)] : [], snapshots };
}

/** A unit that a macro added was never seen on the host, and needs no row. */
function dropDeparted(battle: Battle, lastSeen: LastSeen, { rows }: HostView): Step {
  const remaining = new Set(rows.map(({ id }) => id));
  const departed = battle.units.flatMap((unit) => {
    const last = remaining.has(unit.id) ? undefined : lastSeen(unit.id);
    return last && (last.listed || isPresent(unit)) ? [{ unit, last, now: last }] : [];
  });
  const commands = unitsOf(departed).filter(isPresent).map(remove);
  return { commands, snapshots: snapshotsOf(departed, () => ({ listed: false })) };
}

/** Taking a row out of the tracker takes its unit out of the fight. Clearing the whole tracker does not. */
function dropUnlisted(members: readonly Member[], { rows }: HostView): Step {
  const unlisted = members.filter(({ now, last }) => last.listed && !now.listed);
  const isCleared = rows.every(({ snapshot }) => !snapshot.listed);
  const commands = isCleared ? [] : unitsOf(unlisted).filter(isPresent).map(remove);
  return { commands, undoable: true, snapshots: snapshotsOf(unlisted, () => ({ listed: false })) };
}

function followOrderAndNames(battle: Battle, host: HostView): Step {
  const rows = host.rows.filter(({ id }) => findUnit(battle, id));
  const ids = new Set(rows.map(({ id }) => id));
  const units = battle.units.filter(({ id }) => ids.has(id));
  const isInOrder = rows.every(
    ({ id, initiative }, index) => units[index]?.id === id && units[index].initiative === initiative,
  );
  const order = rows.map(({ id, initiative }) => ({ unit: id, initiative }));
  const commands: Command[] = isInOrder ? [] : [{ type: "setOrder", order }];
  for (const { id, name } of rows)
    if (findUnit(battle, id)?.name !== name) commands.push({ type: "rename", unit: id, name });
  return { commands };
}

/** Hiding either the token or its row hides a unit. Showing the token is enough to reveal it. */
function followHiding(members: readonly Member[]): Step {
  const changed = members.filter(({ now, last }) => now.hidden !== last.hidden || now.tokenHidden !== last.tokenHidden);
  const isHidden = ({ now, last }: Member): boolean => (last.tokenHidden ? now.tokenHidden : now.hidden);
  const commands = [false, true].flatMap((hidden): Command[] => {
    const units = changed.filter((member) => isHidden(member) === hidden && member.unit.hidden !== hidden);
    return units.length > 0 ? [{ type: "setHidden", units: idsOf(unitsOf(units)), hidden }] : [];
  });
  return {
    commands,
    undoable: true,
    snapshots: snapshotsOf(changed, ({ hidden, tokenHidden }) => ({ hidden, tokenHidden })),
  };
}

/**
 * What the host's latest change says of whether a unit is down. A mark set or taken off by hand outweighs HP, and one
 * that the GM has stood up at 0 HP falls again at the next damage.
 */
function isNowDown({ now, last }: Member): boolean | undefined {
  if (now.defeated !== last.defeated) return now.defeated;
  if (now.spent !== last.spent) return now.spent;
  return now.hp !== undefined && last.hp !== undefined && now.hp < last.hp ? true : undefined;
}

/** Puts a unit that has left back as it was, where a newcomer with its token would enter. */
function bringBack(battle: Battle, { unit, row }: Member): Command | undefined {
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

/** Where the battle keeps HP, the defeated leave, and one that is stood up has 1 HP. */
function casualtyCommands(battle: Battle, risen: readonly Unit[], fallen: readonly Unit[]): Command[] {
  if (!systemKeepsHp(battle))
    return [...risen.map(({ id }): Command => ({ type: "correct", unit: id, hp: 1 })), ...fallen.map(remove)];
  const setDown = (units: readonly Unit[], down: boolean): Command[] =>
    units.length > 0 ? [{ type: "setDown", units: idsOf(units), down }] : [];
  return [...setDown(risen, false), ...setDown(fallen, true)];
}

/** All who fell since the last look fall in one command, so that a side slips once. */
function followCasualties(battle: Battle, members: readonly Member[]): Step {
  const changed = members.filter(
    ({ now, last }) => now.defeated !== last.defeated || now.spent !== last.spent || now.hp !== last.hp,
  );
  const risen = unitsOf(changed.filter((member) => isNowDown(member) === false && member.unit.status === "down"));
  const fallen = unitsOf(changed.filter((member) => isNowDown(member) && isActive(member.unit)));
  const recalled = changed
    .filter(({ unit, now, last }) => !isPresent(unit) && last.defeated && !now.defeated)
    .map((member) => ({ unit: member.unit.id, command: bringBack(battle, member) }));
  return {
    commands: [...recalled.flatMap(({ command }) => command ?? []), ...casualtyCommands(battle, risen, fallen)],
    undoable: true,
    snapshots: snapshotsOf(changed, ({ defeated, spent, hp }) => ({ defeated, spent, hp })),
    declined: recalled.flatMap(({ unit, command }) => (command ? [] : [{ code: "unitGone", unit }])),
  };
}

/** The fallen get their turn, for death saves, unless the tracker skips them and somebody is left to take it. */
function skippedUnits(battle: Battle, { rows }: HostView): Set<Unit> {
  const units = rows.filter((row) => row.skippedWhenDown).flatMap(({ id }) => findUnit(battle, id) ?? []);
  return new Set(battle.units.some(isActive) ? units.filter((unit) => !isActive(unit)) : []);
}

function followTracker(battle: Battle, { trackerMove }: HostView, skipped: ReadonlySet<Unit>): Step {
  if (!trackerMove) return { commands: [] };
  const { from, forwards, ahead } = trackerMove;
  if (from !== null && actsBySides(battle)) {
    // Here the battle leads, and "next turn" ends the turn of the unit that the tracker showed.
    const endsTurn = forwards && findUnit(battle, from)?.acting;
    return { commands: endsTurn ? [{ type: "endTurn", unit: from }] : [], undoable: true, followsTracker: true };
  }
  for (const { unit: id, round } of ahead) {
    const unit = findUnit(battle, id);
    if (!unit || !isPresent(unit) || skipped.has(unit)) continue;
    const isThere = unit.acting && battle.round === round;
    const undoable = from !== null && !actingUnits(battle).some((acting) => skipped.has(acting));
    return { commands: isThere ? [] : [{ type: "setTurn", unit: id, round }], undoable, followsTracker: true };
  }
  return { commands: [], followsTracker: true };
}

/** A paid move would lapse with its turn, and its attackers would never be asked. */
export const isTurnHeld = (battle: Battle): boolean => !!rulesOf(battle).pendingMove?.of(battle);

function followOrHoldTracker(battle: Battle, host: HostView, skipped: ReadonlySet<Unit>): Step {
  const step = followTracker(battle, host, skipped);
  const isHeld = step.commands.length > 0 && host.trackerMove?.from !== null && isTurnHeld(battle);
  return isHeld ? { commands: [], followsTracker: true, holdsTurn: true, declined: [{ code: "answerAwaited" }] } : step;
}

/**
 * What a host's rows and tokens mean for the battle: the next step to save, if any. The host saves it, and asks again.
 * This looks at how things stand and not at what happened, so it also makes good whatever fired no event.
 */
export function reconcile(
  battle: Battle,
  lastSeen: LastSeen,
  host: HostView,
): { step?: Step; unfollowed: Unfollowed[] } {
  const unfollowed: Unfollowed[] = [];
  const members = host.rows.flatMap((row) => {
    const [unit, last] = [findUnit(battle, row.id), lastSeen(row.id)];
    return unit && last ? [{ unit, row, now: row.snapshot, last }] : [];
  });
  const skipped = skippedUnits(battle, host);
  const idle = actingUnits(battle).filter((unit) => skipped.has(unit));
  const steps: Step[] = [
    { commands: host.boardCommands },
    { commands: host.corrections ?? [], undoable: true },
    admitArrivals(battle, lastSeen, host, unfollowed),
    dropDeparted(battle, lastSeen, host),
    dropUnlisted(members, host),
    followOrderAndNames(battle, host),
    followHiding(members),
    followCasualties(battle, host.countsCasualties ? members : []),
    followOrHoldTracker(battle, host, skipped),
    { commands: idle.map(endTurn) },
  ];
  for (const step of steps) {
    if (step.commands.length === 0 && !step.snapshots?.size && !step.followsTracker) continue;
    const outcome = executeAll(battle, step.commands);
    if (outcome.ok) return { step, unfollowed };
    unfollowed.push({ problem: outcome.error });
  }
  return { unfollowed };
}
