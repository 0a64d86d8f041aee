import * as v from "valibot";
import type { LogEntry } from "../authority/log";
import { COMMAND_ROLES, MESSAGE_ROLES } from "../authority/mentions";
import { receivedSchema } from "../engine/command";
import type { BattleEvent } from "../engine/events";
import { rulesOf } from "../rules";
import type { AnyCommand } from "../rules/commands";
import { isRetraction, logItem } from "./log-view";
import type { Perspective } from "./perspective";
import { eventsFor, secrecyIn } from "./secrets";
import { isAboutSecret, type Secrecy } from "./wording";

export interface KnownEntry {
  readonly command: AnyCommand | null;
  readonly events: readonly BattleEvent[];
  /** The sender's id. Empty if it is unknown or secret. */
  readonly by: string;
}

function withoutSecrets<Fields extends object>(
  roles: ReadonlyMap<string, unknown>,
  fields: Fields,
  isSecret: Secrecy,
): Fields {
  const kept = Object.entries(fields).flatMap(([name, value]: [string, unknown]) => {
    if (roles.get(name) !== "subject" && roles.get(name) !== "aim") return [[name, value]];
    if (Array.isArray(value)) return [[name, value.filter((id) => !isSecret(id))]];
    return isSecret(String(value)) ? [] : [[name, value]];
  });
  return Object.fromEntries(kept) as Fields;
}

/** A log entry without what the viewer must not know, for hooks. Undefined if nothing is left. */
export function knownEntry(view: Perspective, entry: LogEntry): KnownEntry | undefined {
  const { viewer, battle } = view;
  const { command = null, by } = entry;
  if (viewer.isGM) return { command, events: entry.events, by };
  const isSecret = secrecyIn(entry, viewer);
  const events = eventsFor(entry, command?.unit, viewer)
    .filter((event) => (isRetraction(event) ? logItem(view, entry) : !isAboutSecret(event, isSecret)))
    .map((event) => withoutSecrets(MESSAGE_ROLES, event, isSecret));
  if (by === viewer.id) return { command, events, by };
  if (events.length === 0) return undefined;
  if (!command) return { command, events, by };
  if (isAboutSecret(command, isSecret)) return { command: null, events, by: "" };
  // A GM's command can hold notes, orders or hidden newcomers, so only its type is given.
  const isOpen = rulesOf(battle).commands.get(command.type)?.sender === "owner";
  const known = isOpen
    ? withoutSecrets(COMMAND_ROLES, command, isSecret)
    : v.parse(receivedSchema, { type: command.type });
  return { command: known, events, by };
}
