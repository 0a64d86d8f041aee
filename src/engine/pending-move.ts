import { findUnit, type Battle, type IdSwap } from "./battle";
import { Draft } from "./draft";

/** A move that is paid for, and stored while it waits for the attacks that it draws. Each rule set adds its route. */
export interface PendingMove {
  readonly unit: string;
  /**
   * The units that have answered. Those still to be asked are worked out each time, so a GM's correction counts at
   * once.
   */
  readonly answered: readonly string[];
  /** Whether anyone took the attack, where the game system rolls it. */
  readonly attacked?: boolean;
}

export function withIdsSwapped<Move extends PendingMove>(move: Move, swap: IdSwap): Move {
  return { ...move, unit: swap(move.unit), answered: move.answered.map(swap) };
}

/** A rule set's pending move. The stored `field` and the event for a lapse are each rule set's own. */
export class PendingMoveSlot<B extends Battle, Move extends PendingMove = PendingMove> {
  constructor(
    private readonly field: "waiting" | "march",
    private readonly lapsed: "moveLapsed" | "marchLapsed",
  ) {}

  of(battle: B): Move | null {
    return Reflect.get(battle, this.field) as Move | null;
  }

  set(draft: Draft<B>, move: Move | null): void {
    draft.battle = { ...draft.battle, [this.field]: move };
  }

  answer(draft: Draft<B>, move: Move, ids: readonly string[]): void {
    this.set(draft, { ...move, answered: [...move.answered, ...ids] });
  }

  /** The mover stays where it has got to. With `movers`, only a move by one of them lapses. */
  lapse(draft: Draft<B>, movers?: readonly string[]): void {
    const move = this.of(draft.battle);
    if (!move || (movers && !movers.includes(move.unit))) return;
    this.set(draft, null);
    draft.emit({ type: this.lapsed, unit: move.unit });
  }

  /** A move does not outlast the turn in which it began. `starting` are the units whose new turn this is. */
  lapseWithTurn(draft: Draft<B>, starting: readonly string[]): void {
    const move = this.of(draft.battle);
    if (move && (starting.includes(move.unit) || !findUnit(draft.battle, move.unit)?.acting)) this.lapse(draft);
  }
}
