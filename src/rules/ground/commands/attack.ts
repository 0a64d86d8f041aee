import * as v from "valibot";
import { areHostile, findUnits, idsOf, isActive, type Draft } from "../../../engine/battle";
import { actionCommand, ANSWER, ATTACK, isSeated, unitCommand, type CommandRules } from "../../../engine/command";
import { firstObjection, invalid, refuse, type Objections, type Problem, type Refusal } from "../../../engine/result";
import type { Plan } from "../../../engine/rule-set";
import { idSchema, listOf } from "../../../engine/schemas";
import { marked } from "../../../engine/vocabulary";
import { distance, isCover, isSameSquare, refuseOffBoard } from "../grid";
import {
  consentProblem,
  groundUnitsAt,
  hostileInfantryAt,
  isVisible,
  ridesUnseen,
  spotterOf,
  SPOTTING_RANGE,
  type Spotter,
} from "../presence";
import { counterattackOf } from "../routes";
import {
  groundMove,
  hasMark,
  squareField,
  withMarks,
  type GroundBattle,
  type GroundUnit,
  type Mark,
  type Placed,
  type Square,
} from "../state";
import { attackOf, dcOf, hasTrait, isAir, isCapital, isFoot, typeOf } from "../stats";

/** The terms of a d20 roll, and its chance of success. */
interface RollOdds {
  readonly bonus: number;
  readonly dc: number;
  /** From 0 to 1. */
  readonly chance: number;
}

export const chanceOf = (bonus: number, dc: number): number =>
  Math.max(0, Math.min(20, Math.floor(21 + bonus - dc))) / 20;
export const oddsOf = (bonus: number, dc: number): RollOdds => ({ bonus, dc, chance: chanceOf(bonus, dc) });

export const COVER_BONUS = 2;

function isCoveredFrom(battle: GroundBattle, unit: Placed, target: GroundUnit): boolean {
  return isCover(battle, target.at) && !isAir(battle, target) && !isSameSquare(unit.at, target.at);
}

/** Cover is no help against a blast. */
export function oddsAgainst(
  battle: GroundBattle,
  unit: Placed,
  target: GroundUnit,
  isBlast: boolean = false,
): RollOdds {
  const isUnderfoot =
    hasTrait(battle, unit, "speeder") && hasTrait(battle, target, "wader") && isSameSquare(unit.at, target.at);
  const bonus = attackOf(battle, unit) + (isUnderfoot ? battle.options.speederBonus : 0);
  return oddsOf(bonus, dcOf(battle, target) + (!isBlast && isCoveredFrom(battle, unit, target) ? COVER_BONUS : 0));
}

/** Resolves one roll and deducts the HP. Units fall only after the whole command has been applied. */
function strike(draft: Draft<GroundBattle>, unit: string, target: string, odds: RollOdds, die: number): void {
  const { bonus, dc } = odds;
  const total = die + bonus;
  draft.emit({ type: total >= dc ? "hit" : "missed", unit, target, die, bonus, total, dc });
  if (total < dc) return;
  const hp = Math.max(0, draft.unit(target).hp - 1);
  draft.update(target, { hp });
  // An event of its own, which is still shown when the attacker is hidden. At 0 HP its fall is shown instead.
  if (hp > 0) draft.emit({ type: "damaged", unit: target, hp });
}

/** Why the unit has no attack to spend, on anything. */
export function attackObjection(battle: GroundBattle, unit: GroundUnit, count: number = 1): Objections {
  const { id } = unit;
  const walked = hasMark(unit, "walked");
  return [
    unit.attacks < count ? { code: unit.attacks ? "tooFewAttacks" : "noAttacksLeft", unit: id } : undefined,
    walked && hasMark(unit, "startedInMelee") ? { code: "retreatedFromMelee", unit: id } : undefined,
    walked && hasTrait(battle, unit, "heavyWeapons") ? { code: "heavyWeaponsWalked", unit: id } : undefined,
  ];
}

export const passengerObjection = ({ id, aboard }: GroundUnit): Problem | undefined =>
  aboard ? { code: "isPassenger", unit: id } : undefined;

export function afterAttacks(unit: GroundUnit, count: number, ...marks: Mark[]): Pick<GroundUnit, "attacks" | "marks"> {
  return { attacks: Math.max(0, unit.attacks - count), marks: withMarks(unit, "attacked", ...marks) };
}

