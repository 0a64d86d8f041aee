import * as v from "valibot";
import { idSchema, idsSchema, listOf, placeIdSchema, textSchema, type Fields } from "./schemas";

export const WEAPON_KINDS = ["melee", "thrown", "ranged"] as const;
export const TARGETED_KINDS = [...WEAPON_KINDS, "touch", "spell"] as const;
export const SPELL_RANGES = ["close", "near", "far", "veryFar"] as const;

// The parts from which commands, events and problems are declared.

/**
 * What a field names. Roles let the layers above word any message, and keep hidden units out of it, without knowing the
 * rule set. A message is secret when its `subject` is hidden; a hidden `aim` is only left out of it.
 */
export type Role = "subject" | "aim" | "place" | "side";

export function marked<Input, Output>(
  role: Role,
  schema: v.GenericSchema<Input, Output>,
): v.GenericSchema<Input, Output> {
  return v.pipe(schema, v.metadata({ role }));
}

export function roleOf(schema: v.ObjectEntries[string]): unknown {
  // An optional field wraps the schema that bears the mark.
  if ("wrapped" in schema) return roleOf(schema.wrapped as v.GenericSchema);
  const metadata: { readonly role?: unknown } = v.getMetadata(schema);
  return metadata.role;
}

export const unitField = marked("subject", idSchema);
export const unitsField = marked("subject", idsSchema);
export const targetField = marked("aim", idSchema);
export const targetsField = marked("aim", idsSchema);
export const sideField = marked("side", idSchema);
/** Each rule set has its own kind of place. */
export const placeField = marked("place", v.unknown());

type Named<Key extends string, Names extends readonly string[], Entries> = Entries &
  Record<Key, v.PicklistSchema<Names, undefined>>;

/** What the layers above need to know about a kind of event, whichever rule set it comes from. */
export type EventTrait =
  | "move"
  | "attack"
  // The game system rolls it, and may post a card of its own.
  | "systemRoll"
  // It leads up to a result, so the "results only" setting leaves it out of chat.
  | "leadUp"
  // A hit, a miss or a change of HP.
  | "outcome"
  // It is listed under the attack that caused it.
  | "aftermath"
  // It is still told when many events are summed up.
  | "notable"
  // The tracker, the panel or the map shows it already, so it gets no chat card.
  | "routine"
  // Its unit has dropped to 0 HP, whatever comes of that.
  | "fall"
  // Its unit has lost, but will return to the fight.
  | "beaten"
  // The status that its units have afterwards.
  | "nowActive"
  | "nowDown"
  | "nowGone";

/** The declaration of some events or problems. */
export interface Declaration {
  readonly entries: v.ObjectEntries;
  readonly types?: readonly string[];
  readonly traits?: readonly EventTrait[];
}

/** Declares events that have the same fields and traits. */
export function events<const Types extends readonly string[], Entries extends v.ObjectEntries>(
  entries: Entries,
  traits: readonly EventTrait[],
  ...types: Types
): v.ObjectSchema<Named<"type", Types, Entries>, undefined> {
  return Object.assign(v.object({ ...entries, type: v.picklist(types) }), { types, traits });
}

export const typesWith = (trait: EventTrait, declarations: readonly Declaration[]): string[] =>
  declarations.flatMap(({ types = [], traits }) => (traits?.includes(trait) ? types : []));

/** Declares problems that have the same fields. */
export function problems<const Codes extends readonly string[], Entries extends v.ObjectEntries>(
  entries: Entries,
  ...codes: Codes
): v.ObjectSchema<Named<"code", Codes, Entries>, undefined> {
  return v.object({ ...entries, code: v.picklist(codes) });
}

/** Declares kinds of malformed input that have the same fields. They share the code `invalid`. */
export function causes<const Causes extends readonly string[], Entries extends v.ObjectEntries>(
  entries: Entries,
  ...names: Causes
): v.ObjectSchema<Named<"code", ["invalid"], Named<"cause", Causes, Entries>>, undefined> {
  return v.object({ ...entries, code: v.picklist<["invalid"]>(["invalid"]), cause: v.picklist(names) });
}

export type Declared<Schemas extends readonly v.GenericSchema[]> = v.InferInput<Schemas[number]>;

type KeysOf<Union> = Union extends unknown ? keyof Union : never;

/**
 * Adds the other members' fields to each member of a union, as `undefined`. Any field can then be read without
 * narrowing, and a stray one does not compile.
 */
export type Exclusive<Union, Keys extends PropertyKey = KeysOf<Union>> = Union extends unknown
  ? { readonly [Key in keyof Union]: Union[Key] } & { readonly [Key in Exclude<Keys, keyof Union>]?: undefined }
  : never;

/** The unit ids in a field that holds one, several or none. */
export function idsIn(value: unknown): string[] {
  return (Array.isArray(value) ? value : [value]).filter((id): id is string => typeof id === "string");
}

