import fc from "fast-check";
import { expect, test } from "vitest";
import { check, choices, createBattle, execute, summarize } from "../../../src/public-engine";
import { openBattle } from "../../../src/rules";
import { groundRules } from "../../../src/rules/ground";
import { fullHp } from "../../../src/rules/ground/stats";
import { BUILT_IN_TYPES, CLASSES, TRAITS } from "../../../src/rules/ground/unit-types";

const IDS = ["a", "b", "c", "d", "e", "f", "__proto__", "constructor"];

const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const rarely = fc.nat(5).map((n) => n === 3);
const id = fc.constantFrom(...IDS);
const ids = fc.array(id, { minLength: 1, maxLength: 2 });
const side = fc.constantFrom("blue", "red", "constructor");
const square = fc.tuple(fc.nat(3), fc.nat(2));
const squares = fc.array(square, { minLength: 1, maxLength: 3 });
const type = fc.constantFrom(...BUILT_IN_TYPES.keys(), "infantry", "heavyWalker", "heavyWalker", "custom");
const consequence = fc.constantFrom("missTurn", "retreat", "out");
const masteries = fc.record({ piloting: fc.nat(4), combat: fc.nat(4), leadership: fc.nat(1) });
const definition = fc.record({
  class: fc.constantFrom(...CLASSES),
  move: fc.nat(3),
  hp: fc.integer({ min: 1, max: 3 }),
  range: fc.tuple(fc.nat(1), fc.constant(2)),
  attacks: fc.nat(3),
  traits: fc.subarray([...TRAITS]),
});

const recruit = fc.record({
  side,
  type,
  masteries,
  initiative: fc.nat(9),
  at: fc.option(square, { freq: 12 }),
  hidden: rarely,
  hp: maybe(fc.integer({ min: 1, max: 2 })),
  player: maybe(fc.constantFrom("p", "q")),
  consent: fc.boolean(),
  countsAs: fc.constantFrom("vehicle", "infantry"),
  approved: fc.nat(12).map(Boolean),
});

const setup = fc.record({
  rules: fc.constant("ground"),
  board: fc.constant({ width: 5, height: 3, blocked: [[4, 1]] }),
  options: fc.record({
    turnOrder: fc.constantFrom("initiative", "sides"),
    diagonals: fc.constantFrom(1, 2),
    facing: rarely,
    consequence,
  }),
  unitTypes: fc.record({ custom: definition }),
  units: fc.tuple(...IDS.map(() => recruit)).map((units) => units.map((unit, index) => ({ ...unit, id: IDS[index] }))),
});

const effect = fc.oneof(
  fc.record({ type: fc.constant("heal"), targets: ids, amount: fc.constant(2) }),
  fc.record({
    type: fc.constant("buff"),
    targets: ids,
    stat: fc.constantFrom("move", "attack", "defense"),
    amount: fc.integer({ min: -3, max: 3 }),
  }),
  fc.record({ type: fc.constant("block"), squares }),
);

const FIELDS = {
  move: { path: squares },
  attack: { targets: ids, boarding: rarely },
  embark: { carrier: id },
  disembark: {},
  special: { dc: fc.nat(12), effect },
  place: { at: square },
  remove: {},
  setSide: { side },
  setTurn: {},
  endPhase: {},
  setHidden: { units: ids, hidden: fc.boolean() },
  correct: { hp: fc.nat(5), moves: fc.nat(2), attacks: fc.nat(2) },
  assign: { units: ids, unitType: type },
  declare: { unitType: type, masteries },
  setConsent: { consent: fc.boolean() },
  setConsequence: { units: ids, consequence },
  setBlocked: { squares, blocked: fc.boolean() },
  retreat: { to: square },
  defineType: { id: type, definition: fc.option(definition) },
  presetSeat: { units: ids, at: square },
};
const meddling = fc.oneof(
  ...Object.entries(FIELDS).map(([name, fields]) =>
    fc.record({ type: fc.constant(name), unit: id, override: fc.boolean(), ...fields }),
  ),
);
const face = fc.integer({ min: 1, max: 20 });
const step = fc.record({ pick: fc.noBias(fc.nat(9999)), faces: fc.tuple(face, face), meddle: rarely, meddling });

function expectSound(battle) {
  expect(openBattle(JSON.parse(JSON.stringify(battle))).battle).toEqual(battle);
  const { awaiting, units } = summarize(battle);
  expect(awaiting.length > 0).toBe(!battle.turn.paused && battle.units.some(({ status }) => status !== "gone"));
  for (const unit of battle.units) {
    expect(unit.hp).toBeLessThanOrEqual(fullHp(battle, unit));
    if (unit.status !== "gone") expect(unit.hp > 0).toBe(unit.status === "active");
    if (!unit.aboard) continue;
    expect(units[unit.aboard]).toMatchObject({ at: unit.at, side: unit.side, status: "active", aboard: null });
    expect(battle.units.filter(({ aboard }) => aboard === unit.aboard)).toHaveLength(1);
  }
}

