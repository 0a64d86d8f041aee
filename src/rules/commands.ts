import * as v from "valibot";
import { receivedSchema, type CommandIn, type ReceivedCommand } from "../engine/command";
import type { Verdict } from "../engine/referee";
import type { Exclusive } from "../engine/vocabulary";
import type { GridlessCommand } from "./gridless/commands";
import type { GroundCommand } from "./ground/commands";
import type { LinesCommand } from "./lines/commands";

/** Sent like any other, but carried out by authority. To the engine they are unknown. */
export const tableCommands = {
  undo: v.object({}),
  redo: v.object({}),
  appeal: v.object({ command: receivedSchema }),
  answerAppeal: v.object({ appeal: v.string(), allow: v.boolean() }),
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
