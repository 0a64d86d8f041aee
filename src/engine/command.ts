import * as v from "valibot";
import {
  findUnit,
  isActive,
  isPresent,
  isSeating,
  type Battle,
  type PositionOf,
  type Unit,
  type UnitOf,
} from "./battle";
import { firstObjection, invalid, parse, refuse, type Objections, type Problem, type Refusal } from "./result";
import type { CommandRule, CommandTraits, Plan, RuleSet } from "./rule-set";
import type { Fields } from "./schemas";
import { unitField } from "./vocabulary";

export type CommandRules<B extends Battle = Battle> = Record<string, CommandRule<B>>;

/** The union of the commands that a table of rules accepts, in the form in which they are sent. */
export type CommandIn<Rules extends Record<string, { readonly entries: v.ObjectEntries }>> = {
  [Type in keyof Rules]: { type: Type; override?: boolean } & v.InferInput<
    v.ObjectSchema<Rules[Type]["entries"], undefined>
  >;
}[keyof Rules];

/**
 * An unchecked command from outside. The brand stops our own commands from being passed as one, which would skip their
 * type check.
 */
export const receivedSchema = v.pipe(
  v.looseObject({ type: v.string(), unit: v.optional(v.string()) }),
  v.brand("received"),
);
export type ReceivedCommand = v.InferOutput<typeof receivedSchema>;

export const GM_ONLY: CommandTraits = { sender: "gm" };
export const OWNER: CommandTraits = { sender: "owner" };
/** Sent by the unit's owner, and accepted even while the battle waits for an answer. */
export const ANSWER: CommandTraits = { sender: "owner", whileWaiting: true };
export const MOVEMENT: CommandTraits = { sender: "owner", movement: "travels" };
export const ATTACK: CommandTraits = { sender: "owner", isAttack: true };

export type Seated<B extends Battle> = UnitOf<B> & { readonly at: PositionOf<B> };

export const isRefusal = (answer: Pick<Plan, "objection"> | Refusal): answer is Refusal => "ok" in answer;

export function isSeated<U extends Unit>(unit: U): unit is U & { readonly at: NonNullable<U["at"]> } {
  return unit.at !== null;
}

/** A command about the battle as a whole, or about several units. */
export function battleCommand<B extends Battle, Entries extends v.ObjectEntries>(
  traits: CommandTraits,
  entries: Entries,
  plan: (battle: B, fields: Fields<Entries>, rules: RuleSet<B>) => Plan<B> | Refusal,
): CommandRule<B, Entries> {
  const schema = v.object(entries);
  return {
    ...traits,
    entries,
    plan(battle, command, rules) {
      const fields = parse(schema, command, "command");
      return fields.ok ? plan(battle, fields.value, rules) : fields;
    },
  };
}

const namedUnitSchema = v.object({ unit: unitField });

export type UnitRule<B extends Battle, Entries extends v.ObjectEntries> = CommandRule<
  B,
  Entries & typeof namedUnitSchema.entries
>;

type UnitRuleMaker = <B extends Battle, Entries extends v.ObjectEntries>(
  traits: CommandTraits,
  entries: Entries,
  plan: (battle: B, unit: UnitOf<B>, fields: Fields<Entries>, rules: RuleSet<B>) => Plan<B> | Refusal,
) => UnitRule<B, Entries>;

/** A command about the one unit that its `unit` field names, which may be gone. */
export const anyUnitCommand: UnitRuleMaker = (traits, entries, plan) => {
  const schema = v.object(entries);
  return {
    ...traits,
    entries: { ...namedUnitSchema.entries, ...entries },
    plan(battle, command, rules) {
      const named = parse(namedUnitSchema, command, "command");
      if (!named.ok) return named;
      const fields = parse(schema, command, "command");
      if (!fields.ok) return fields;
      const unit = findUnit(battle, named.value.unit);
      return unit ? plan(battle, unit, fields.value, rules) : invalid("unknownUnit", { id: named.value.unit });
    },
  };
};

/** A command about one unit that is still in the fight. */
export const unitCommand: UnitRuleMaker = (traits, entries, plan) =>
  anyUnitCommand(traits, entries, (battle, unit, fields, rules) =>
    isPresent(unit) ? plan(battle, unit, fields, rules) : refuse({ code: "unitGone", unit: unit.id }),
  );

/** A command about a unit's turn or side, neither of which an object has. */
export const fighterCommand: UnitRuleMaker = (traits, entries, plan) =>
  unitCommand(traits, entries, (battle, unit, fields, rules) =>
    unit.object ? refuse({ code: "onlyAnObject", unit: unit.id }) : plan(battle, unit, fields, rules),
  );

/** Why a unit cannot do anything just now, whoever's turn it is. */
export function fitnessObjection(battle: Battle, unit: Unit): Problem | undefined {
  if (isSeating(battle)) return { code: "stillSeating" };
  return isActive(unit) ? undefined : { code: "unitDown", unit: unit.id };
}

function turnObjection(battle: Battle, unit: Unit): Objections {
  return [fitnessObjection(battle, unit), unit.acting ? undefined : { code: "notItsTurn", unit: unit.id }];
}

/** An action of a seated unit. `timing` gives its first objections; by default it must be the unit's turn. */
export function actionCommand<B extends Battle, Entries extends v.ObjectEntries>(
  traits: CommandTraits,
  entries: Entries,
  plan: (battle: B, unit: Seated<B>, fields: Fields<Entries>, rules: RuleSet<B>) => Plan<B> | Refusal,
  timing: (battle: B, unit: UnitOf<B>, fields: Fields<Entries>) => Objections = turnObjection,
): UnitRule<B, Entries> {
  return fighterCommand<B, Entries>(traits, entries, (battle, unit, fields, rules) => {
    if (!isSeated(unit)) return refuse({ code: "stillSeating" });
    const planned = plan(battle, unit, fields, rules);
    const untimely = timing(battle, unit, fields);
    const first = firstObjection(untimely);
    if (!first) return planned;
    if (isRefusal(planned)) return planned.error.code === "invalid" ? planned : refuse(first);
    return { ...planned, objection: [untimely, planned.objection] };
  });
}