function pickChoice(battle, { pick, faces }) {
  const { awaiting } = summarize(battle);
  const id = awaiting[pick % awaiting.length];
  const offered = choices(battle, id);
  const secrets = battle.units.filter((unit) => unit.hidden && unit.id !== id).map((unit) => JSON.stringify(unit.id));
  const isHidden = battle.units.some((unit) => unit.id === id && unit.hidden);
  for (const { command, verdict } of offered) {
    const outcome = execute(battle, command, faces);
    if (outcome.ok !== verdict.ok || outcome.error?.code !== verdict.error?.code) expect(outcome).toEqual(verdict);
  }
  expect(offered.map(({ command }) => check(battle, command))).toEqual(offered.map(({ verdict }) => verdict));
  if (!isHidden) expect(secrets.filter((secret) => JSON.stringify(offered).includes(secret))).toEqual([]);
  // By type first, or the many moves would crowd out the rest.
  const legal = offered.filter(({ verdict }) => verdict.ok).map(({ command }) => command);
  const types = [...new Set(legal.map((command) => command.type))].filter(
    (name) => pick % 5 === 0 || !/Special|endTurn/.test(name),
  );
  const ofType = legal.filter((command) => command.type === (types[(pick >> 3) % types.length] ?? "endTurn"));
  expect(ofType).not.toEqual([]);
  const picked = offered.find(({ command }) => command === ofType[(pick >> 5) % ofType.length]);
  // A battle that has cached nothing must judge alike, down to the route.
  expect(check(structuredClone(battle), picked.command)).toEqual(picked.verdict);
  return picked.command;
}

test("random play, with overrides and the GM's meddling, keeps the invariants", () => {
  const seen = new Set();
  const property = fc.property(setup, fc.array(step, { minLength: 70, maxLength: 70 }), (start, steps) => {
    let { battle } = createBattle(start);
    for (const each of steps) {
      expectSound(battle);
      if (summarize(battle).awaiting.length === 0) return;
      const outcome = execute(battle, each.meddle ? each.meddling : pickChoice(battle, each), each.faces);
      for (const event of outcome.events ?? []) seen.add(event.type);
      battle = outcome.battle ?? battle;
    }
  });
  fc.assert(property, { seed: 3, numRuns: 60, endOnFailure: true });
  const rare = [
    "counterattacked",
    "ejected",
    "embarked",
    "halted",
    "recovered",
    "retreated",
    "shelled",
    "boarded",
    "unloaded",
  ];
  expect([...seen]).toEqual(expect.arrayContaining(rare));
});

test("arbitrary fields never throw, and never make a battle that cannot be reopened", () => {
  const starts = fc.sample(setup, { seed: 1, numRuns: 8 });
  const names = [
    ...new Set(Object.values(FIELDS).flatMap(Object.keys)),
    "to",
    "square",
    "heading",
    "take",
    "places",
    "name",
    "amount",
    "note",
  ];
  const value = fc.oneof(fc.anything(), id, ids, square, squares, fc.integer(), fc.boolean());
  const commandType = fc.constantFrom(...groundRules.commands.keys());
  const junk = fc.dictionary(fc.constantFrom(...names), value, { maxKeys: 4 });
  const where = fc.constantFrom("board", "options", "unitTypes", "objectives", "units");
  const property = fc.property(
    fc.constantFrom(...starts),
    commandType,
    id,
    junk,
    where,
    value,
    (start, name, unit, fields, key, other) => {
      const { battle } = createBattle(start);
      const command = { unit, ...fields, type: name, override: true };
      const outcomes = [
        execute(battle, command, [20, 20]),
        createBattle({ ...start, [key]: other }),
        createBattle({ ...start, units: [{ ...start.units[0], ...fields }] }),
      ];
      for (const outcome of outcomes) if (outcome.ok) expectSound(outcome.battle);
      expect(check({ ...battle, [key]: other }, command)).toHaveProperty("ok");
    },
  );
  fc.assert(property, { seed: 5, numRuns: 1000 });
});

test("a stored battle that names an unknown type is refused", () => {
  const { battle } = createBattle(fc.sample(setup, { seed: 1, numRuns: 1 })[0]);
  const units = battle.units.map((unit) => ({ ...unit, type: "toString" }));
  expect(summarize({ ...battle, units })).toMatchObject({ ok: false, error: { code: "invalid" } });
});
