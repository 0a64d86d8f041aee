import * as v from "valibot";
import { commonProblems } from "../engine/result";
import {
  commonEvents,
  events,
  idsIn,
  problems,
  roleOf,
  sideField,
  typesWith,
  unitField,
  unitsField,
  type Declaration,
  type Declared,
  type EventTrait,
  type Role,
} from "../engine/vocabulary";
import { RULE_SETS } from "../rules";

// The events and problems that come from authority and the hosts, and not from a rule.

export const tableEvents = [
  events({ entry: v.number() }, [], "undone", "redone"),
  events({ side: sideField }, ["notable"], "won"),
  events({ minutes: v.number() }, [], "timerSet"),
  events({}, [], "timerStopped"),
  events({ unit: unitField, target: unitField }, [], "hitSetAside"),
  events({ unit: unitField, amount: v.number() }, ["outcome", "aftermath"], "hpLost", "hpGained"),
  events({ units: unitsField }, [], "hpKept"),
  events({ unit: unitField }, [], "couldNotAct"),
  events({ unit: v.optional(unitField) }, ["routine"], "appealed"),
  events({ unit: v.optional(unitField) }, [], "appealAllowed", "appealDeclined"),
];

export const tableProblems = [
  problems({}, "gmOnly", "notYours", "appealGone", "nothingToUndo", "nothingToRedo", "offTheBoard", "dragCutShort"),
  problems({}, "gamePaused", "noGm", "noServer", "noBattle"),
  problems({}, "unconfirmed", "saveFailed", "cancelled", "messageTooLarge", "tooManyMessages"),
  problems({}, "fileNotJson", "fileForeign", "fileOtherScene", "appealChanged"),
  problems({}, "fileNotLayout", "libraryFull", "layoutNeedsName", "layoutInFight", "noTokenForObject"),
  problems({}, "layoutHeld", "methodLocked"),
  problems({}, "nobodyToOrder", "noOrders", "ordersWait", "noHitsWaiting"),
  problems({}, "oneTarget", "onlyEndTurn", "initiativeFixed"),
  problems({ unit: unitField }, "tokenLocked", "tokenHeld"),
  problems({ field: v.string() }, "storedDamaged", "fileDamaged"),
  problems({ format: v.number() }, "storedNewer"),
  problems({ limit: v.number() }, "fileTooLarge", "layoutTooLarge"),
];

declare module "../engine/vocabulary" {
  interface Events {
    table: Declared<typeof tableEvents>;
  }
}

declare module "../engine/result" {
  interface Problems {
    table: Declared<typeof tableProblems>;
  }
}

// Which fields name units and places, as their schemas mark them. A field's name means the same wherever it is used.

type Roles = ReadonlyMap<string, unknown>;
type Values = Readonly<Record<string, unknown>>;

function rolesIn(schemas: readonly Declaration[]): Roles {
  const fields = schemas.flatMap(({ entries }) => Object.entries(entries));
  return new Map(fields.filter(([, schema]) => roleOf(schema)).map(([name, schema]) => [name, roleOf(schema)]));
}

export const COMMAND_ROLES = rolesIn([...RULE_SETS.values()].flatMap(({ commands }) => [...commands.values()]));

const MESSAGES = [
  ...commonEvents,
  ...commonProblems,
  ...tableEvents,
  ...tableProblems,
  ...[...RULE_SETS.values()].flatMap(({ messages }) => messages),
];

/** For the fields of events and problems. */
export const MESSAGE_ROLES = rolesIn(MESSAGES);

/** The types of all events that have any of these traits. */
export const eventsWith = (...traits: EventTrait[]): string[] => traits.flatMap((trait) => typesWith(trait, MESSAGES));

/** The names of the fields with a role that hold something. */
export function fieldsWith(role: Role, roles: Roles, values: Values): string[] {
  return Object.keys(values).filter(
    (name) => roles.get(name) === role && values[name] !== undefined && values[name] !== null,
  );
}

export const placesNamedIn = (message: Values): unknown[] =>
  fieldsWith("place", MESSAGE_ROLES, message).map((name) => message[name]);

export const sidesNamedIn = (message: Values): string[] =>
  fieldsWith("side", MESSAGE_ROLES, message).flatMap((name) => idsIn(message[name]));

export function unitsNamedIn(roles: Roles, values: Values): string[] {
  return [...fieldsWith("subject", roles, values), ...fieldsWith("aim", roles, values)].flatMap((name) =>
    idsIn(values[name]),
  );
}
