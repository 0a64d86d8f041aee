import { describe, expect, it } from "vitest";
import { KnownUnits, openLedger } from "../../src/authority/ledger";
import { choices, createBattle, summarize } from "../../src/public-engine";
import { SETUPS } from "./battles.mjs";
import { keeperOf } from "./keeper.mjs";

function opened(rules, turnOrder) {
  const { units: squad, ...setup } = SETUPS[rules];
  const units = Array.from({ length: 24 }, (_, index) => ({ ...squad[index % squad.length], id: `u${index}` }));
  const kept = keeperOf(createBattle({ ...setup, options: { turnOrder }, units }).battle);
  const known = new KnownUnits();
  return { kept, read: () => openLedger(kept.records, known) };
}

describe.each(Object.keys(SETUPS))("a battle under %s that is read again", (rules) => {
  it.each(["initiative", "sides"])("is as if read afresh, through turns by %s and undos", (turnOrder) => {
    const { kept, read } = opened(rules, turnOrder);
    for (let step = 1; step <= 40; step++) {
      const { battle } = read().ledger;
      expect(battle).toEqual(kept.battle);
      const legal = choices(battle, summarize(battle).awaiting[0]).filter(({ verdict }) => verdict.ok);
      if (step % 7 === 0) kept.send({ type: "undo" });
      else if (step % 5 === 0) kept.send({ type: "endPhase" });
      else kept.send(legal[(step * 31) % legal.length].command);
    }
    expect(kept.ledger.head.logged).toBeGreaterThan(25);
  });

  it("checks only the units whose records changed", () => {
    const { kept, read } = opened(rules, "initiative");
    const before = read().ledger.battle;
    expect(kept.codeOf({ type: "endTurn", unit: summarize(before).awaiting[0] })).toBe("ok");
    expect(read().ledger.battle.units.filter((unit) => !before.units.includes(unit))).toHaveLength(2);
  });

  it("still finds damage, to one unit or to what they all depend on", () => {
    const { kept, read } = opened(rules, "initiative");
    const otherRules = JSON.stringify(rules === "lines" ? "ground" : "lines");
    for (const damage of [{ unit_u3: '{"id":"u3"}' }, { unit_u3: kept.records.unit_u4 }, { field_rules: otherRules }]) {
      const sound = { ...kept.records };
      expect(read().ok).toBe(true);
      Object.assign(kept.records, damage);
      expect(read()).toEqual({ ok: false, error: openLedger(kept.records).error });
      Object.assign(kept.records, sound);
    }
  });
});
