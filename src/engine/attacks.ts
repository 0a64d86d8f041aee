import * as v from "valibot";
import { areHostile, findUnits, idsOf, type Battle, type Unit } from "./battle";
import {
  MAX_BUDGET,
  pay,
  payForAttack,
  payForReaction,
  type BudgetedBattle,
  type BudgetedUnit,
  type Payment,
} from "./budget";
import {
  deedCommand,
  fitnessObjection,
  isSeated,
  turnObjection,
  type Command,
  type CommandRule,
  type Seated,
} from "./command";
import type { Fields } from "./command-reader";
import type { Draft } from "./draft";
import { invalid, refuse, type Problem } from "./result";
import { idsSchema, textSchema, wholeNumber } from "./schemas";

// C7 and C8: attacks whose reach a rule set decides, and whose rolls and damage the game system does.

const WEAPON_KINDS = ["melee", "thrown", "ranged"] as const;
export const TARGETED_KINDS = [...WEAPON_KINDS, "touch", "spell"] as const;
export const ATTACK_KINDS = [...TARGETED_KINDS, "self"] as const;
export const SPELL_RANGES = ["close", "near", "far", "veryFar"] as const;

export type AttackKind = (typeof ATTACK_KINDS)[number];
export type TargetedKind = (typeof TARGETED_KINDS)[number];
export type SpellRange = (typeof SPELL_RANGES)[number];

export interface Aim {
  readonly kind: TargetedKind;
  readonly range?: SpellRange | undefined;
}

export interface Reach {
  readonly objection?: Problem | undefined;
  readonly extreme?: boolean;
  /** Copied to the verdict and the event. */
  readonly details?: Readonly<Record<string, unknown>>;
}

export type ReachRule<B extends Battle> = (battle: B, unit: Seated<B>, target: Seated<B>, aim: Aim) => Reach;

export const WITHIN_REACH: Reach = {};

// Offers leave most of these out, and are judged fastest when no default has to be filled in.
const markSchema = v.optional(v.boolean());
const attackEntries = {
  kind: v.picklist(ATTACK_KINDS),
  targets: v.optional(idsSchema, []),
  range: v.optional(v.picklist(SPELL_RANGES)),
  reaction: markSchema,
  /** The attacker names no target, as when rolling from a sheet. It is enough that somebody is in reach. */
  untargeted: markSchema,
  /** Outside the budget, as a bonus action is. Honoured only with `repeatAttacks`, where the game system counts. */
  free: markSchema,
  /** How many actions it takes, where a game system has longer spells. */
  cost: v.optional(wholeNumber(1, MAX_BUDGET)),
  /** The weapon's or spell's name, for the log. */
  item: v.optional(textSchema),
};

type Attack = Fields<typeof attackEntries>;

const WEAPONS: ReadonlySet<AttackKind> = new Set(WEAPON_KINDS);
export const isWeapon = (kind: AttackKind): boolean => WEAPONS.has(kind);

function mayTarget(unit: Unit, target: Unit, kind: TargetedKind): Problem | undefined {
  // The refusal names nobody, and is the one that a unit which has left gets.
  if (target.hidden && target.id !== unit.id) return { code: "noSuchTarget" };
  return isWeapon(kind) && !areHostile(unit, target) ? { code: "notHostile", target: target.id } : undefined;
}

function possibleTargets<B extends Battle>(battle: B, unit: Unit, kind: TargetedKind): Seated<B>[] {
  const units: readonly B["units"][number][] = battle.units;
  return units.filter((target): target is Seated<B> => isSeated(target) && !mayTarget(unit, target, kind));
}

function attackTiming(battle: Battle, unit: Unit, { reaction }: Attack): Problem | undefined {
  if (!reaction) return turnObjection(battle, unit);
  return fitnessObjection(battle, unit) ?? (unit.acting ? { code: "reactionOnOwnTurn", unit: unit.id } : undefined);
}

