import { rosterCommands } from "./roster-commands";
import { seatingCommands } from "./seating-commands";
import { turnCommands } from "./turn-commands";

export const commonCommands = { ...seatingCommands, ...turnCommands, ...rosterCommands };