const flag = v.optional(v.boolean());
const words = v.optional(v.pipe(textSchema, v.trim()));

/** All that the players may know of a place. */
export const openTraitEntries = { cover: flag, dark: flag, difficult: flag, hazard: words, note: words };
export const traitEntries = { ...openTraitEntries, gmNote: words };
/** Only a line has a `side`. */
export const terrainEntries = { at: marked("place", placeIdSchema), side: v.optional(sideField), ...traitEntries };
export const terrainListSchema = listOf(v.object(terrainEntries));

export type Traits = Fields<typeof traitEntries>;
export type Terrain = Fields<typeof terrainEntries>;

export const MAX_CONDITIONS = 40;
export const MAX_ICON_LENGTH = 500;

const conditionSchema = v.object({
  id: idSchema,
  name: textSchema,
  icon: v.optional(v.pipe(v.string(), v.maxLength(MAX_ICON_LENGTH))),
  incapacitates: flag,
  immobilizes: flag,
  /** The actions that it adds to each turn, or takes if negative. */
  actions: v.optional(v.pipe(v.number(), v.safeInteger())),
});
export const conditionsSchema = v.pipe(v.array(conditionSchema), v.maxLength(MAX_CONDITIONS));

/** The two flags are what bars a unit. `conditions` are the host's statuses, for icons and for naming the cause. */
export const conditionEntries = { incapacitated: flag, immobile: flag, conditions: v.optional(conditionsSchema) };

export type Condition = v.InferOutput<typeof conditionSchema>;
export type Conditions = Fields<typeof conditionEntries>;

const [unit, units, side] = [unitField, unitsField, sideField];
const text = v.string();
const number = v.number();
const extra = v.optional(v.boolean());
/** A message that names a hidden carrier is secret, as one about a hidden rider is. */
const carrier = unit;
const attackNotes = {
  extra,
  cover: v.optional(targetsField),
  ...v.entriesFromList(["item", "range"], v.optional(text)),
  ...v.entriesFromList(["extreme", "pointBlank", "reaction"], v.optional(v.boolean())),
};

/** The result of an attack that the game system rolled for the module, without posting a card. */
export const strikeEntries = {
  outcome: v.optional(v.picklist(["hit", "critical", "miss"])),
  working: v.optional(textSchema),
};

export const commonEvents = [
  events({}, [], "fightStarted", "turnCleared"),
  events({ round: number }, ["routine"], "roundStarted"),
  events({ side }, ["routine"], "phaseStarted"),
  events({ side }, ["notable", "nowGone"], "withdrew"),
  events({ unit }, ["routine"], "turnStarted", "turnEnded"),
  events({ unit }, ["notable", "nowGone"], "removed"),
  events({ unit }, [], "moveLapsed", "marchLapsed"),
  events({ units }, ["notable", "nowActive"], "joined"),
  events({ units }, [], "deployed", "concealed", "hiddenInArea"),
  events({ units }, ["notable"], "revealed"),
  events({ units }, ["fall", "nowDown"], "fell"),
  events({ units }, ["aftermath", "notable", "nowActive"], "rose"),
  events({ units, extra }, ["leadUp"], "tookOff", "landed"),
  events({ units, condition: v.optional(text) }, ["routine", "notable"], "incapacitated", "immobilized"),
  events({ units }, ["routine"], "canActAgain", "canMoveAgain"),
  events({ unit, carrier }, [], "mounted", "dismounted"),
  events({ unit, carrier, to: placeField }, ["leadUp"], "carriedAlong"),
  events({ unit }, ["notable", "nowGone"], "carriedOff"),
  events({ unit, at: placeField, unsigned: v.optional(v.boolean()) }, ["routine"], "seated"),
  events({ unit, at: placeField, unsigned: v.optional(v.boolean()) }, [], "placed"),
  events({ unit, to: placeField, extra }, ["move", "leadUp"], "moved"),
  events({ unit, side }, [], "changedSide"),
  events({ unit, actions: number, freeMoves: number }, [], "budgetSet"),
  events({ unit, note: v.optional(text), extra }, ["leadUp"], "didOther"),
  events(
    { unit, kind: text, targets: targetsField, ...attackNotes, ...strikeEntries },
    ["attack", "systemRoll", "leadUp"],
    "attacked",
  ),
  events({ unit, at: placeField, text }, ["notable"], "hazard"),
  events({ at: placeField, side: v.optional(side), traits: v.object(openTraitEntries) }, ["notable"], "terrainSet"),
];

/** The layers above add their own events here, so that the engine need name none of them. */
export interface Events {
  common: Declared<typeof commonEvents>;
}

/** Something that happened: a type that presentation words, and the values that the wording needs. */
export type BattleEvent = Exclusive<Events[keyof Events]>;