function attackPayment({ options }: BudgetedBattle, unit: BudgetedUnit, { reaction, free, cost = 1 }: Attack): Payment {
  if (reaction) return payForReaction(options, unit);
  return free && options.repeatAttacks ? pay(unit, 0, 0) : payForAttack(options, unit, cost);
}

function reachOfAll(reaches: readonly Reach[]): Reach {
  const refusals = reaches.flatMap(({ objection }) => objection ?? []);
  return {
    objection: refusals.find(({ code }) => code === "noSuchTarget") ?? refusals[0],
    extreme: reaches.some(({ extreme }) => extreme),
  };
}

function reachOfAny(reaches: readonly Reach[]): Reach {
  if (reaches.some(({ objection }) => !objection)) return WITHIN_REACH;
  return { objection: reaches[0]?.objection ?? { code: "nobodyToTarget" } };
}

function recordAttack(draft: Draft, unit: Unit, targets: readonly Unit[], attack: Attack, reach: Reach): void {
  const { kind, reaction, item } = attack;
  const marks = { ...reach.details, ...(reach.extreme && { extreme: true }), ...(reaction && { reaction }) };
  draft.emit({ ...marks, type: "attacked", unit: unit.id, kind, targets: idsOf(targets), ...(item && { item }) });
}

const isAimed = (attack: Attack): attack is Attack & Aim => attack.kind !== "self";

export function attackCommand<B extends BudgetedBattle>(reachOf: ReachRule<B>): CommandRule<B> {
  const reachTo: ReachRule<B> = (battle, unit, target, aim) => {
    const objection = mayTarget(unit, target, aim.kind);
    return objection ? { objection } : reachOf(battle, unit, target, aim);
  };

  function reachToSeveral(battle: B, unit: Seated<B>, targets: readonly Seated<B>[], aim: Aim): Reach {
    const reachToEach = (units: readonly Seated<B>[]): Reach[] => units.map((each) => reachTo(battle, unit, each, aim));
    return targets.length > 0
      ? reachOfAll(reachToEach(targets))
      : reachOfAny(reachToEach(possibleTargets(battle, unit, aim.kind)));
  }

  return deedCommand<B, typeof attackEntries>(
    attackEntries,
    (battle, unit, attack) => {
      const found = findUnits(battle, isAimed(attack) ? attack.targets : []);
      if (!found.ok) return found;
      const targets = found.units;
      if (!targets.every(isSeated)) return refuse({ code: "noSuchTarget" });

      let reach = WITHIN_REACH;
      if (isAimed(attack)) {
        if (targets.length === 0 && !attack.untargeted) return invalid("badField", { field: "command.targets" });
        const sole = targets.length === 1 && targets[0];
        reach = sole ? reachTo(battle, unit, sole, attack) : reachToSeveral(battle, unit, targets, attack);
      }

      const { budget, objection } = attackPayment(battle, unit, attack);
      return {
        extreme: reach.extreme,
        details: { inReach: !reach.objection, ...reach.details },
        objection: objection ?? reach.objection,
        apply(draft: Draft<BudgetedBattle>) {
          draft.update(unit.id, { budget });
          recordAttack(draft, unit, targets, attack, reach);
        },
      };
    },
    attackTiming,
  );
}

/** One attack of each kind on each unit that it may be aimed at: as reactions, when the unit is not acting. */
export function attackOffers(battle: Battle, unit: Unit): Command[] {
  const offer = (kind: AttackKind, targets: string[]): Command =>
    unit.acting
      ? { type: "attack", unit: unit.id, kind, targets }
      : { type: "attack", unit: unit.id, kind, targets, reaction: true };
  const offers: Command[] = [];
  // Target by target, so that a large battle is walked once and not once for each kind.
  for (const target of battle.units.filter(isSeated)) {
    const targets = [target.id];
    for (const kind of TARGETED_KINDS) if (!mayTarget(unit, target, kind)) offers.push(offer(kind, targets));
  }
  offers.push(offer("self", []));
  return offers;
}
