import { findUnit, idsOf, isPresent, type Battle, type Unit } from "../engine/battle";
import { rulesOf } from "../rules";
import type { Command } from "../rules/rule-sets";
import { firstSnapshot, type HostRow, type HostSnapshot, type LastSeen } from "./host-view";
import { snapshotsOf, unitsOf, type Member, type SyncStep } from "./sync-step";

export const hasFlight = (battle: Battle): boolean => rulesOf(battle).commands.has("setFlight");

/** If the host does not report the fact, as when the GM has turned that option off, nothing changes. */
function follow(battle: Battle, members: readonly Member[], fact: "flies" | "raised"): SyncStep {
  const field = fact === "raised" ? "aloft" : fact;
  // A module for riding raises a rider's token above its mount's.
  const isLifted = ({ carrier, reportedCarrier }: Unit): boolean => fact === "raised" && !!carrier && !!reportedCarrier;
  const changed = members.filter(({ now, last }) => now[fact] !== undefined && now[fact] !== !!last[fact]);
  const commands = [true, false].flatMap((value): Command[] => {
    const units = unitsOf(
      changed.filter(({ unit, now }) => now[fact] === value && !!unit[field] !== value && !isLifted(unit)),
    );
    return units.length > 0 && hasFlight(battle) ? [{ type: "setFlight", units: idsOf(units), [field]: value }] : [];
  });
  return { commands, snapshots: snapshotsOf(changed, (now) => ({ [fact]: now[fact] })) };
}

/** Follows a change in whether a unit can fly, as when a spell starts or ends. */
export const followFlying = (battle: Battle, members: readonly Member[]): SyncStep => follow(battle, members, "flies");

/** Also keeps the snapshot's heights up to date, so that the host can put a token back after an undo. */
export function followHeight(battle: Battle, members: readonly Member[]): SyncStep {
  const step = follow(battle, members, "raised");
  if (step.commands.length > 0) return { ...step, undoable: true };
  const isMoved = ({ now, last }: Member): boolean =>
    now.raised !== undefined &&
    (now.raised !== !!last.raised || JSON.stringify(now.heights) !== JSON.stringify(last.heights));
  const moved = hasFlight(battle) ? members.filter(isMoved) : [];
  return { commands: [], snapshots: snapshotsOf(moved, ({ raised, heights }) => ({ raised, heights })) };
}

/**
 * An object has a token but no tracker row, and gets its first snapshot here. If the GM gives it a row, it is removed,
 * so that it can join again as a fighter.
 */
export function followObjects(battle: Battle, lastSeen: LastSeen, rows: readonly HostRow[]): SyncStep {
  const commands: Command[] = [];
  const snapshots = new Map<string, HostSnapshot>();
  for (const row of rows) {
    const unit = findUnit(battle, row.id);
    if (!unit?.object || !isPresent(unit)) continue;
    const last = lastSeen(row.id);
    if (row.snapshot.listed && !last?.listed) commands.push({ type: "remove", unit: row.id });
    else if (!last) snapshots.set(row.id, { ...firstSnapshot(row), raised: false });
  }
  return { commands, snapshots };
}

/**
 * A unit has its token's id. When its tracker row is pointed at another token, as for a change of shape, the unit takes
 * the new id and is otherwise unchanged. The old snapshot keeps its row, so the change is found again after an undo.
 */
export function followSubstitutions(battle: Battle, lastSeen: LastSeen, rows: readonly HostRow[]): SyncStep {
  const listed = new Set(rows.map(({ id }) => id));
  const rowless = battle.units.filter(({ id }) => !listed.has(id)).map((unit) => ({ unit, last: lastSeen(unit.id) }));
  const commands: Command[] = [];
  const snapshots = new Map<string, HostSnapshot>();
  for (const { id, snapshot } of rows) {
    const formers = rowless.filter(({ last }) => snapshot.row !== undefined && last?.row === snapshot.row);
    const known = formers.length > 0 ? findUnit(battle, id) : undefined;
    const former = formers.find(({ unit }) => isPresent(unit)) ?? (known ? undefined : formers[0]);
    if (!former?.last || (known && isPresent(known))) continue;
    const { unit, last } = former;
    commands.push({ type: "setId", unit: unit.id, id });
    snapshots.set(id, { ...last, listed: isPresent(unit) || last.listed, home: snapshot.home });
    snapshots.set(unit.id, { ...last, listed: false });
  }
  return { commands, snapshots, leavesTracker: true };
}
