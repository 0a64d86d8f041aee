import * as v from "valibot";
import { TARGETED_KINDS } from "../../engine/attacks";
import { findUnit, idsOf, isActive, isSeating } from "../../engine/battle";
import { payFromNextTurn } from "../../engine/budget";
import { battleCommand, GM_ONLY, OWNER, unitCommand, type CommandRule } from "../../engine/command";
import type { Draft } from "../../engine/draft";
import { memoize } from "../../engine/memoize";
import { refuse } from "../../engine/result";
import { textSchema } from "../../engine/schemas";
import { keyedCache } from "./cache";
import { isInPlay, threatens } from "./engagement";
import { gatherAround, lapseMove, shift } from "./position";
import { measureFrom } from "./range";
import type { GridlessBattle, GridlessUnit, WaitingMove } from "./state";

// Z10 and C11: the attacks that a move draws, and the move that waits for them.

const provocations = keyedCache<readonly string[]>();

/** Who may attack a unit that leaves by a route, in initiative order. */
export function provokedBy(
  battle: GridlessBattle,
  unit: GridlessUnit,
  exposedIn: readonly string[],
): readonly string[] {
  return provocations(battle, JSON.stringify([unit.id, exposedIn]), () => {
    if (isSeating(battle) || !isInPlay(unit)) return [];
    const stepsTo = measureFrom(battle, unit);
    const hasChance = (other: GridlessUnit): boolean =>
      threatens(other, unit) &&
      (stepsTo(other) === 0 || exposedIn.some((place) => place === other.at)) &&
      other.budget.owed < battle.options.actions;
    return idsOf(battle.units.filter(hasChance));
  });
}

export const stillToAnswer = memoize((battle: GridlessBattle): readonly string[] => {
  const { waiting } = battle;
  const mover = waiting && findUnit(battle, waiting.unit);
  if (!mover) return [];
  const answered = new Set(waiting.answered);
  return provokedBy(battle, mover, waiting.exposedIn).filter((id) => !answered.has(id));
});

export function arrive(draft: Draft<GridlessBattle>, move: Pick<WaitingMove, "unit" | "to" | "closeTo">): void {
  const { unit, to, closeTo } = move;
  const target = closeTo === null ? undefined : findUnit(draft.battle, closeTo);
  draft.set({ waiting: null });
  if (target?.at === to) {
    gatherAround(draft, [unit], target.id);
    draft.emit({ type: "closedWith", unit, target: target.id, to });
  } else {
    shift(draft, [unit], to);
    draft.emit({ type: "moved", unit, to });
  }
}

export function settleWaitingMove(draft: Draft<GridlessBattle>): void {
  const { waiting } = draft.battle;
  if (!waiting) return;
  if (!isActive(draft.unit(waiting.unit))) lapseMove(draft);
  else if (!waiting.attacked && stillToAnswer(draft.battle).length === 0) arrive(draft, waiting);
}

const ANSWER = { ...OWNER, whileWaiting: true };
const reactEntries = { take: v.boolean(), kind: v.optional(v.picklist(TARGETED_KINDS)), item: v.optional(textSchema) };

export const partingCommands: Record<string, CommandRule<GridlessBattle>> = {
  react: unitCommand(ANSWER, reactEntries, (battle, unit, { take, kind, item }) => {
    const { waiting } = battle;
    const turn = stillToAnswer(battle).indexOf(unit.id);
    if (!waiting || turn < 0) return refuse({ code: "noPartingAttack", unit: unit.id });
    return {
      objection: turn > 0 ? { code: "othersAnswerFirst", unit: unit.id } : undefined,
      apply(draft) {
        const parties = { unit: unit.id, target: waiting.unit };
        const answered = [...waiting.answered, unit.id];
        draft.set({ waiting: { ...waiting, answered, attacked: waiting.attacked || take } });
        if (!take) return draft.emit({ type: "letGo", ...parties });
        draft.update(unit.id, { budget: payFromNextTurn(battle.options, unit).budget });
        draft.emit({ type: "partingAttack", ...parties, ...(kind && { kind }), ...(item && { item }) });
      },
    };
  }),

  resume: unitCommand(ANSWER, {}, (battle, unit) => {
    const { waiting } = battle;
    if (waiting?.unit !== unit.id) return refuse({ code: "noMoveWaiting", unit: unit.id });
    return {
      objection: stillToAnswer(battle).length > 0 ? { code: "partingAttacksFirst" } : undefined,
      apply: (draft) => arrive(draft, waiting),
    };
  }),

  /** Declines for everyone who is still to answer. */
  waiveAttacks: battleCommand(GM_ONLY, {}, (battle) => {
    const { waiting } = battle;
    const units = stillToAnswer(battle);
    if (!waiting || units.length === 0) return refuse({ code: "nobodyToAnswer" });
    return {
      apply(draft) {
        draft.set({ waiting: { ...waiting, answered: [...waiting.answered, ...units] } });
        draft.emit({ type: "allLetGo", target: waiting.unit });
      },
    };
  }),
};
