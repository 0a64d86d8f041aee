import fc from "fast-check";
import { expect, test } from "vitest";
import { exportBattle, importBattle } from "../../src/authority/battle-file";
import { sheetView } from "../../src/presentation/unit-view";
import { fightControls, promptsFor } from "../../src/presentation/status-view";
import { choices, createBattle } from "../../src/public-engine";
import { SETUPS } from "./battles.mjs";
import { GM, keeperOf } from "./keeper.mjs";

const commandsIn = (controls) =>
  controls.flatMap((control) => control.entries ?? control).map(({ command }) => command);

/** What the GM could click or do in the tracker, in groups, so that a rare kind is tried as often as a common one. */
function commandGroups({ battle, ledger }, unit, number) {
  const view = { battle, viewer: GM, t: (key) => key, isNpc: () => true };
  const order = battle.units.map(({ id }, index) => ({ unit: id, initiative: (index * number) % 7 }));
  return [
    choices(battle, unit.id).map(({ command }) => ({ ...command, override: true })),
    battle.units.flatMap(({ id }) =>
      choices(battle, id).flatMap(({ command, verdict }) => (verdict.ok ? command : [])),
    ),
    ...sheetView(view, unit).corrections.map((control) => commandsIn([control])),
    commandsIn([...fightControls(view), ...promptsFor(view, ledger).flatMap(({ controls }) => controls ?? [])]),
    [{ type: "undo" }, { type: "redo" }, { type: "endPhase" }],
    [{ type: "setTurn", unit: unit.id, round: 1 + (number % 3) }],
    [{ type: "setOrder", order: order.sort((a, b) => b.initiative - a.initiative) }],
    [{ type: "join", returning: true, units: [{ id: number % 2 ? unit.id : `new ${number}`, side: unit.side }] }],
  ].filter((group) => group.length > 0);
}

const CASES = Object.keys(SETUPS).flatMap((rules) =>
  ["initiative", "sides"].flatMap((turnOrder) => ["seating", "fighting"].map((phase) => [rules, turnOrder, phase])),
);

test.each(CASES)(
  "whatever the GM does to a %s battle by %s, from %s on, it opens and imports",
  (rules, turnOrder, phase) => {
    const units = SETUPS[rules].units.map((unit) => (phase === "seating" ? { ...unit, at: undefined } : unit));
    const { battle } = createBattle({ ...SETUPS[rules], units, options: { turnOrder } });
    const script = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat()), { minLength: 40, maxLength: 40 });
    const property = fc.property(fc.noBias(script), (picks) => {
      const kept = keeperOf(battle);
      for (const [who, kind, which] of picks) {
        const { units } = kept.battle;
        const groups = commandGroups(kept, units[who % units.length], which);
        const group = groups[kind % groups.length];
        const save = kept.send(group[which % group.length]);
        if (save.ok) expect(kept.battle).toEqual(save.battle);
      }
      expect(kept.ledger.head.logged).toBeGreaterThan(0);
      const imported = importBattle(exportBattle(kept.records));
      expect(imported.ledger?.head).toEqual(kept.ledger.head);
    });
    fc.assert(property, { seed: 13, numRuns: 3, endOnFailure: true });
  },
);
