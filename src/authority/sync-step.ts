import type { Battle, Unit } from "../engine/battle";
import type { BattleEvent } from "../engine/events";
import type { Problem } from "../engine/result";
import type { Command } from "../rules/rule-sets";
import type { HealthChange } from "./health";
import type { HostRow, HostSnapshot, HostView, Snapshots } from "./host-view";
import type { Ledger } from "./ledger";
import type { Credit } from "./log";
import type { Participant } from "./permission";
import type { Changes } from "./records";

/** A player's edit, as the command that it stands for. */
export interface EditRequest {
  readonly unit: string;
  readonly author: Participant;
  readonly command: Command;
}

/** One save that brings the battle up to date with the host. */
export interface SyncStep {
  readonly commands: readonly Command[];
  /** False for a change that the host would repeat as soon as it was undone. */
  readonly undoable?: boolean;
  /** What has happened on the host. It is logged ahead of the commands' events. */
  readonly events?: readonly BattleEvent[];
  /** The changes of HP that an undo is to take back. */
  readonly health?: readonly HealthChange[];
  readonly credits?: readonly Credit[];
  /** The log entry that it continues. If it is undoable, that entry began the latest undo step. */
  readonly partOf?: number | undefined;
  /** Other records to write in the same save. */
  readonly changes?: Changes;
  readonly snapshots?: Snapshots;
  /** Whether it handles a move of the tracker. The host then records the tracker's new position as seen. */
  readonly followsTracker?: boolean;
  /** Whether the tracker must go back to the battle's turn. */
  readonly holdsTurn?: boolean;
  /** Whether the tracker must stay as it is, though another id may come to hold the turn. */
  readonly leavesTracker?: boolean;
  /** Why something done by hand is about to be reversed. The host tells the GM. */
  readonly declined?: readonly Problem[];
  /** Who made the edit, if that is known. */
  readonly author?: Participant | undefined;
  /** For the host to judge once the step is saved, as it would a click. */
  readonly request?: EditRequest;
}

/** Whether it gets a log entry. One that does not only stores its snapshots and changes. */
export const isLogged = ({ commands, events = [] }: SyncStep): boolean => commands.length + events.length > 0;

/** A unit, with what the host says of it now and what it said last. */
export interface Member {
  readonly unit: Unit;
  readonly row: HostRow;
  readonly now: HostSnapshot;
  readonly last: HostSnapshot;
}

/** The battle beside what the host says of it. The ledger's log says which attack a change of HP belongs to. */
export interface Comparison {
  readonly ledger: Ledger;
  readonly battle: Battle;
  readonly host: HostView;
  readonly members: readonly Member[];
}

export const unitsOf = (members: readonly Pick<Member, "unit">[]): Unit[] => members.map(({ unit }) => unit);

export const removalOf = ({ id }: Unit): Command => ({ type: "remove", unit: id });

export function snapshotsOf(
  members: readonly Omit<Member, "row">[],
  change: (now: HostSnapshot) => Partial<HostSnapshot>,
): Snapshots {
  return new Map(members.map(({ unit, now, last }) => [unit.id, { ...last, ...change(now) }]));
}
