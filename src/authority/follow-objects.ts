import { findUnit, isPresent, type Battle } from "../engine/battle";
import type { Command } from "../rules/commands";
import { firstSnapshot, type HostRow, type HostSnapshot, type LastSeen } from "./host-view";
import type { Step } from "./step";

/**
 * An object has a token but no tracker row, and gets its first snapshot here. If the GM gives it a row, it is removed,
 * so that it can join again as a fighter.
 */
export function followObjects(battle: Battle, lastSeen: LastSeen, rows: readonly HostRow[]): Step {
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
