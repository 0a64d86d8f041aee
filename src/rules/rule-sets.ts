import * as v from "valibot";
import type { Battle } from "../engine/battle";
import { receivedSchema, type CommandIn, type ReceivedCommand } from "../engine/command";
import { npcOrderSchema } from "../engine/npc-orders";
import type { Verdict } from "../engine/referee";
import type { RuleSet } from "../engine/rule-set";
import { idSchema, idsSchema, listOf, wholeNumber } from "../engine/schemas";
import type { Exclusive } from "../engine/vocabulary";
import { gridlessRules } from "./gridless";
import type { GridlessCommand } from "./gridless/commands";
import type { GridlessBattle } from "./gridless/state";
import { groundRules } from "./ground";
import type { GroundCommand } from "./ground/commands";
import type { GroundBattle } from "./ground/state";
import { linesRules } from "./lines";
import type { LinesCommand } from "./lines/commands";

/**
 * Marks a request for a roll of the game system's, which is carried out only once its player has rolled. A `free` one,
 * such as a spell's second ray, is judged by reach alone and spends nothing.
 */
export const rollSchema = v.picklist(["charged", "free"]);

/** Commands that authority carries out itself. The engine does not know them. */
export const tableCommands = {
  undo: v.object({}),
  redo: v.object({}),
  appeal: v.object({ command: receivedSchema, roll: v.optional(rollSchema) }),
  /** `seen` is the stamp of the forecast that the GM was shown. `away` lets a unit that runs for it go unchased. */
  answerAppeal: v.object({
    appeal: v.string(),
    allow: v.boolean(),
    seen: v.optional(idSchema),
    away: v.optional(v.boolean()),
  }),
  giveOrders: v.object({ orders: v.pipe(listOf(npcOrderSchema), v.minLength(1)) }),
  followOrders: v.object({}),
  /** With no `units`, everyone's. */
  cancelOrders: v.object({ units: v.optional(idsSchema) }),
  /**
   * Hits are identified by their attacks' log entries. With no `apply`, every waiting hit that is not skipped is
   * applied.
   */
  applyHits: v.object({ apply: v.optional(listOf(wholeNumber(0))), skip: v.optional(listOf(wholeNumber(0))) }),
  /** For the present turn or phase. 0 takes the timer away. */
  setTimer: v.object({ minutes: wholeNumber(0, 24 * 60) }),
};

/** Whatever our own code may send. */
export type Command = Exclusive<LinesCommand | GridlessCommand | GroundCommand | CommandIn<typeof tableCommands>>;
export type CommandOf<Type extends Command["type"]> = Extract<Command, { readonly type: Type }>;

/** One of ours, or one from outside that is being passed on. */
export type AnyCommand = Command | ReceivedCommand;

export interface Choice<C extends AnyCommand = Command> {
  readonly command: C;
  readonly verdict: Verdict;
}

export const RULE_SETS: ReadonlyMap<string, RuleSet<Battle, Command>> = new Map<string, RuleSet<Battle, Command>>([
  ["lines", linesRules],
  ["gridless", gridlessRules],
  ["ground", groundRules],
]);

export const isGridless = (battle: Battle): battle is GridlessBattle => battle.rules === "gridless";
export const isGround = (battle: Battle): battle is GroundBattle => battle.rules === "ground";
