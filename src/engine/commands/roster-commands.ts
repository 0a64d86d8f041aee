import * as v from "valibot";
import { findUnits, idsOf, isActive, sidesOf } from "../battle";
import { anyUnitCommand, battleCommand, GM_ONLY, unitCommand, type CommandRules } from "../command";
import { invalid, parse, refuse } from "../result";
import { admit, dismiss } from "../roster";
import { flagSchema, textSchema } from "../schemas";
import { actsBySides } from "../turns";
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

  setSide: unitCommand(GM_ONLY, { side: sideField }, (battle, unit, { side }, rules) => {
    const known = parse(rules.sideSchema, side, "command.side");
    if (!known.ok) return known;
    if (side === unit.side) return refuse({ code: "sameSide", unit: unit.id });
    return {
      apply(draft) {
        draft.update(unit.id, { side, acting: unit.acting && !actsBySides(battle) });
        draft.emit({ type: "changedSide", unit: unit.id, side });
        rules.changedSide?.(draft, unit.id);
      },
    };
  }),

  rename: anyUnitCommand(GM_ONLY, { name: textSchema }, (_battle, unit, { name }) => ({
    apply: (draft) => draft.update(unit.id, { name }),
  })),
} satisfies CommandRules;
