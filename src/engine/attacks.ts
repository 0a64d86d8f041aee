import * as v from "valibot";
import { areHostile, findUnits, idsOf, isActive, type Battle, type Draft, type Unit, type UnitOf } from "./battle";
import {
  countEntries,
  extraEntries,
  extraMark,
  isInRoutine,
  MAX_BUDGET,
  pay,
  payBonusAction,
  payForAttack,
  payForReaction,
  type BudgetedBattle,
  type BudgetedUnit,
  type Payment,
} from "./budget";
import {
  actionCommand,
  ANSWER,
  ATTACK,
  fitnessObjection,
  isSeated,
  type CommandIn,
  type Seated,
  type UnitRule,
} from "./command";
import { actingObjection } from "./conditions";
import { areAtOneHeight, heightProblem } from "./flight";
import { firstObjection, invalid, listObjections, refuse, type Objections, type Problem, type Refusal } from "./result";
import type { Plan } from "./rule-set";
import { flagSchema, textSchema, wholeNumber, type Fields } from "./schemas";
import { terrainAround } from "./terrain";
import { SPELL_RANGES, strikeEntries, TARGETED_KINDS, targetsField, WEAPON_KINDS } from "./vocabulary";

/** A key for each crowd that a unit stands in: its line, its place, its huddle. */
type CrowdRule<B extends Battle> = (unit: UnitOf<B>) => string[];

/** The hidden units in each crowd that an area takes in whole. The attacker may spare itself, and another side. */
function hiddenInArea<B extends Battle>(
  battle: B,
  attacker: Unit,
  targets: readonly UnitOf<B>[],
  crowdsOf: CrowdRule<B>,
): string[] {
  const named = new Set([attacker.id, ...idsOf(targets)]);
  const sides = new Set(targets.map(({ side }) => side));
  const others: UnitOf<B>[] = battle.units.filter((unit) => unit.at !== null && !named.has(unit.id));
  const spared = others.filter((unit) => !unit.hidden && !unit.object && isActive(unit) && sides.has(unit.side));
  const whole = new Set(targets.flatMap(crowdsOf));
  for (const crowd of spared.flatMap(crowdsOf)) whole.delete(crowd);
  return idsOf(others.filter((unit) => unit.hidden && crowdsOf(unit).some((crowd) => whole.has(crowd))));
}

// Attacks whose reach a rule set decides, and whose rolls and damage the game system does.

export const ATTACK_KINDS = [...TARGETED_KINDS, "self"] as const;
export { SPELL_RANGES };

export type AttackKind = (typeof ATTACK_KINDS)[number];
export type TargetedKind = (typeof TARGETED_KINDS)[number];

export interface Aim {
  readonly kind: TargetedKind;
  readonly range?: (typeof SPELL_RANGES)[number] | undefined;
  readonly area?: boolean;
}

export interface Reach {
  readonly objection?: Objections;
  readonly extreme?: boolean;
  /** Copied to the verdict and the event. */
  readonly details?: { readonly range?: string; readonly pointBlank?: boolean; readonly cover?: string[] };
}

export type ReachRule<B extends Battle> = (battle: B, unit: Seated<B>, target: Seated<B>, aim: Aim) => Reach;

export const WITHIN_REACH: Reach = {};

export const attackEntries = {
  kind: v.picklist(ATTACK_KINDS),
  targets: v.optional(targetsField, []),
  range: v.optional(v.picklist(SPELL_RANGES)),
  reaction: flagSchema,
  area: flagSchema,
  /** The attacker names no target, as when rolling from a sheet. It is enough that some unit is in reach. */
  untargeted: flagSchema,
  /** Outside the budget, as a bonus action is. Honoured only with `repeatAttacks`, where the game system counts. */
  free: flagSchema,
  /** How many actions it takes, where a game system has longer spells. */
  cost: v.optional(wholeNumber(1, MAX_BUDGET)),
  /** The weapon's or spell's name, for the log. */
  item: v.optional(textSchema),
  ...strikeEntries,
  ...extraEntries,
  ...countEntries,
  /** It gives a free Move, if it takes an action or the bonus action, or is an extra. */
  dashes: v.optional(v.boolean()),
  /** Its dice are rolled already, so with `override` it is charged even while a move waits for answers. */
  rolled: v.optional(v.boolean()),
};

export type Attack = Fields<typeof attackEntries>;

const WEAPONS: ReadonlySet<AttackKind> = new Set(WEAPON_KINDS);
export const isWeapon = (kind: AttackKind): boolean => WEAPONS.has(kind);