type Planned = Plan<GroundBattle> | Refusal;

/**
 * Heavy weapons attack their own square only as the turn's one attack, and cannot fire out of a square that hostile
 * infantry shares. `isFirst` is false for a command with several attacks too.
 */
function heavyWeaponsObjection(battle: GroundBattle, unit: Placed, range: number, isFirst: boolean): Objections {
  if (range === 0) return isFirst ? undefined : { code: "closeAttackAlone", unit: unit.id };
  const isPinned = hostileInfantryAt(battle, unit, unit.at).some(isVisible);
  return [
    hasMark(unit, "attackedClose") ? { code: "closeAttackAlone", unit: unit.id } : undefined,
    isPinned ? { code: "pinned", unit: unit.id } : undefined,
  ];
}

function reachObjection(
  battle: GroundBattle,
  unit: Placed,
  at: Square,
  count: number,
  spotter: Spotter = spotterOf(battle, unit, at),
): Objections {
  const range = distance(battle, unit.at, at);
  const [least, most] = typeOf(battle, unit).range;
  const isArtillery = hasTrait(battle, unit, "artillery");
  const isUnspotted = isArtillery && spotter === undefined;
  const isFirst = count === 1 && !hasMark(unit, "attacked");
  return [
    isArtillery && range === 0 ? { code: "ownSquare" } : undefined,
    range < least ? { code: "belowRange", range, least } : undefined,
    range > most ? { code: "aboveRange", range, most } : undefined,
    isUnspotted ? { code: "noSpotter", squares: SPOTTING_RANGE } : undefined,
    hasTrait(battle, unit, "heavyWeapons") ? heavyWeaponsObjection(battle, unit, range, isFirst) : undefined,
  ];
}

/** Boarding is for a unit on foot in a carrier's square, as its only attack of the turn. */
function boardingObjection(battle: GroundBattle, unit: Placed, target: Placed, count: number): Objections {
  const isCarrier = !!target.aboard || hasTrait(battle, target, "carrier");
  return [
    isFoot(battle, unit) ? undefined : { code: "boardingNeedsFoot" },
    isCarrier && isSameSquare(unit.at, target.at) ? undefined : { code: "boardingNeedsCarrier" },
    count > 1 || hasMark(unit, "attacked") ? { code: "boardingAlone" } : undefined,
  ];
}

function aimObjection(
  battle: GroundBattle,
  unit: Placed,
  target: Placed,
  count: number,
  boarding: boolean,
): Objections {
  const unfit: Objections = [
    areHostile(unit, target) ? undefined : { code: "notHostile", target: target.id },
    target.aboard && !boarding ? { code: "targetAboard", target: target.id } : undefined,
  ];
  const repels = unit.aboard && !boarding && target.boarded === unit.aboard && isSameSquare(unit.at, target.at);
  if (repels) return unfit;
  const mustShell = hasTrait(battle, unit, "artillery") && !isCapital(battle, target);
  return [
    unfit,
    passengerObjection(unit),
    mustShell ? { code: "shellSquares" } : undefined,
    boarding ? boardingObjection(battle, unit, target, count) : undefined,
    reachObjection(battle, unit, target.at, count),
  ];
}

