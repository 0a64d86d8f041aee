import type { CommandIn } from "../../../engine/command";
import { commonCommands } from "../../../engine/commands";
import { attackCommands } from "./attack";
import { declarationCommands } from "./declarations";
import { movementCommands } from "./movement";
import { rulingCommands } from "./rulings";
import { specialCommands } from "./special";

export const groundCommands = {
  ...commonCommands,
  ...movementCommands,
  ...attackCommands,
  ...specialCommands,
  ...declarationCommands,
  ...rulingCommands,
};

export type GroundCommand = CommandIn<typeof groundCommands>;
