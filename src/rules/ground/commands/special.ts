import * as v from "valibot";
import { findUnits, isActive, type Draft } from "../../../engine/battle";
import { actionCommand, GM_ONLY, OWNER, unitCommand, type CommandRules, type UnitRule } from "../../../engine/command";
import { refuse, type Objections, type Problem } from "../../../engine/result";
import type { CommandTraits } from "../../../engine/rule-set";
import { flagSchema, idSchema, idsSchema, listOf, textSchema, wholeNumber } from "../../../engine/schemas";
import { refuseOffBoard } from "../grid";
import { consentProblem } from "../presence";
import { hasMark, hpSchema, modifierSchema, squareSchema, STATS, type GroundBattle, type GroundUnit } from "../state";
import { fullHp, masteryKey, ranksIn } from "../stats";
import { afterAttacks, attackObjection, oddsOf, passengerObjection } from "./attack";

// The player asks, and the GM's `special` declares the terms and rolls.

const roundsSchema = v.optional(wholeNumber(1, 99), 1);
const targets = v.pipe(idsSchema, v.nonEmpty());

const effectSchema = v.variant("type", [
  v.object({ type: v.literal("heal"), targets, amount: v.optional(hpSchema, 1) }),
  v.object({ type: v.literal("buff"), targets, stat: v.picklist(STATS), amount: modifierSchema, rounds: roundsSchema }),
  v.object({ type: v.literal("block"), squares: v.pipe(listOf(squareSchema), v.nonEmpty()), rounds: roundsSchema }),
  v.object({ type: v.literal("words"), text: v.optional(textSchema, "") }),
]);

/** Unlike the GM's other commands, it is refused while an answer is awaited. */
const GM_IN_TURN: CommandTraits = { ...GM_ONLY, whileWaiting: false };

const specialEntries = {
  dc: wholeNumber(0, 999),
  mastery: v.optional(idSchema),
  required: flagSchema,
  effect: v.optional(effectSchema, { type: "words" }),
};

function specialObjection(battle: GroundBattle, unit: GroundUnit): Objections {
  const repeated: Objections = hasMark(unit, "usedSpecial") ? { code: "oneSpecial", unit: unit.id } : undefined;
  return [passengerObjection(unit), repeated, attackObjection(battle, unit)];
}

function takeEffect(draft: Draft<GroundBattle>, effect: v.InferOutput<typeof effectSchema>): void {
  const { round, obstacles } = draft.battle;
  if (effect.type === "heal") {
    for (const unit of effect.targets.map((id) => draft.unit(id))) {
      const hp = Math.min(fullHp(draft.battle, unit), unit.hp + effect.amount);
      draft.update(unit.id, { hp });
      draft.emit({ type: "healed", unit: unit.id, hp });
    }
  } else if (effect.type === "buff") {
    const [{ stat, amount }, until] = [effect, round + effect.rounds];
    draft.updateEach(effect.targets, ({ effects }) => ({ effects: [...effects, { stat, amount, until }] }));
    const signed = amount < 0 ? `${amount}` : `+${amount}`;
    for (const unit of effect.targets) draft.emit({ type: `${stat}Changed`, unit, amount: signed, until });
  } else if (effect.type === "block") {
    const until = round + effect.rounds;
    draft.set({ obstacles: [...obstacles, ...effect.squares.map((at) => ({ at, until }))] });
    draft.emit({ type: "obstructed", count: effect.squares.length, until });
  } else if (effect.text) draft.emit({ type: "narrated", text: effect.text });
}

const endRequest = (
  traits: CommandTraits,
  type: "specialDeclined" | "specialCancelled",
): UnitRule<GroundBattle, Record<never, never>> =>
  unitCommand(traits, {}, (_battle, unit) => {
    if (unit.request === null) return refuse({ code: "nothingRequested", unit: unit.id });
    return {
      apply(draft) {
        draft.update(unit.id, { request: null });
        draft.emit({ type, unit: unit.id });
      },
    };
  });

export const specialCommands = {
  special: actionCommand(GM_IN_TURN, specialEntries, (battle, unit, { dc, mastery, required, effect }) => {
    const offBoard = effect.type === "block" && refuseOffBoard(battle, effect.squares);
    if (offBoard) return offBoard;
    const found = findUnits(battle, "targets" in effect ? effect.targets : []);
    if (!found.ok) return found;

    const bonus = mastery ? ranksIn(unit, masteryKey(mastery)) : 0;
    const objection = [specialObjection(battle, unit)];
    if (required && mastery && !bonus) objection.push({ code: "masteryRequired", unit: unit.id, mastery });
    for (const target of found.units) {
      const unseen: Problem | undefined = target.hidden && target !== unit ? { code: "noSuchTarget" } : undefined;
      if (!isActive(target)) return refuse(unseen ?? { code: "targetDown", target: target.id });
      const problem = effect.type === "buff" && effect.amount < 0 && consentProblem(unit, target);
      if (problem) return refuse(problem);
      objection.push(unseen ?? (target.aboard ? { code: "targetAboard", target: target.id } : undefined));
    }
    return {
      objection,
      dice: 1,
      details: { ...oddsOf(bonus, dc) },
      apply(draft, [die = 0]) {
        const total = die + bonus;
        const working = { unit: unit.id, die, bonus, total, dc, ...(mastery && { mastery }) };
        draft.update(unit.id, { ...afterAttacks(unit, 1, "usedSpecial"), request: null });
        draft.emit({ type: total >= dc ? "specialWorked" : "specialFailed", ...working });
        if (total >= dc) takeEffect(draft, effect);
      },
    };
  }),

  declineSpecial: endRequest(GM_ONLY, "specialDeclined"),
  cancelSpecial: endRequest(OWNER, "specialCancelled"),

  /** Costs nothing and holds nobody up. It lapses with the unit's turn. */
  requestSpecial: actionCommand(OWNER, { text: v.optional(textSchema, "") }, (battle, unit, { text }) => ({
    objection: specialObjection(battle, unit),
    apply(draft) {
      draft.update(unit.id, { request: text });
      draft.emit({ type: "specialRequested", unit: unit.id, text });
    },
  })),
} satisfies CommandRules<GroundBattle>;
