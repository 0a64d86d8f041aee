import * as v from "valibot";
import { receivedSchema, type ReceivedCommand } from "../../engine/command";
import type { Command } from "../../rules/commands";

/** A command whose fields come from a form. They are the engine's to check, like those of any command from outside. */
export function filledIn(type: Command["type"], fields: object): ReceivedCommand {
  return v.parse(receivedSchema, { ...fields, type });
}
