import type * as v from "valibot";
import { Draft, findUnit, type Battle, type IdSwap, type PositionOf, type UnitOf } from "./battle";
import type { Intent } from "./npc-orders";
import type { Objections, Refusal, Result } from "./result";
import type { Declaration } from "./vocabulary";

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
  /** Those who took the attack with the plain button. Earlier releases did not store it. */
  readonly unrolled?: readonly string[] | undefined;
}

/** Whether the unit has paid for a parting attack on this move, and may still roll it with an item. */
export const isOwedRoll = (move: PendingMove | null | undefined, id: string): boolean =>
  !!move?.attacked && (move.unrolled ?? move.answered).includes(id);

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
    if (move !== this.of(draft.battle)) draft.battle = { ...draft.battle, [this.field]: move };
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

/**
 * How a command would be carried out. A rule's "no" is an `objection`, which `override: true` waives, so `apply`
 * must cope with one. Only what cannot be carried out at all is returned as a refusal instead of a plan.
 */
export interface Plan<B extends Battle = Battle> {
  /** Every rule that it breaks, since the GM is shown them all before waiving them. A refusal names the first. */
  readonly objection?: Objections;
  readonly dice?: number;
  readonly extreme?: boolean;
  /** More for the verdict to carry, such as a route or a chance to hit. It must give away no hidden unit. */
  readonly details?: Readonly<Record<string, unknown>>;
  apply(draft: Draft<B>, faces: readonly number[]): void;
}

export interface CommandTraits {
  /** `owner` is whoever controls the command's `unit`. */
  readonly sender: "owner" | "gm";
  /** Whether it is accepted while an answer is awaited. By default only the GM's commands are. */
  readonly whileWaiting?: boolean;
  /** What it does to the unit's token. A host can forbid both, as for a locked token. */
  readonly movement?: "travels" | "turns";
  /** Whether it is an attack, which a game system may have to roll. */
  readonly isAttack?: boolean;
  /** Whether it must wait until the game system has applied the damage of the attacks before it. */
  readonly awaitsDamage?: boolean;
  /** Whether the GM answers with it for everyone who is being asked. */
  readonly answersForAll?: boolean;
}

export interface CommandRule<
  B extends Battle = Battle,
  Entries extends v.ObjectEntries = v.ObjectEntries,
> extends CommandTraits {
  /** The command's fields, from which its type is inferred. */
  readonly entries: Entries;
  plan(battle: B, command: unknown, rules: RuleSet<B>): Plan<B> | Refusal;
}

/**
 * All that the engine asks of a rule set. The members are methods so that a `RuleSet<LinesBattle>` can be held as a
 * plain `RuleSet`; that is sound because a battle only ever meets the rule set that its `rules` field names.
 */
export interface RuleSet<B extends Battle = Battle, Offer = unknown> {
  /** Accepts every battle that these rules can make, and none that would make them throw. */
  readonly battleSchema: v.GenericSchema<unknown, B>;
  readonly sideSchema: v.GenericSchema<unknown, string>;
  /** By type, the common commands included. */
  readonly commands: ReadonlyMap<string, CommandRule<B>>;
  /** By command, the schemas of the fields that its rule leaves open and reads later, such as a `join`'s units. */
  readonly openFields?: Readonly<Record<string, v.ObjectEntries>>;
  /** The schemas of its own events and problems. */
  readonly messages: readonly Declaration[];
  /** Judges an attack whoever's turn it is and whatever has been spent, where a game system keeps count of those. */
  readonly reachQuery?: CommandRule<B>;
  readonly pendingMove?: PendingMoveSlot<B>;
  /** The fields of a unit that change as it spends its turn. */
  readonly allowance: readonly string[];
  /** Its fields of a unit that starting or ending a turn changes. They are stored packed, for all units at once. */
  readonly turnFields: readonly string[];
  /** Its fields of a unit that change as the unit gets up at the start of its turn. */
  readonly recoveryFields?: readonly string[];
  /** Whether the battle rolls attacks and keeps HP itself. Otherwise the game system does both. */
  readonly keepsHp?: boolean;
  /** Whether a unit with nothing to do may only be hemmed in by friends who have yet to move. */
  readonly hasCrowding?: boolean;
  /** The parts of a battle that the log keeps, so that it can still name deleted places and unit types. */
  readonly excerpt?: {
    readonly entries: v.ObjectEntries;
    of(battle: B, places: readonly unknown[], unitTypes: readonly unknown[]): Partial<B> | undefined;
  };

  /** A battle with the setup's options and board, and no units yet. */
  prepare(setup: unknown): Result<{ battle: B }>;
  /** Makes units of a setup's or a `join`'s list. The engine checks their ids and sorts them in. */
  enlist(battle: B, recruits: unknown): Result<{ units: UnitOf<B>[] }>;
  /** Reads an untrusted position at which a unit is to be seated or placed. */
  locate(battle: B, unit: UnitOf<B>, at: unknown): Result<{ at: PositionOf<B> }>;
  /** Puts a unit somewhere at no cost, or with null takes it off the board. */
  relocate(draft: Draft<B>, id: string, at: PositionOf<B> | null): void;
  /** Called after the unit's side has been changed. */
  changedSide?(draft: Draft<B>, id: string): void;
  /** Called after a unit's id has been changed, to change it wherever else the rule set keeps one. */
  changedId?(draft: Draft<B>, swap: IdSwap): void;
  /** Called after the round has gone on or back, before any turn in it starts. */
  changedRound?(draft: Draft<B>): void;

  /** Refreshes units as their turn starts. It may end a turn at once by clearing `acting`. */
  startTurn(draft: Draft<B>, ids: readonly string[]): void;
  /** Restores the rule set's invariants. Runs after every command, and again whenever the turn has passed on. */
  settle(draft: Draft<B>): void;
  /** The units whose answer the battle waits for, ahead of any turn or seat. */
  answerers?(battle: B): readonly string[];
  /** Whether a unit that is still standing has got clear of the fight. */
  hasEscaped?(unit: UnitOf<B>): boolean;

  /** The commands worth offering to a present unit, legal or not; the engine adds the verdicts. */
  offers(battle: B, unit: UnitOf<B>): Offer[];
  /**
   * Candidate commands for an awaited unit, the best first. The first legal one is suggested; with none, its turn ends.
   */
  tactics(battle: B, unit: UnitOf<B>, intent: Intent, rules: RuleSet<B>): Iterable<Offer>;
  range(battle: B, a: UnitOf<B>, b: UnitOf<B>): string | number | null;
  summarizeBattle?(battle: B): object;
  summarizeUnit?(battle: B, unit: UnitOf<B>): object;
}
