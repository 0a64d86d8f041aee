import type { Battle, Unit } from "../battle";

/** One of a unit's turns in a round. Slot 0 is at its own initiative, and slot n at the nth number of `alsoActsAt`. */
export interface Slot {
  readonly unit: Unit;
  readonly slot: number;
}

export interface Turn extends Slot {
  readonly round: number;
  /** Whether the turn is given out of order, and not passed on by the unit that had it. */
  readonly isJump?: boolean;
}

/** How the turn goes round. Everything that depends on the `turnOrder` option asks one of these. */
export interface TurnOrder {
  /** Whether everyone is expected to roll initiative. */
  readonly needsInitiative: boolean;
  /** Whether the turn walks down a tracker's rows, so that a row's place says who is next and when the round ends. */
  readonly followsRows: boolean;
  /** Whether a side's units hold the turn together, so that no one row of a tracker can show it. */
  readonly sharesTurns: boolean;
  /** Who chooses the next unit: the turn order itself, the unit that ends its turn, or whoever takes the turn. */
  readonly nextChosenBy: "order" | "lastUnit" | "taker";

  /** The turn that follows when nobody holds one, unless the battle is to wait. */
  next(battle: Battle): Turn | undefined;
  /** What `battle.turn` becomes as this turn is given. */
  marker(battle: Battle, turn: Turn): Battle["turn"];
  /** Whether the unit gets a new allowance with this turn. */
  isFresh(unit: Unit, turn: Turn): boolean;
  /**
   * Gives a test for units that have had a turn in this round: whether that turn is still to come once `turn` is given.
   */
  liesAhead(battle: Battle, turn: Turn): (unit: Unit) => boolean;
  /** The present units whose turn in this round is still to begin, in order. */
  yetToAct(battle: Battle): Unit[];
}

export const hasHadRound = (unit: Unit, round: number): boolean => unit.lastTurn >= round;
