import fc from "fast-check";
import { expect, test } from "vitest";
import { expectCharactersHeeded } from "../character-laws.mjs";
import { expectTerrainHeeded } from "../terrain-laws.mjs";
import { check, choices, createBattle, execute, summarize } from "../../../src/public-engine";

const line = fc.constantFrom("front", "rear", "far");
const side = fc.constantFrom("allies", "enemies");
const recruit = fc.record({
  side,
  initiative: fc.integer({ min: 1, max: 6 }),
  at: fc.option(line, { freq: 2 }),
  hidden: fc.boolean(),
  surprised: fc.boolean(),
  flies: fc.boolean(),
});
const options = fc.record({
  turnOrder: fc.constantFrom("initiative", "sides"),
  actions: fc.integer({ min: 1, max: 3 }),
  freeMoves: fc.nat(2),
  repeatAttacks: fc.boolean(),
  reactionCostsAction: fc.boolean(),
  extras: fc.boolean(),
});
const traits = fc.record({ cover: fc.boolean(), dark: fc.boolean(), hazard: fc.constantFrom("", "1d6 fire") });
const step = fc.record({ kind: fc.nat(29), pick: fc.nat(), flag: fc.boolean(), line, side, recruit, traits });

const pickFrom = (list, pick) => list[pick % list.length];

function commandFor(battle, { kind, pick, flag, line, side, recruit, traits }) {
  const unit = pickFrom(battle.units, pick).id;
  const other = pickFrom(battle.units, pick >> 4).id;
  const byGm = [
    { type: "setDown", units: [unit], down: flag },
    { type: "setHidden", units: [unit], hidden: flag },
    { type: "place", unit, at: line, override: flag },
    { type: "setSide", unit, side },
    { type: "remove", unit },
    { type: "setTurn", unit },
    { type: "setFlight", units: [unit], aloft: flag },
    { type: "setTerrain", side, at: line, ...traits },
    { type: "setTerrain", side, at: "front", ...traits },
    { type: "setCondition", units: [unit], incapacitated: flag },
    { type: "setCondition", units: [unit], immobile: flag },
    { type: "setCarrier", unit, carrier: other, override: true },
    { type: "setCarrier", unit, carrier: flag ? other : null },
    { type: "setId", unit, id: `${unit}'` },
    { type: "join", units: [{ ...recruit, id: `u${battle.units.length}` }] },
    { ...pickFrom(choices(battle, unit), pick)?.command, override: true },
  ];
  const legal = summarize(battle).awaiting.flatMap((id) => choices(battle, id).filter(({ verdict }) => verdict.ok));
  return byGm[kind] ?? { ...pickFrom(legal, pick)?.command, extra: flag };
}

function expectSound(battle) {
  const { awaiting, phase } = summarize(battle);
  const present = battle.units.filter(({ status }) => status !== "gone");
  expect(awaiting.length > 0).toBe(present.length > 0);
  for (const id of awaiting) {
    const offered = choices(battle, id);
    expect(offered.some(({ verdict }) => verdict.ok)).toBe(true);
    expect(offered.map(({ command }) => check(battle, command))).toEqual(offered.map(({ verdict }) => verdict));
    expect(offered.map(({ command }) => execute(battle, command).error)).toEqual(
      offered.map(({ verdict }) => verdict.error),
    );
  }
  for (const side of phase === "fighting" ? ["allies", "enemies"] : []) {
    const holders = present.filter(
      (unit) => unit.side === side && unit.status === "active" && !unit.hidden && !unit.aloft,
    );
    expect(holders.length === 0 || holders.some(({ at }) => at === "front")).toBe(true);
  }
}

test("random play never stalls, leaves no front empty, changes no argument and survives JSON", () => {
  const game = fc.tuple(
    fc.array(recruit, { minLength: 1, maxLength: 6 }),
    options,
    fc.array(step, { minLength: 25, maxLength: 40 }),
  );
  const seen = new Set();
  const property = fc.property(game, ([recruits, options, steps]) => {
    let { battle } = createBattle({
      rules: "lines",
      options,
      units: recruits.map((unit, index) => ({ ...unit, id: `u${index}` })),
    });
    for (const step of steps) {
      expectSound(battle);
      const [stored, command] = [JSON.stringify(battle), commandFor(battle, step)];
      const outcome = execute(battle, command);
      expect(outcome.error).toEqual(check(battle, command).error);
      expect(execute(JSON.parse(stored), command)).toEqual(outcome);
      expect(JSON.stringify(battle)).toBe(stored);
      if (!outcome.ok) continue;
      expectTerrainHeeded(battle, command, outcome);
      expectCharactersHeeded(battle, command, outcome);
      outcome.events.forEach(({ type }) => seen.add(type));
      battle = outcome.battle;
    }
  });
  fc.assert(property, { seed: 2, numRuns: 100 });
  expect(
    ["hazard", "tookOff", "landed", "incapacitated", "immobilized", "carriedAlong", "dismounted"].filter(
      (type) => !seen.has(type),
    ),
  ).toEqual([]);
});
