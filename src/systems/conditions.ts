import type { ActorCondition } from "./adapter";
import { read, readLevel, readList, readNumber, readText } from "./read";

// The conditions of Foundry and of each built-in game system, and which of them stop a unit from acting or moving.

type ConditionReader = (actor: unknown) => ActorCondition[];

/** Ids of conditions. A `helpless` unit can neither act nor move. */
type Effects = Readonly<Partial<Record<"helpless" | "incapacitating" | "immobilizing", readonly string[]>>>;

/** Foundry's own statuses, and the names that game systems and Roll20's marker sets usually give them. */
const USUAL = {
  helpless: "unconscious sleep asleep sleeping paralysis paralyzed paralysed petrified stun stunned".split(" "),
  incapacitating: ["incapacitated"],
  immobilizing: ["restrain", "restrained", "grappled", "grabbed", "immobile", "immobilized", "stuck"],
} satisfies Effects;

export function effectsOf(id: string, effects: Effects = USUAL): Pick<ActorCondition, "incapacitates" | "immobilizes"> {
  const isHelpless = effects.helpless?.includes(id);
  return {
    ...((isHelpless || effects.incapacitating?.includes(id)) && { incapacitates: true }),
    ...((isHelpless || effects.immobilizing?.includes(id)) && { immobilizes: true }),
  };
}

/** An actor's statuses include those that another implies, as dnd5e's Paralyzed does Incapacitated. */
export const statusesOf = (actor: unknown, effects?: Effects): ActorCondition[] =>
  readList(actor, "statuses").map((id) => ({ id: String(id), ...effectsOf(String(id), effects) }));

/** The system lets a stunned creature move, as the 2024 rules do. */
const DND5E: Effects = {
  helpless: ["paralyzed", "petrified", "unconscious", "sleeping"],
  incapacitating: ["stunned", "incapacitated"],
  immobilizing: ["grappled", "restrained"],
};

/** Version 6 keeps the speeds one level down. */
export const speedsAt = (data: unknown, path: string): unknown => read(data, `${path}.speeds`) ?? read(data, path);

/** As from exhaustion or a spell. A sheet whose speed was never filled in also shows 0, and does not count. */
function hasNoSpeed(actor: unknown): boolean {
  const speeds = speedsAt(actor, "system.attributes.movement");
  if (readNumber(speeds, "walk") !== 0 || read(actor, "type") === "vehicle") return false;
  if (["fly", "swim", "climb", "burrow"].some((kind) => readNumber(speeds, kind) > 0)) return false;
  const stated = ["_source.system.attributes.movement", "system.details.race.system.movement"];
  return stated.some((path) => readNumber(speedsAt(actor, path), "walk") >= 0);
}

function dnd5e(actor: unknown): ActorCondition[] {
  // The system can keep from players who is bloodied.
  const statuses = statusesOf(actor, DND5E).filter(({ id }) => id !== "bloodied");
  if (statuses.some(({ immobilizes }) => immobilizes) || !hasNoSpeed(actor)) return statuses;
  return [...statuses, { id: "noSpeed", name: "BATTLEZONES.unit.noSpeed", immobilizes: true }];
}

/** Stunned overrides Slowed, which is then not active, so the two never add up. */
function actionsFrom(condition: unknown): { actions?: number } {
  const [slug, value] = [readText(condition, "slug"), readLevel(condition, "system.value.value")];
  if (slug === "quickened") return { actions: 1 };
  return value > 0 && (slug === "slowed" || slug === "stunned") ? { actions: -value } : {};
}

/** Conditions are items, and `active` has the implied ones too. One with a value, such as Stunned 1, bars nothing. */
const pf2e: ConditionReader = (actor) =>
  readList(actor, "conditions.active").map((item) => ({
    id: readText(item, "slug"),
    name: readText(item, "name"),
    icon: readText(item, "img"),
    ...(!read(item, "system.value.value") && effectsOf(readText(item, "slug"))),
    ...actionsFrom(item),
    secret: [item, read(item, "appliedBy")].some((each) => read(each, "system.unidentified") === true),
  }));

const SHADOWDARK: Effects = {
  helpless: [...USUAL.helpless, "hold person", "hold monster"],
  immobilizing: ["stuck", "web"],
};

/** Besides Foundry's statuses it has Effect items, with no id but a name such as "Condition: Asleep". */
function shadowdark(actor: unknown): ActorCondition[] {
  const effects = readList(actor, "items.contents").filter((item) => read(item, "type") === "Effect");
  const conditions = effects.flatMap((item) => {
    const name = readText(item, "name").replace(/^(Condition|Spell Effect): /, "");
    const id = name.toLowerCase();
    const bars = effectsOf(id, SHADOWDARK);
    if (read(item, "system.category") !== "condition" && !bars.immobilizes) return [];
    return { id, name, icon: readText(item, "img"), ...bars, secret: read(item, "system.tokenIcon.show") === false };
  });
  return [...statusesOf(actor), ...conditions];
}

/** By the system's id. The others use the usual names, or have no condition that bars anything. */
export const CONDITION_READERS: Readonly<Record<string, ConditionReader>> = {
  dnd5e,
  pf2e,
  shadowdark,
  // In 13th Age a grabbed creature can still disengage.
  archmage: (actor) => statusesOf(actor, { helpless: [...USUAL.helpless, "helpless"], immobilizing: ["stuck"] }),
  starwarsffg: (actor) =>
    statusesOf(actor, { incapacitating: ["starwarsffg-staggered"], immobilizing: ["starwarsffg-immobilized"] }),
};
