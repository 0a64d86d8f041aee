import * as v from "valibot";
import { flightOf } from "../engine/flight";
import type { Row } from "../engine/turn-orders";
import type { Condition } from "../engine/vocabulary";
import type { Command } from "../rules/rule-sets";
import type { Credit } from "./log";
import type { UnitFacts } from "./order-routines";
import type { Participant } from "./permission";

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

/** A newcomer is recorded as standing, so that if it is already defeated, the next pass sees that as a change. */
export function firstSnapshot({ snapshot }: HostRow, earlier?: HostSnapshot): HostSnapshot {
  return { ...snapshot, home: (earlier ?? snapshot).home, defeated: false, spent: false };
}

/** How one pass of the reconciler treats changes of HP. */
export type Counting = Pick<HostView, "countsCasualties" | "credits">;
