import * as v from "valibot";
import { findUnit, findUnits, idsOf, isActive, isPresent, sidesOf } from "../battle";
import { anyUnitCommand, battleCommand, fighterCommand, GM_ONLY, unitCommand, type CommandRules } from "../command";
import { changeId } from "../new-id";
import { invalid, parse, refuse } from "../result";
import { admit, dismiss } from "../roster";
import { flagSchema, idSchema, textSchema } from "../schemas";
import { turnOrderOf } from "../turn-orders";
import { sideField, unitsField } from "../vocabulary";

export const rosterCommands = {
  join: battleCommand(GM_ONLY, { units: v.unknown(), returning: flagSchema }, (battle, { units, returning }, rules) => {
    const admitted = admit(battle, rules, units, returning);
    if (!admitted.ok) return admitted;
    return {
      apply(draft) {
        draft.set({ units: admitted.units });
        draft.emit({ type: "joined", units: admitted.joined });
      },
    };
  }),

  remove: unitCommand(GM_ONLY, {}, (_battle, unit, _fields, rules) => ({
    apply(draft) {
      draft.emit({ type: "removed", unit: unit.id });
      dismiss(draft, rules, [unit.id]);
    },
  })),

  withdraw: battleCommand(GM_ONLY, { side: sideField }, (battle, { side }, rules) => {
    if (!sidesOf(battle).includes(side)) return invalid("unknownSide", { id: side });
    return {
      apply(draft) {
        draft.emit({ type: "withdrew", side });
        dismiss(draft, rules, idsOf(battle.units.filter((unit) => unit.side === side && isActive(unit))));
      },
    };
  }),

  setHidden: battleCommand(GM_ONLY, { units: unitsField, hidden: v.boolean() }, (battle, { units, hidden }) => {
    const found = findUnits(battle, units);
    if (!found.ok) return found;
    const changed = idsOf(found.units.filter((unit) => unit.hidden !== hidden));
    return {
      apply(draft) {
        draft.updateEach(changed, () => ({ hidden }));
        if (changed.length > 0) draft.emit({ type: hidden ? "concealed" : "revealed", units: changed });
      },
    };
  }),

  setSide: fighterCommand(GM_ONLY, { side: sideField }, (battle, unit, { side }, rules) => {
    const known = parse(rules.sideSchema, side, "command.side");
    if (!known.ok) return known;
    if (side === unit.side) return refuse({ code: "sameSide", unit: unit.id });
    return {
      apply(draft) {
        draft.update(unit.id, { side, acting: unit.acting && !turnOrderOf(battle).sharesTurns });
        draft.emit({ type: "changedSide", unit: unit.id, side });
        rules.changedSide?.(draft, unit.id);
      },
    };
  }),

  /** For a tracker's row that is pointed at another token. The unit keeps its place and what it has spent. */
  setId: anyUnitCommand(GM_ONLY, { id: idSchema }, (battle, unit, { id }, rules) => {
    const holder = findUnit(battle, id);
    if (holder && (holder === unit || isPresent(holder))) return invalid("duplicateUnit", { id });
    return { apply: (draft) => changeId(draft, rules, unit.id, id) };
  }),

  rename: anyUnitCommand(GM_ONLY, { name: textSchema }, (_battle, unit, { name }) => ({
    apply: (draft) => draft.update(unit.id, { name }),
  })),
} satisfies CommandRules;