function targetProblem(unit: Unit, target: Unit, kind: TargetedKind): Problem | undefined {
  // A hidden unit gets the same nameless refusal as one that has left, so that it is not given away.
  if (target.hidden && target.id !== unit.id) return { code: "noSuchTarget" };
  const isFriend = !areHostile(unit, target) && !target.object;
  return isWeapon(kind) && isFriend ? { code: "notHostile", target: target.id } : undefined;
}

export const isAtArmsLength = (kind: AttackKind): boolean => kind === "melee" || kind === "touch";

/** The objection that height or darkness raises against an attack, whatever the rule set's reach. */
function hindranceTo(battle: Battle, unit: Unit, target: Unit, aim: Aim): Problem | undefined {
  if (isAtArmsLength(aim.kind)) return areAtOneHeight(unit, target) ? undefined : heightProblem(target, unit.flies);
  return !aim.area && terrainAround(battle, target, unit)?.dark ? { code: "inTheDark", target: target.id } : undefined;
}

function coverOf(battle: Battle, unit: Unit, targets: readonly Unit[], kind: AttackKind): { cover?: string[] } {
  if (!battle.terrain || isAtArmsLength(kind)) return {};
  const covered = targets.filter((target) => !target.hidden && terrainAround(battle, target, unit)?.cover);
  return covered.length > 0 ? { cover: idsOf(covered) } : {};
}

function possibleTargets<B extends Battle>(battle: B, unit: Unit, kind: TargetedKind): Seated<B>[] {
  const units: readonly B["units"][number][] = battle.units;
  return units.filter((target): target is Seated<B> => isSeated(target) && !targetProblem(unit, target, kind));
}

/** A unit that is down may still make a reaction that is an extra, such as a dying blow. */
function attackFitness(battle: BudgetedBattle, unit: Unit, attack: Attack): Objections {
  const unfit = fitnessObjection(battle, unit);
  const isDyingBlow = unfit?.code === "unitDown" && attack.reaction && extraMark(battle, attack).extra;
  return [isDyingBlow ? undefined : unfit, actingObjection(unit)];
}

export function attackTiming(battle: BudgetedBattle, unit: Unit, attack: Attack): Objections {
  const code = attack.reaction ? "reactionOnOwnTurn" : "notItsTurn";
  return [attackFitness(battle, unit, attack), unit.acting === attack.reaction ? { code, unit: unit.id } : undefined];
}

function attackPayment(battle: BudgetedBattle, unit: BudgetedUnit, attack: Attack): Payment {
  const { options } = battle;
  const { reaction, free, cost = 1 } = attack;
  if (extraMark(battle, attack).extra) return pay(unit, 0, 0);
  if (reaction) return payForReaction(options, unit);
  if (free && options.repeatAttacks) return attack.bonus ? payBonusAction(options, unit) : pay(unit, 0, 0);
  return isInRoutine(battle, unit) ? payForAttack(options, unit, 0, {}) : payForAttack(options, unit, cost, attack);
}

export function withDash(battle: BudgetedBattle, unit: BudgetedUnit, attack: Attack): Payment {
  const { budget, objection } = attackPayment(battle, unit, attack);
  const isPaid = budget.actions < unit.budget.actions || budget.bonusSpent !== unit.budget.bonusSpent;
  const gains = attack.dashes && (isPaid || extraMark(battle, attack).extra) && budget.freeMoves < MAX_BUDGET;
  return { budget: gains ? { ...budget, freeMoves: budget.freeMoves + 1 } : budget, objection };
}

function reachOfAll(reaches: readonly Reach[]): Reach {
  const objections = listObjections(reaches.map(({ objection }) => objection));
  return {
    objection: [objections.find(({ code }) => code === "noSuchTarget"), objections],
    extreme: reaches.some(({ extreme }) => extreme),
  };
}

function reachOfAny(reaches: readonly Reach[]): Reach {
  if (reaches.some(({ objection }) => !firstObjection(objection))) return WITHIN_REACH;
  return { objection: reaches[0]?.objection ?? { code: "nobodyToTarget" } };
}

const isAimed = (attack: Attack): attack is Attack & Aim => attack.kind !== "self";

/** Plans an attack with its cost, whoever's turn it is. */
type AttackPlanner<B extends Battle> = (battle: B, unit: Seated<B>, attack: Attack) => Plan<B> | Refusal;

