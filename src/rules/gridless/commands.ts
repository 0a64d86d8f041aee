import { attackRules } from "../../engine/attacks";
import type { CommandIn } from "../../engine/command";
import { commonCommands } from "../../engine/commands";
import { budgetCommands } from "../../engine/commands/budget-commands";
import { chaseCommands } from "./chase";
import { correctionCommands } from "./corrections";
import { moveCommands } from "./moves";
import { partingCommands } from "./parting";
import { reachByRange } from "./reach";

export const gridlessAttacks = attackRules(reachByRange, ({ at, huddle }) => [
  `place ${at}`,
  ...(huddle > 0 ? [`huddle ${huddle}`] : []),
]);

export const gridlessCommands = {
  ...commonCommands,
  ...budgetCommands,
  ...moveCommands,
  ...partingCommands,
  ...chaseCommands,
  ...correctionCommands,
  attack: gridlessAttacks.attack,
};

export type GridlessCommand = CommandIn<typeof gridlessCommands>;
