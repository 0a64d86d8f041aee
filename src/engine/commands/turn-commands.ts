import * as v from "valibot";
import { findUnits, isSeating } from "../battle";
import { battleCommand, GM_ONLY, OWNER, unitCommand, type CommandRules } from "../command";
import { refuse } from "../result";
import { idSchema, initiativeSchema, listOf, wholeNumber } from "../schemas";
import { actingUnits, endTurns, giveTurn } from "../turns";

const MAX_ROUND = 1_000_000;
const orderSchema = listOf(v.object({ unit: idSchema, initiative: initiativeSchema }));

export const turnCommands = {
  endTurn: unitCommand(OWNER, {}, (battle, unit) => {
    if (isSeating(battle)) return refuse({ code: "stillSeating" });
    if (!unit.acting) return refuse({ code: "notItsTurn", unit: unit.id });
    return {
      apply(draft) {
        endTurns(draft, [unit]);
        draft.emit({ type: "turnEnded", unit: unit.id });
      },
    };
  }),

  /** Ends the turn of everyone who is still to act. */
  endPhase: battleCommand(GM_ONLY, {}, (battle) =>
    isSeating(battle) ? refuse({ code: "stillSeating" }) : { apply: (draft) => endTurns(draft, actingUnits(battle)) },
  ),

  setTurn: unitCommand(GM_ONLY, { round: v.optional(wholeNumber(1, MAX_ROUND)) }, (battle, unit, { round }, rules) => {
    if (isSeating(battle)) return refuse({ code: "stillSeating" });
    return {
      apply(draft) {
        endTurns(draft, actingUnits(battle));
        giveTurn(draft, rules, unit, round ?? battle.round);
      },
    };
  }),

  /** Takes over a tracker's order. The units that it leaves out keep their places. */
  setOrder: battleCommand(GM_ONLY, { order: orderSchema }, (battle, { order }) => {
    const initiatives = new Map(order.map(({ unit, initiative }) => [unit, initiative]));
    const found = findUnits(battle, [...initiatives.keys()]);
    if (!found.ok) return found;
    return {
      apply(draft) {
        const queue = found.units.map((unit) => ({ ...unit, initiative: initiatives.get(unit.id) ?? null }));
        draft.set({ units: battle.units.map((unit) => (initiatives.has(unit.id) ? (queue.shift() ?? unit) : unit)) });
      },
    };
  }),
} satisfies CommandRules;
