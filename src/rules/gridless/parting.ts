import * as v from "valibot";
import { TARGETED_KINDS } from "../../engine/attack-kinds";
import { findUnit, idsOf, isActive, isSeating } from "../../engine/battle";
import { payFromNextTurn } from "../../engine/budget";
import { ANSWER, ATTACK, battleCommand, GM_ONLY, MOVEMENT, unitCommand, type CommandRules } from "../../engine/command";
import type { Draft } from "../../engine/draft";
import { areAtOneHeight, changeHeight } from "../../engine/flight";
import { memoize } from "../../engine/memoize";
import { refuse } from "../../engine/result";
import { textSchema } from "../../engine/schemas";
import { meetHazards } from "../../engine/terrain";
import { isInPlay, threatens } from "./engagement";
import { gatherAround, lift, shift } from "./position";
import { areClose } from "./range";
import { gridlessMove, type GridlessBattle, type GridlessMove, type GridlessUnit } from "./state";

// The attacks that a move draws, and the move that waits for them.

function attackersOf(battle: GridlessBattle, unit: GridlessUnit, exposedIn: readonly string[]): string[] {
  if (isSeating(battle) || !isInPlay(unit)) return [];
  const inReach = battle.units.filter(
    (other) => other.at !== null && (areClose(battle, unit, other) || exposedIn.includes(other.at)),
  );
  return idsOf(inReach.filter((other) => threatens(other, unit) && other.budget.owed < battle.options.actions));
}

const closeAttackersOf = memoize((battle: GridlessBattle, unit: GridlessUnit) => attackersOf(battle, unit, []));

/** Who may attack a unit that leaves by a route, in initiative order. */
export function provokedBy(
  battle: GridlessBattle,
  unit: GridlessUnit,
  exposedIn: readonly string[],
): readonly string[] {
  return exposedIn.length === 0 ? closeAttackersOf(battle, unit) : attackersOf(battle, unit, exposedIn);
}

export function stillToAnswer(battle: GridlessBattle): readonly string[] {
  const move = gridlessMove.of(battle);
  const mover = move && findUnit(battle, move.unit);
  return mover ? provokedBy(battle, mover, move.exposedIn).filter((id) => !move.answered.includes(id)) : [];
}

export type Arrival = Pick<GridlessMove, "unit" | "to" | "closeTo" | "aloft" | "legs">;

/**
 * The places that a move enters: none for a step aside, and the unit's own for a change of height. An overridden move
 * with no route has no legs, and enters only its goal.
 */
export function placesEntered(from: string | null, { to, aloft, legs = [] }: Arrival): string[] {
  if (legs.length > 0) return legs.map((leg) => leg.to);
  return to === from && aloft === undefined ? [] : [to];
}

export function arrive(draft: Draft<GridlessBattle>, move: Arrival): void {
  const { unit, to, closeTo, aloft } = move;
  const target = closeTo === null ? undefined : findUnit(draft.battle, closeTo);
  const entered = placesEntered(draft.unit(unit).at, move);
  gridlessMove.set(draft, null);
  if (aloft !== undefined) {
    changeHeight(draft, lift, [unit], aloft);
  } else if (target?.at === to && areAtOneHeight(target, draft.unit(unit))) {
    gatherAround(draft, [unit], target.id);
    draft.emit({ type: "closedWith", unit, target: target.id, to });
  } else {
    shift(draft, [unit], to);
    draft.emit({ type: "moved", unit, to });
  }
  meetHazards(draft, unit, entered);
}

export function settlePendingMove(draft: Draft<GridlessBattle>): void {
  const move = gridlessMove.of(draft.battle);
  if (!move) return;
  if (!isActive(draft.unit(move.unit))) gridlessMove.lapse(draft);
  else if (!move.attacked && stillToAnswer(draft.battle).length === 0) arrive(draft, move);
}

const reactEntries = { take: v.boolean(), kind: v.optional(v.picklist(TARGETED_KINDS)), item: v.optional(textSchema) };

export const partingCommands = {
  react: unitCommand({ ...ANSWER, ...ATTACK }, reactEntries, (battle, unit, { take, kind, item }) => {
    const move = gridlessMove.of(battle);
    const turn = stillToAnswer(battle).indexOf(unit.id);
    if (!move || turn < 0) return refuse({ code: "noPartingAttack", unit: unit.id });
    return {
      objection: turn > 0 ? { code: "othersAnswerFirst", unit: unit.id } : undefined,
      apply(draft) {
        const parties = { unit: unit.id, target: move.unit };
        gridlessMove.answer(draft, { ...move, attacked: move.attacked || take }, [unit.id]);
        if (!take) return draft.emit({ type: "letGo", ...parties });
        draft.update(unit.id, { budget: payFromNextTurn(battle.options, unit).budget });
        draft.emit({ type: "partingAttack", ...parties, ...(kind && { kind }), ...(item && { item }) });
      },
    };
  }),

  resume: unitCommand({ ...ANSWER, ...MOVEMENT, awaitsDamage: true }, {}, (battle, unit) => {
    const move = gridlessMove.of(battle);
    if (move?.unit !== unit.id) return refuse({ code: "noMoveWaiting", unit: unit.id });
    return {
      objection: stillToAnswer(battle).length > 0 ? { code: "partingAttacksFirst" } : undefined,
      apply: (draft) => arrive(draft, move),
    };
  }),

  /** Declines for everyone who is still to answer. */
  waiveAttacks: battleCommand({ ...GM_ONLY, answersForAll: true }, {}, (battle) => {
    const move = gridlessMove.of(battle);
    const units = stillToAnswer(battle);
    if (!move || units.length === 0) return refuse({ code: "nobodyToAnswer" });
    return {
      apply(draft) {
        gridlessMove.answer(draft, move, units);
        draft.emit({ type: "allLetGo", target: move.unit });
      },
    };
  }),
} satisfies CommandRules<GridlessBattle>;
