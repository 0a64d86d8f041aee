import * as v from "valibot";
import { isActive, type Battle, type Unit } from "../engine/battle";
import { flightOf } from "../engine/flight";
import type { Problem } from "../engine/result";
import type { Row } from "../engine/turn-orders";
import type { BattleEvent, Condition } from "../engine/vocabulary";
import type { Command } from "../rules";
import { systemKeepsHp, type HealthChange } from "./health";
import type { Ledger } from "./ledger";
import type { Credit } from "./log";
import type { UnitFacts } from "./order-routines";
import type { Participant } from "./permission";
import type { Changes } from "./records";

// What a host reports of its tracker and tokens, as plain data.

/** Where a token stands, on a host with elevations and levels. */
export const homeSchema = v.object({
  x: v.number(),
  y: v.number(),
  elevation: v.optional(v.number()),
  level: v.optional(v.string()),
});

const heightsSchema = v.object({
  /** The height that the token stands at when it is not raised. */
  floor: v.number(),
  /** The token's past heights, each after the number of the undo step at which it began. */
  trail: v.array(v.tuple([v.number(), v.number()])),
});

/**
 * What a host reports about one unit. The battle follows a fact only when it changes. Otherwise a token at 0 HP would
 * put its unit down again as soon as the GM had undone its fall.
 */
export const snapshotSchema = v.object({
  /** Where the token stands. In a stored snapshot, where it stood before the fight. */
  home: homeSchema,
  /** Whether it has a row in the tracker. */
  listed: v.boolean(),
  /** The id of that row, on a host whose rows can be pointed at another token. */
  row: v.optional(v.string()),
  /** On the map or in the tracker. */
  hidden: v.boolean(),
  tokenHidden: v.boolean(),
  /** Marked by hand, as with the tracker's skull. */
  defeated: v.boolean(),
  /** Out of the fight by the game system's count, as at 0 HP. */
  spent: v.boolean(),
  /** The HP that it has left, where the game system keeps HP, and its temporary HP. */
  hp: v.optional(v.number()),
  temp: v.optional(v.number()),
  /** Whether the game system says that it can fly. */
  flies: v.optional(v.boolean()),
  /** Whether its token is shown to be in the air. */
  raised: v.optional(v.boolean()),
  heights: v.optional(heightsSchema),
});

export type Home = v.InferOutput<typeof homeSchema>;
export type Heights = v.InferOutput<typeof heightsSchema>;
export type HostSnapshot = Readonly<v.InferOutput<typeof snapshotSchema>>;

/** What a user can edit of a unit, in the tracker or on its token. */
export const FACTS = [
  "listed",
  "initiative",
  "hidden",
  "defeated",
  "health",
  "raised",
  "conditions",
  "carrier",
] as const;
export type Fact = (typeof FACTS)[number];

export type Snapshots = ReadonlyMap<string, HostSnapshot>;

export interface HostRow {
  readonly id: string;
  readonly name: string;
  readonly initiative: number | null;
  readonly snapshot: HostSnapshot;
  readonly isAlly: boolean;
  /** The id of the actor that holds its HP. Linked tokens share one. */
  readonly actor?: string | undefined;
  /** Whether the tracker passes over it while it is down. */
  readonly skippedWhenDown?: boolean;
  /** All of its statuses. Left out, the host says nothing about them. */
  readonly conditions?: readonly Condition[] | undefined;
  /** The unit that it rides, if any. */
  readonly carrier?: string | null | undefined;
  /** More fields for its unit. Only a row that may be about to join needs them. */
  readonly recruit?: object | undefined;
}

export interface TrackerStop {
  readonly unit: string;
  readonly round: number;
  /** Which of the unit's rows it is, counted from 0. */
  readonly nth?: number;
}

/** Someone has moved the tracker. */
export interface TrackerMove {
  /** The unit that it showed before. Null if the battle has not seen it yet. */
  readonly from: string | null;
  readonly forwards: boolean;
  /** The row that the tracker shows now, followed by the rows that come next. */
  readonly ahead: readonly TrackerStop[];
  /** The round, if it shows nobody's turn. */
  readonly nobodyIn?: number | undefined;
  /** Who moved it, if the host knows. */
  readonly by?: Participant | undefined;
}

/** All that the reconciler knows of a host. */
export interface HostView {
  /** In turn order. A unit with no row has gone for good. */
  readonly rows: readonly HostRow[];
  /** Every row in turn order, where a unit may have several. */
  readonly turns?: readonly Row[];
  readonly trackerMove?: TrackerMove | undefined;
  /** Commands that update the board from the scene, as after a change of layout. */
  readonly boardCommands: readonly Command[];
  /** Corrections that the GM has made by hand, such as to a token's bar. */
  readonly corrections?: readonly Command[] | undefined;
  /** False while an area's victims are still being damaged one by one. */
  readonly countsCasualties: boolean;
  /** True for an abandoned fight that was never ended. Changes of HP are then not credited to its attacks. */
  readonly isDeserted?: boolean;
  /** For damage that the host has just applied itself. */
  readonly credits?: readonly Credit[] | undefined;
  readonly mostUnits?: number;
  /** Given where units seat themselves. */
  readonly selfSeating?: UnitFacts | undefined;
  /** The snapshot that the host has stored of a unit. */
  lastSeen(unitId: string): HostSnapshot | undefined;
  /** Who last edited a fact. An edit with no known author is treated as the GM's, but logged without a name. */
  authorOf?(unitId: string, fact: Fact): Participant | undefined;
}

/** The fields of a new unit. The side is a guess that the GM can change. A unit that enters aloft can fly. */
export function recruitOf({ id, name, initiative, snapshot, isAlly, recruit }: HostRow): object {
  const { hidden, flies, raised } = snapshot;
  const flight = flightOf({ flies: flies || raised, aloft: raised });
  return { id, name, initiative, side: isAlly ? "allies" : "enemies", hidden, ...flight, ...recruit };
}

/**
 * Whether the host should show the unit as defeated. An empty HP bar already shows that it is down, and one that fled
 * must not look dead.
 */
export function needsDefeatMark(battle: Battle, unit: Unit, last: HostSnapshot): boolean {
  if (isActive(unit)) return false;
  const hasFallen = unit.status === "down" || !systemKeepsHp(battle);
  return last.defeated || (hasFallen && !last.spent);
}

/** A newcomer is recorded as standing, so that if it is already defeated, the next pass sees that as a change. */
export function firstSnapshot({ snapshot }: HostRow, earlier?: HostSnapshot): HostSnapshot {
  return { ...snapshot, home: (earlier ?? snapshot).home, defeated: false, spent: false };
}

/** How one pass of the reconciler treats changes of HP. */
export type Counting = Pick<HostView, "countsCasualties" | "credits">;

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
