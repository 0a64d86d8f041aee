import { commonEvents } from "../engine/events";
import { commonProblems } from "../engine/problems";
import { idsIn, roleOf, typesWith, type Declaration, type EventTrait, type Role } from "../engine/vocabulary";
import { RULE_SETS } from "../rules/rule-sets";
import { tableEvents, tableProblems } from "./messages";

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
