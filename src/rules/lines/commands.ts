import * as v from "valibot";
import { attackRules } from "../../engine/attacks";
import { findUnits, idsOf, isPresent, isSeating } from "../../engine/battle";
import { pay } from "../../engine/budget";
import { battleCommand, deedCommand, GM_ONLY, type CommandIn, type CommandRules } from "../../engine/command";
import { commonCommands } from "../../engine/commands";
import { budgetCommands } from "../../engine/commands/budget-commands";
import { refuse } from "../../engine/result";
import { dismiss } from "../../engine/roster";
import { marked, unitsField } from "../../engine/vocabulary";
import { reachOnLines } from "./reach";
import { depthOf, lineSchema, type LinesBattle } from "./state";

export const linesAttacks = attackRules(reachOnLines);

export const linesCommands = {
  ...commonCommands,
  ...budgetCommands,
  attack: linesAttacks.attack,

  move: deedCommand({ to: marked("place", lineSchema) }, (_battle, unit, { to }) => {
    const distance = Math.abs(depthOf(to) - depthOf(unit.at));
    if (distance === 0) return refuse({ code: "alreadyThere", unit: unit.id });
    const { budget, objection } = pay(unit, 1, 0);
    return {
      objection: [objection, distance > 1 ? { code: "oneLineAtATime" } : undefined],
      apply(draft) {
        draft.update(unit.id, { at: to, budget });
        draft.emit({ type: "moved", unit: unit.id, to });
      },
    };
  }),

  flee: deedCommand({}, (_battle, unit, _fields, rules) => {
    const { budget, objection } = pay(unit, 1, 0);
    return {
      objection: [unit.at === "far" ? undefined : { code: "fleeNeedsFar" }, objection],
      apply(draft) {
        draft.update(unit.id, { budget });
        draft.emit({ type: "fled", unit: unit.id });
        dismiss(draft, rules, [unit.id]);
      },
    };
  }),

  /** A unit that is no longer surprised goes back into the queue. */
  setSurprised: battleCommand(
    GM_ONLY,
    { units: unitsField, surprised: v.boolean() },
    (battle, { units, surprised }) => {
      const found = findUnits(battle, units);
      if (!found.ok) return found;
      if (!isSeating(battle)) return refuse({ code: "seatingOver" });
      const changed = idsOf(found.units.filter((unit) => isPresent(unit) && unit.surprised !== surprised));
      return {
        apply(draft) {
          draft.updateEach(changed, () => ({ surprised, at: surprised ? "front" : null, preset: null }));
          if (changed.length > 0) draft.emit({ type: surprised ? "surprised" : "unsurprised", units: changed });
        },
      };
    },
  ),
} satisfies CommandRules<LinesBattle>;

export type LinesCommand = CommandIn<typeof linesCommands>;
