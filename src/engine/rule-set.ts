import type * as v from "valibot";
import type { Battle, PositionOf, UnitOf } from "./battle";
import type { Command, CommandRule } from "./command";
import type { Draft } from "./draft";
import type { Result } from "./result";

/**
 * All that the engine asks of a rule set. The members are methods so that a `RuleSet<LinesBattle>` can be held as a
 * plain `RuleSet`; that is sound because a battle only ever meets the rule set that its `rules` field names.
 */
export interface RuleSet<B extends Battle = Battle> {
  /** Holds for every battle that these rules can make, and for nothing that would make them throw. */
  readonly battleSchema: v.GenericSchema<unknown, B>;
  readonly sideSchema: v.GenericSchema<unknown, string>;
  /** Beside the common commands, any of which a rule set may replace. */
  readonly commands: Readonly<Record<string, CommandRule<B>>>;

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

  /** Refreshes units as their turn starts. It may end a turn at once by clearing `acting`. */
  startTurn(draft: Draft<B>, ids: readonly string[]): void;
  /** Restores what must always hold. Runs after every command, and again whenever the turn has passed on. */
  settle(draft: Draft<B>): void;
  /** The units whose answer the battle waits for, ahead of any turn or seat. */
  answerers?(battle: B): readonly string[];

  /** The commands worth offering to a present unit, legal or not; the engine adds the verdicts. */
  offers(battle: B, unit: UnitOf<B>): Command[];
  range(battle: B, a: UnitOf<B>, b: UnitOf<B>): string | number | null;
  summarizeBattle?(battle: B): object;
  summarizeUnit?(battle: B, unit: UnitOf<B>): object;
}