/** Each target named is one attack and one roll. */
function planShots(battle: GroundBattle, unit: Placed, ids: readonly string[], boarding: boolean): Planned {
  const found = findUnits(battle, ids);
  if (!found.ok) return found;
  const targets = found.units.filter(isSeated);
  const [first] = targets;
  const count = ids.length;
  if (!first || targets.length < count) return refuse({ code: "noSuchTarget" });

  const isUnseen = targets.some((target) => target.hidden || ridesUnseen(battle, target));
  const unseen: Problem | undefined = isUnseen ? { code: "noSuchTarget" } : undefined;
  const problem = firstObjection(
    targets.map((each) => (isActive(each) ? consentProblem(unit, each) : { code: "targetDown", target: each.id })),
  );
  if (problem) return refuse(unseen ?? problem);

  const aim = targets.map((target) => aimObjection(battle, unit, target, count, boarding));
  const isClose = isSameSquare(unit.at, first.at);
  const covered = unseen ? [] : targets.filter((target) => isCoveredFrom(battle, unit, target));
  const isOnlyAttack = boarding || (isClose && !unit.aboard && hasTrait(battle, unit, "heavyWeapons"));
  return {
    // How far off a hidden unit is must not show, even in the log of an override.
    objection: [unseen, attackObjection(battle, unit, count), unseen ? undefined : aim],
    dice: count,
    details: {
      spotter: spotterOf(battle, unit, first.at) ?? null,
      inReach: !firstObjection(aim),
      ...oddsAgainst(battle, unit, first),
      ...(covered.length > 0 && { cover: [...new Set(idsOf(covered))] }),
    },
    apply(draft, faces) {
      const spent = isOnlyAttack ? unit.attacks : count;
      draft.update(unit.id, isClose ? afterAttacks(unit, spent, "attackedClose") : afterAttacks(unit, spent));
      if (boarding) {
        const carrier = first.aboard ?? first.id;
        draft.update(unit.id, { boarded: carrier });
        draft.emit({ type: "boarded", unit: unit.id, carrier });
      }
      targets.forEach((each, index) =>
        strike(draft, unit.id, each.id, oddsAgainst(battle, unit, each), faces[index] ?? 0),
      );
    },
  };
}

/** A shell is one roll, compared with the DC of each ground unit in the square. */
function planBlast(battle: GroundBattle, unit: Placed, square: Square): Planned {
  const offBoard = refuseOffBoard(battle, [square]);
  if (offBoard) return offBoard;
  if (!hasTrait(battle, unit, "artillery")) return refuse({ code: "notArtillery", unit: unit.id });
  const spotter = spotterOf(battle, unit, square);
  const beyondReach = reachObjection(battle, unit, square, 1, spotter);
  const objection = [passengerObjection(unit), attackObjection(battle, unit), beyondReach];
  const victims = groundUnitsAt(battle, square);
  const seen = victims.filter(isVisible);
  const problem = firstObjection(victims.map((victim) => consentProblem(unit, victim)));
  if (problem) return refuse(firstObjection(objection) ?? problem);
  return {
    objection,
    dice: 1,
    details: {
      spotter: spotter ?? null,
      inReach: !firstObjection(beyondReach),
      targets: idsOf(seen),
      friends: idsOf(seen.filter((victim) => !areHostile(unit, victim))),
      victims: seen.map((victim) => ({ target: victim.id, ...oddsAgainst(battle, unit, victim, true) })),
    },
    apply(draft, [die = 0]) {
      const bonus = attackOf(battle, unit);
      draft.update(unit.id, afterAttacks(unit, 1));
      draft.emit({ type: "shelled", unit: unit.id, square, die, bonus, total: die + bonus });
      for (const victim of victims) strike(draft, unit.id, victim.id, oddsAgainst(battle, unit, victim, true), die);
    },
  };
}

const attackEntries = {
  targets: v.optional(marked("aim", listOf(idSchema)), []),
  square: v.optional(squareField),
  boarding: v.optional(v.boolean()),
};

export const attackCommands = {
  attack: actionCommand(ATTACK, attackEntries, (battle, unit, { targets, square, boarding = false }) => {
    if (square && targets.length === 0) return planBlast(battle, unit, square);
    if (!square && targets.length > 0) return planShots(battle, unit, targets, boarding);
    return invalid("badField", { field: "command.targets" });
  }),

  /** The attack is free, and the walker goes on by itself after the last answer. */
  react: unitCommand({ ...ANSWER, ...ATTACK }, { take: v.boolean() }, (battle, unit, { take }) => {
    const chance = counterattackOf(battle);
    if (chance?.asked.id !== unit.id) return refuse({ code: "noCounterattack", unit: unit.id });
    const { asked, mover, move } = chance;
    const odds = oddsAgainst(battle, asked, mover);
    return {
      dice: take ? 1 : 0,
      details: { ...odds, target: mover.id },
      apply(draft, [die = 0]) {
        groundMove.answer(draft, move, [unit.id]);
        draft.emit({ type: take ? "counterattacked" : "letPass", unit: unit.id, target: mover.id });
        if (take) strike(draft, unit.id, mover.id, odds, die);
      },
    };
  }),
} satisfies CommandRules<GroundBattle>;
