import { findUnit, idsOf, isPresent, type Battle, type Unit } from "../engine/battle";
import type { Problem } from "../engine/result";
import { MAX_UNITS } from "../engine/schemas";
import { check } from "../rules";
import type { Command } from "../rules/rule-sets";
import { bringBack, followCasualties, followRestoration } from "./follow-casualties";
import { followCarriers, followConditions } from "./follow-conditions";
import { followFlying, followHeight, followObjects, followSubstitutions } from "./follow-tokens";
import { followTracker, isTurnHeld, passOverSkipped, turnOrderCommands } from "./follow-tracker";
import { systemKeepsHp } from "./health";
import { firstSnapshot, recruitOf, type HostRow, type HostSnapshot, type HostView, type LastSeen } from "./host-view";
import type { Ledger } from "./ledger";
import type { Participant } from "./permission";
import { authorOfSyncStep, takeRequest } from "./requests";
import { executeAll } from "./saves";
import { seatThemselves } from "./self-seating";
import { removalOf, snapshotsOf, unitsOf, type Member, type SyncStep } from "./sync-step";

export { isTurnHeld, systemKeepsHp, type SyncStep };

/** Something that the battle cannot follow. `name` is that of a row that cannot join. */
export interface Unfollowed {
  readonly problem: Problem;
  readonly name?: string;
}

/** A host asks for no more steps than this in one go. */
export const MAX_SYNC_STEPS = 20;
/** An area's victims are damaged one by one. HP changes within this many milliseconds count as one effect. */
export const CASUALTY_TIME = 800;

/** An acting unit is removed last. Otherwise the turn could pass to a unit that is about to be removed. */
const removeAll = (units: readonly Unit[]): Command[] =>
  units
    .filter(isPresent)
    .sort((a, b) => Number(a.acting) - Number(b.acting))
    .map(removalOf);
const join = (rows: readonly HostRow[]): Command => ({ type: "join", units: rows.map(recruitOf), returning: true });

function admitArrivals(battle: Battle, lastSeen: LastSeen, host: HostView, unfollowed: Unfollowed[]): SyncStep {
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
function dropDeparted(battle: Battle, lastSeen: LastSeen, { rows }: HostView): SyncStep {
  const remaining = new Set(rows.map(({ id }) => id));
  const departed = battle.units.flatMap((unit) => {
    const last = remaining.has(unit.id) ? undefined : lastSeen(unit.id);
    return last && (last.listed || isPresent(unit)) ? [{ unit, last, now: last }] : [];
  });
  const commands = removeAll(unitsOf(departed));
  return { commands, snapshots: snapshotsOf(departed, () => ({ listed: false })) };
}

/** Taking a row out of the tracker takes its unit out of the fight. Clearing the whole tracker does not. */
function dropUnlisted(members: readonly Member[], { rows }: HostView): SyncStep {
  const unlisted = members.filter(({ now, last }) => last.listed && !now.listed);
  const isCleared = rows.every(({ snapshot }) => !snapshot.listed);
  const commands = isCleared ? [] : removeAll(unitsOf(unlisted));
  return { commands, undoable: true, snapshots: snapshotsOf(unlisted, () => ({ listed: false })) };
}

function followOrderAndNames(battle: Battle, host: HostView): SyncStep {
  const commands = turnOrderCommands(battle, host);
  for (const { id, name, snapshot } of host.rows) {
    const unit = findUnit(battle, id);
    // A unit that is hidden and renamed at once is hidden first, so that the log keeps its new name secret.
    const isGoingIntoHiding = snapshot.hidden && !unit?.hidden;
    if (unit && unit.name !== name && !isGoingIntoHiding) commands.push({ type: "rename", unit: id, name });
  }
  return { commands };
}

/** Hiding either the token or its row hides a unit. Showing the token is enough to reveal it. */
function followHiding(members: readonly Member[]): SyncStep {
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

/** A row that was away, as on another scene, brings its unit back as it was. */
function readmitAbsent(battle: Battle, members: readonly Member[]): SyncStep {
  const back = members
    .filter(({ unit, now, last }) => !isPresent(unit) && !last.listed && now.row !== undefined && now.row === last.row)
    .flatMap((member) => {
      const command = bringBack(battle, member);
      return command ? [{ command, ...member }] : [];
    });
  return {
    commands: back.map(({ command }) => command),
    snapshots: new Map(back.map(({ row, last }) => [row.id, firstSnapshot(row, last)])),
  };
}

function noteRows(members: readonly Member[]): SyncStep {
  const changed = members.filter(({ now, last }) => last.listed && now.row !== last.row);
  return { commands: [], snapshots: snapshotsOf(changed, ({ row }) => ({ row })) };
}

/**
 * What a host's rows and tokens mean for the battle: the next step to save, if any. The host saves it, and asks again.
 * This looks at how things stand and not at what happened, so it also makes good whatever fired no event. The ledger's
 * log says which attack a change of HP belongs to.
 */
export function reconcile(
  battle: Battle,
  lastSeen: LastSeen,
  host: HostView,
  ledger?: Ledger,
): { step?: SyncStep; author?: Participant | undefined; unfollowed: Unfollowed[] } {
  const unfollowed: Unfollowed[] = [];
  const members = host.rows.flatMap((row) => {
    const [unit, last] = [findUnit(battle, row.id), lastSeen(row.id)];
    return unit && last ? [{ unit, row, now: row.snapshot, last }] : [];
  });
  const steps: SyncStep[] = [
    ...(ledger ? [followRestoration(ledger, members)] : []),
    { commands: host.boardCommands },
    { commands: host.corrections ?? [], undoable: true },
    followSubstitutions(battle, lastSeen, host.rows),
    readmitAbsent(battle, members),
    followObjects(battle, lastSeen, host.rows),
    admitArrivals(battle, lastSeen, host, unfollowed),
    dropDeparted(battle, lastSeen, host),
    dropUnlisted(members, host),
    followOrderAndNames(battle, host),
    takeRequest(battle, members, host),
    followHiding(members),
    followCasualties(battle, members, host, ledger),
    followConditions(battle, members, host, ledger),
    followCarriers(battle, members, ledger),
    followFlying(battle, members),
    followHeight(battle, members),
    followTracker(battle, host),
    passOverSkipped(battle, host),
    noteRows(members),
    ...(ledger && host.selfSeating ? [seatThemselves(ledger, host.selfSeating)] : []),
  ];
  for (const step of steps) {
    if (step.commands.length === 0 && !step.snapshots?.size && !step.changes && !step.followsTracker) continue;
    const outcome = executeAll(battle, step.commands);
    if (outcome.ok) return { step, author: step.author ?? authorOfSyncStep(step, lastSeen, host), unfollowed };
    unfollowed.push({ problem: outcome.error });
  }
  return { unfollowed };
}
