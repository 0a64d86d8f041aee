import type { Unit } from "../engine/battle";
import type { Command } from "../rules/commands";
import type { HostRow, HostSnapshot, Snapshots } from "./host-view";

/** A unit, with what the host says of it now and what it said last. */
export interface Member {
  readonly unit: Unit;
  readonly row: HostRow;
  readonly now: HostSnapshot;
  readonly last: HostSnapshot;
}

export const unitsOf = (members: readonly Pick<Member, "unit">[]): Unit[] => members.map(({ unit }) => unit);

export const removalOf = ({ id }: Unit): Command => ({ type: "remove", unit: id });

export function snapshotsOf(
  members: readonly Omit<Member, "row">[],
  change: (now: HostSnapshot) => Partial<HostSnapshot>,
): Snapshots {
  return new Map(members.map(({ unit, now, last }) => [unit.id, { ...last, ...change(now) }]));
}