/** The attack command and the query about reach, for a rule set that decides reach in this way. */
export function attackRules<B extends BudgetedBattle>(
  reachByPlace: ReachRule<B>,
  crowdsOf: CrowdRule<B>,
): Record<"attack" | "reachQuery", UnitRule<B, typeof attackEntries>> & { readonly plan: AttackPlanner<B> } {
  const reachOf: ReachRule<B> = (battle, unit, target, aim) => {
    const reach = reachByPlace(battle, unit, target, aim);
    const hindrance = hindranceTo(battle, unit, target, aim);
    if (!hindrance) return reach;
    // For a melee or touch attack, height is reported first, because coming nearer would not help.
    return {
      ...reach,
      objection: isAtArmsLength(aim.kind) ? [hindrance, reach.objection] : [reach.objection, hindrance],
    };
  };

  const reachTo: ReachRule<B> = (battle, unit, target, aim) => {
    const objection = targetProblem(unit, target, aim.kind);
    if (!objection) return reachOf(battle, unit, target, aim);
    // How far off a hidden unit is must not show, even in the log of an override.
    return { objection: [objection, target.hidden ? undefined : reachOf(battle, unit, target, aim).objection] };
  };

  function reachToTargets(battle: B, unit: Seated<B>, targets: readonly Seated<B>[], aim: Aim): Reach {
    const reachToOne = (target: Seated<B>): Reach => reachTo(battle, unit, target, aim);
    const [first, second] = targets;
    if (!first) return reachOfAny(possibleTargets(battle, unit, aim.kind).map(reachToOne));
    return second ? reachOfAll(targets.map(reachToOne)) : reachToOne(first);
  }

  function planAttack(battle: B, unit: Seated<B>, attack: Attack, payment: Payment): Plan<B> | Refusal {
    const found = findUnits(battle, isAimed(attack) ? attack.targets : []);
    if (!found.ok) return found;
    const targets = found.units;
    if (!targets.every(isSeated)) return refuse({ code: "noSuchTarget" });
    if (isAimed(attack) && targets.length === 0 && !attack.untargeted)
      return invalid("badField", { field: "command.targets" });

    const reach = isAimed(attack) ? reachToTargets(battle, unit, targets, attack) : WITHIN_REACH;
    const cover = coverOf(battle, unit, targets, attack.kind);
    const mark = extraMark(battle, attack);
    return {
      extreme: reach.extreme,
      details: { inReach: !firstObjection(reach.objection), ...reach.details, ...cover, ...mark },
      objection: [payment.objection, reach.objection],
      apply(draft: Draft<BudgetedBattle>) {
        draft.update(unit.id, { budget: payment.budget });
        const { kind, reaction, item, outcome, working } = attack;
        const marks = {
          ...reach.details,
          ...cover,
          ...mark,
          ...(outcome && { outcome, working }),
          ...(reach.extreme && { extreme: true }),
          ...(reaction && { reaction }),
        };
        draft.emit({ ...marks, type: "attacked", unit: unit.id, kind, targets: idsOf(targets), ...(item && { item }) });
        const unseen = attack.area ? hiddenInArea(battle, unit, targets, crowdsOf) : [];
        if (unseen.length > 0) draft.emit({ type: "hiddenInArea", units: unseen });
      },
    };
  }

  const plan: AttackPlanner<B> = (battle, unit, attack) =>
    planAttack(battle, unit, attack, withDash(battle, unit, attack));
  return {
    plan,
    attack: actionCommand<B, typeof attackEntries>(ATTACK, attackEntries, plan, attackTiming),
    reachQuery: actionCommand<B, typeof attackEntries>(
      ANSWER,
      attackEntries,
      (battle, unit, attack) => planAttack(battle, unit, attack, pay(unit, 0, 0)),
      attackFitness,
    ),
  };
}

type AttackCommand = CommandIn<{ attack: UnitRule<Battle, typeof attackEntries> }>;

/** One attack of each kind on each unit that it may be aimed at: as reactions, when the unit is not acting. */
export function attackOffers(battle: Battle, unit: Unit): AttackCommand[] {
  const timing = unit.acting ? {} : { reaction: true };
  const offer = (kind: AttackKind, targets: string[]): AttackCommand => ({
    type: "attack",
    unit: unit.id,
    kind,
    targets,
    ...timing,
  });
  const offers: AttackCommand[] = [];
  for (const target of battle.units.filter(isSeated)) {
    for (const kind of TARGETED_KINDS) if (!targetProblem(unit, target, kind)) offers.push(offer(kind, [target.id]));
  }
  return [...offers, offer("self", [])];
}
