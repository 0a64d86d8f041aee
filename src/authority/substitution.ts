import { findUnit, isPresent, type Battle } from "../engine/battle";
import type { Command } from "../rules/commands";
import type { HostRow, HostSnapshot, LastSeen } from "./host-view";
import type { Step } from "./step";

/**
 * A unit has its token's id. When its tracker row is pointed at another token, as for a change of shape, the unit takes
 * the new id and is otherwise unchanged. The old snapshot keeps its row, so the change is found again after an undo.
 */
export function followSubstitutions(battle: Battle, lastSeen: LastSeen, rows: readonly HostRow[]): Step {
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
