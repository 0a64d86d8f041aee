import type { LogEntry } from "../../authority/log";
import { eventsWith } from "../../authority/messages";
import { findUnitByAnyId, type Unit } from "../../engine/battle";
import { idsIn, type BattleEvent } from "../../engine/vocabulary";
import { FALLS } from "../highlights";
import type { Perspective } from "../perspective";

// Replays a fight's log, and records each unit's state whenever the viewer could see it. The final battle supplies only
// what the log never changed, such as the side of a unit that never switched.

type State = Pick<Unit, "name" | "side" | "status">;

const STATUS_AFTER = new Map<string, Unit["status"]>([
  ...eventsWith("nowActive").map((type) => [type, "active"] as const),
  ...eventsWith("nowDown").map((type) => [type, "down"] as const),
  ...eventsWith("nowGone").map((type) => [type, "gone"] as const),
]);

/** Whether the event can change a unit's status or visibility. */
export const changesRoster = ({ type }: BattleEvent): boolean =>
  STATUS_AFTER.has(type) || [...FALLS, "placed", "corrected", "concealed", "revealed"].includes(type);

export interface Fighter {
  /** The unit at the end of the fight. */
  readonly unit: Unit;
  status: Unit["status"];
  hidden: boolean;
  /** Its names and sides before each change that the replay has not reached. The first is the current one. */
  readonly former: Pick<Unit, "name" | "side">[];
  /** Its state when the viewer last saw it. Absent if it left during seating or was never visible. */
  seen?: State;
  /** Whether everybody has seen it. */
  wasShown?: boolean;
  /** Whether the viewer saw it fall. */
  hasFallen?: boolean;
}

export const sideOf = ({ former, unit }: Fighter): string => (former[0] ?? unit).side;

function statusAfter({ type, hp = 0 }: BattleEvent, status: Unit["status"]): Unit["status"] {
  if (type === "placed") return status === "gone" ? "active" : status;
  if (type === "corrected") return status === "down" && hp > 0 ? "active" : status;
  return type === "withdrew" && status !== "active" ? status : (STATUS_AFTER.get(type) ?? status);
}

/** Only these events have a reliable round. An undo, and entries before its redo, carry the round of another time. */
const movesTurn = ({ type }: BattleEvent): boolean =>
  ["fightStarted", "roundStarted", "phaseStarted", "turnStarted", "turnEnded", "turnCleared"].includes(type);

/** An entry may run from one round into the next. */
function splitByRound({ formerly, ...entry }: LogEntry): LogEntry[] {
  const parts: LogEntry[] = [{ ...entry, formerly, events: [] }];
  for (const event of entry.events) {
    if (event.type === "roundStarted" || event.type === "fightStarted")
      parts.push({ ...entry, round: event.round ?? 1, events: [] });
    parts[parts.length - 1]?.events.push(event);
  }
  return parts;
}

export class Replay {
  private readonly byUnit = new Map<Unit | undefined, Fighter>();
  readonly fighters: Fighter[];
  /** By round, the side of each visible unit still standing at its end. Rounds that the log skips are undefined. */
  readonly standing: (string[] | undefined)[] = [];

  /** Rewinds the units to the start of the fight. `entries` must exclude undone steps. */
  constructor(
    private readonly view: Perspective,
    private readonly entries: readonly LogEntry[],
  ) {
    for (const unit of view.battle.units.filter(({ object }) => !object))
      this.byUnit.set(unit, { unit, status: unit.status, hidden: unit.hidden, former: [] });
    this.fighters = [...this.byUnit.values()];
    for (const { events, hidden, formerly = [] } of [...entries].reverse()) {
      for (const former of formerly) this.find(former.unit)?.former.unshift(former);
      for (const event of events.filter(changesRoster).reverse()) {
        const { type } = event;
        for (const [id, fighter] of this.namedIn(event)) {
          if (STATUS_AFTER.has(type)) fighter.status = type === "joined" ? "gone" : "active";
          if (type !== "withdrew")
            fighter.hidden = type === "revealed" || (type !== "concealed" && hidden.includes(id));
        }
      }
    }
  }

  /** Undefined for an object. */
  find(id: string | undefined): Fighter | undefined {
    return this.byUnit.get(findUnitByAnyId(this.view.battle, id ?? ""));
  }

  /** The side that a unit is on at this point of the replay. */
  sideOf(id: string | undefined): string | undefined {
    const fighter = this.find(id);
    return fighter && sideOf(fighter);
  }

  /** Plays the log through. `visit` is called after each entry, or after each round's part of one. */
  run(visit: (entry: LogEntry) => void): void {
    let round = 0;
    this.recordVisible(this.fighters, false);
    for (const entry of this.entries.flatMap(splitByRound)) {
      // A battle whose units all have a place begins in round 1, with no entry for that.
      if (entry.round !== round && (round === 0 || entry.events.some(movesTurn))) {
        this.recordStanding(round);
        round = entry.round;
        this.recordVisible(this.fighters, round > 0);
      }
      const renamed = (entry.formerly ?? []).flatMap(({ unit }) => this.find(unit) ?? []);
      for (const { former } of renamed) former.shift();
      const changed = entry.events.filter(changesRoster).flatMap((event) => this.apply(event, entry));
      this.recordVisible([...renamed, ...changed], round > 0);
      visit(entry);
    }
    for (const last of [round, this.view.battle.round]) this.recordStanding(last);
    this.recordVisible(this.fighters, true);
  }

  /** A view for wording the report: each unit has its last seen name, and is hidden only if it always was. */
  get asSeen(): Perspective {
    const { view } = this;
    const units = view.battle.units.map((unit) => {
      const fighter = this.byUnit.get(unit);
      return fighter ? { ...unit, ...fighter.seen, hidden: !fighter.wasShown } : unit;
    });
    return { ...view, battle: { ...view.battle, units } };
  }

  private namedIn({ type, side, unit, units }: BattleEvent): [id: string, fighter: Fighter][] {
    const ids =
      type === "withdrew"
        ? this.fighters.filter((each) => sideOf(each) === side).map(({ unit }) => unit.id)
        : idsIn(units ?? unit);
    return ids.flatMap((id) => {
      const fighter = this.find(id);
      return fighter ? [[id, fighter]] : [];
    });
  }

  private isInSight({ hidden, unit }: Fighter): boolean {
    return !hidden || this.view.viewer.owns(unit.id);
  }

  /** Returns the fighters that the event names. */
  private apply(event: BattleEvent, { hidden }: LogEntry): Fighter[] {
    return this.namedIn(event).map(([id, fighter]) => {
      fighter.status = statusAfter(event, fighter.status);
      if (event.type !== "withdrew") fighter.hidden = hidden.includes(id);
      if (FALLS.includes(event.type) && this.isInSight(fighter)) fighter.hasFallen = true;
      return fighter;
    });
  }

  private recordVisible(fighters: readonly Fighter[], hasBegun: boolean): void {
    for (const fighter of fighters.filter((each) => this.isInSight(each))) {
      const { status, hidden, former, unit } = fighter;
      const takesPart = status !== "gone" && hasBegun;
      const { name, side } = former[0] ?? unit;
      if (takesPart || fighter.hasFallen || fighter.seen) fighter.seen = { name, side, status };
      if (!hidden && status !== "gone") fighter.wasShown = true;
    }
  }

  private recordStanding(round: number): void {
    this.standing[round] = this.fighters.filter((each) => each.status === "active" && this.isInSight(each)).map(sideOf);
  }
}
