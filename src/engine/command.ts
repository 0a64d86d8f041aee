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
import type { CommandReader, Fields } from "./command-reader";
import type { Draft } from "./draft";
import { invalid, refuse, type Problem, type Refusal } from "./result";
import type { RuleSet } from "./rule-set";
import { idSchema } from "./schemas";

export interface Command {
  readonly type: string;
  readonly unit?: string;
  readonly [field: string]: unknown;
}

/**
 * How a command would be carried out. A rule's "no" is an `objection`, which `override: true` waives, so `apply`
 * must cope with one. Only what cannot be carried out at all is returned as a refusal instead of a plan.
 */
export interface Plan<B extends Battle = Battle> {
  readonly objection?: Problem | undefined;
  readonly dice?: number;
  readonly extreme?: boolean;
  /** More for the verdict to carry, such as a route or a chance to hit. It must give away no hidden unit. */
  readonly details?: Readonly<Record<string, unknown>>;
  apply(draft: Draft<B>, faces: readonly number[]): void;
}

export interface CommandTraits {
  /** `owner` is whoever controls the command's `unit`. */
  readonly sender: "owner" | "gm";
  /** Whether it is accepted while an answer is awaited. By default only the GM's commands are. */
  readonly whileWaiting?: boolean;
}

export interface CommandRule<B extends Battle = Battle> extends CommandTraits {
  plan(battle: B, command: unknown, rules: RuleSet<B>, read: CommandReader): Plan<B> | Refusal;
}

export const GM_ONLY: CommandTraits = { sender: "gm" };
export const OWNER: CommandTraits = { sender: "owner" };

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
): CommandRule<B> {
  const schema = v.object(entries);
  return {
    ...traits,
    plan(battle, command, rules, read) {
      const fields = read(schema, command);
      return fields.ok ? plan(battle, fields.value, rules) : fields;
    },
  };
}

const namedUnitSchema = v.object({ unit: idSchema });

/** A command about the one unit that its `unit` field names, which may be gone. */
export function anyUnitCommand<B extends Battle, Entries extends v.ObjectEntries>(
  traits: CommandTraits,
  entries: Entries,
  plan: (battle: B, unit: UnitOf<B>, fields: Fields<Entries>, rules: RuleSet<B>) => Plan<B> | Refusal,
): CommandRule<B> {
  const schema = v.object(entries);
  return {
    ...traits,
    plan(battle, command, rules, read) {
      const named = read(namedUnitSchema, command);
      if (!named.ok) return named;
      const fields = read(schema, command);
      if (!fields.ok) return fields;
      const unit = findUnit(battle, named.value.unit);
      return unit ? plan(battle, unit, fields.value, rules) : invalid("unknownUnit", { id: named.value.unit });
    },
  };
}

/** A command about one unit that is still in the fight. */
export function unitCommand<B extends Battle, Entries extends v.ObjectEntries>(
  traits: CommandTraits,
  entries: Entries,
  plan: (battle: B, unit: UnitOf<B>, fields: Fields<Entries>, rules: RuleSet<B>) => Plan<B> | Refusal,
): CommandRule<B> {
  return anyUnitCommand<B, Entries>(traits, entries, (battle, unit, fields, rules) =>
    isPresent(unit) ? plan(battle, unit, fields, rules) : refuse({ code: "unitGone", unit: unit.id }),
  );
}

/** Why a unit cannot do anything just now, whoever's turn it is. */
export function fitnessObjection(battle: Battle, unit: Unit): Problem | undefined {
  if (isSeating(battle)) return { code: "stillSeating" };
  return isActive(unit) ? undefined : { code: "unitDown", unit: unit.id };
}

export function turnObjection(battle: Battle, unit: Unit): Problem | undefined {
  return fitnessObjection(battle, unit) ?? (unit.acting ? undefined : { code: "notItsTurn", unit: unit.id });
}

/** Something that a seated unit does. `timing` objects first; by default it must be the unit's turn. */
export function deedCommand<B extends Battle, Entries extends v.ObjectEntries>(
  entries: Entries,
  plan: (battle: B, unit: Seated<B>, fields: Fields<Entries>, rules: RuleSet<B>) => Plan<B> | Refusal,
  timing: (battle: B, unit: UnitOf<B>, fields: Fields<Entries>) => Problem | undefined = turnObjection,
  traits: CommandTraits = OWNER,
): CommandRule<B> {
  return unitCommand<B, Entries>(traits, entries, (battle, unit, fields, rules) => {
    if (!isSeated(unit)) return refuse({ code: "stillSeating" });
    const planned = plan(battle, unit, fields, rules);
    const untimely = timing(battle, unit, fields);
    if (!untimely) return planned;
    if (isRefusal(planned)) return planned.error.code === "invalid" ? planned : refuse(untimely);
    return { ...planned, objection: untimely };
  });
}
