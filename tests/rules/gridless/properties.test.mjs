import fc from "fast-check";
import { expect, test } from "vitest";
import { check, choices, createBattle, execute, rangeBetween, summarize } from "../../../src/public-engine";
import { openBattle } from "../../../src/rules";
import { gridlessRules } from "../../../src/rules/gridless";
import { LINK_TRAITS } from "../../../src/rules/gridless/board";
import { RANGES } from "../../../src/rules/gridless/state";
import { expectCharactersHeeded } from "../character-laws.mjs";
import { expectTerrainHeeded } from "../terrain-laws.mjs";
import { CIRCLES, fight, go, hero, orc, RUINS, setupOf, throughJson } from "./fight.mjs";

const FIGHTERS = ["u", "v", "w", "__proto__", "x:y"];
const IDS = [...FIGHTERS, "altar"];
const ZONES = ["a", "b", "c", "d", "constructor"];
const SIDES = ["allies", "enemies", "beasts"];
const PLACES = {
  circles: ["center", "center", "ring:1:0", "ring:1:3", "ring:2:0", "ring:12:1", "away"],
  landmarks: ["close:well", "close:well", "near:well", "open", "close:arch", "away"],
  zones: ["a", "a", "b", "away"],
};

const oneOf = (values) => fc.constantFrom(...values);
const rarely = oneOf([false, false, false, true]);
const anId = oneOf(IDS);
const someIds = fc.shuffledSubarray(IDS, { minLength: 1, maxLength: 2 });
const aPlace = oneOf([...Object.values(PLACES).flat(), ...ZONES]);

const TRAITS = { cover: rarely, dark: rarely, difficult: rarely, hazard: oneOf(["", "1d6 fire"]) };

const aZoneBoard = fc.integer({ min: 2, max: ZONES.length }).chain((count) => {
  const ids = ZONES.slice(0, count);
  const link = fc.record({
    between: fc.shuffledSubarray(ids, { minLength: 2, maxLength: 2 }),
    ...Object.fromEntries(LINK_TRAITS.map((trait) => [trait, rarely])),
  });
  return fc
    .array(link, { maxLength: 9 })
    .map((links) => ({ method: "zones", zones: ids.map((id) => ({ id })), links }));
});
const aBoard = fc.oneof(oneOf([CIRCLES, RUINS]), aZoneBoard);

const aSetup = aBoard.chain((board) => {
  const unit = (id) =>
    fc.record({
      id: fc.constant(id),
      side: oneOf(SIDES),
      at: fc.option(oneOf(PLACES[board.method]), { freq: 12 }),
      speed: oneOf([1, 1, 2]),
      hidden: fc.nat(7).map((n) => n === 7),
      flies: rarely,
    });
  const altar = fc.record({ id: fc.constant("altar"), object: fc.constant(true), at: oneOf(PLACES[board.method]) });
  const terrain = fc.array(fc.record({ at: oneOf(PLACES[board.method]), ...TRAITS }), { maxLength: 3 });
  const options = fc.record({
    turnOrder: oneOf(["initiative", "sides"]),
    actions: oneOf([1, 3]),
    repeatAttacks: rarely,
    reactionCostsAction: rarely,
    extras: fc.boolean(),
    maxZones: oneOf([null, 1]),
  });
  return fc
    .tuple(fc.tuple(...FIGHTERS.map(unit), altar), options, terrain)
    .map(([units, options, terrain]) => ({ ...setupOf(board, units, options), terrain }));
});

const FIELDS = {
  move: [
    { unit: anId, to: aPlace },
    { unit: anId, closeTo: anId },
  ],
  attack: [{ unit: anId, kind: oneOf(["melee", "touch"]), targets: someIds, closing: fc.constant(true) }],
  useDoor: [{ unit: anId, between: fc.constant(["a", "b"]), open: fc.boolean() }],
  lockDoor: [{ between: fc.constant(["a", "b"]), locked: fc.boolean() }],
  runForIt: [{ unit: anId, away: rarely }],
  disengage: [{ unit: anId, to: aPlace }],
  react: [{ unit: anId, take: fc.boolean() }],
  resume: [{ unit: anId }],
  seat: [{ unit: anId, at: aPlace }],
  presetSeat: [{ units: someIds, at: aPlace }],
  place: [{ unit: anId, at: aPlace }],
  placeClose: [{ unit: anId, closeTo: anId }],
  remove: [{ unit: anId }],
  setDown: [{ units: someIds, down: fc.boolean() }],
  setHidden: [{ units: someIds, hidden: fc.boolean() }],
  setCondition: [{ units: someIds, incapacitated: fc.boolean(), immobile: rarely }],
  setCarrier: [
    { unit: anId, carrier: anId },
    { unit: anId, carrier: fc.option(anId) },
  ],
  setSide: [{ unit: anId, side: oneOf(SIDES) }],
  setTurn: [{ unit: anId }],
  setSpeed: [{ units: someIds, speed: oneOf([1, 2]) }],
  setTerrain: [{ at: aPlace, ...TRAITS }],
  setAloft: [{ unit: anId, aloft: fc.boolean() }],
  setFlight: [{ units: someIds, aloft: fc.boolean() }],
  rollForChase: [{ unit: anId, total: fc.nat(2) }],
  setBoard: [{ board: aBoard }],
  fixRange: [{ unit: anId, target: anId, range: oneOf([...RANGES, null]) }],
  chase: [{ pursuers: someIds, quarry: someIds }],
  contest: [{ winner: oneOf(["pursuers", "quarry", "tie"]) }, { winner: oneOf(["pursuers"]) }],
  setDoor: [{ between: fc.constant(["a", "b"]), open: fc.boolean() }],
  endChase: [{}],
  endPhase: [{}],
  waiveAttacks: [{}],
};
const anyCommand = fc.oneof(
  ...Object.entries(FIELDS).flatMap(([type, forms]) =>
    forms.map((fields) => fc.record({ type: fc.constant(type), override: fc.boolean(), ...fields })),
  ),
);

/** A number picks one of the awaited unit's legal choices, first its type and then the choice. */
const someSteps = fc.array(fc.oneof(fc.nat(), anyCommand), { minLength: 30, maxLength: 40 });

function pickChoice(battle, pick) {
  const { awaiting, units } = summarize(battle);
  expect(awaiting.length > 0).toBe(FIGHTERS.some((id) => units[id].status !== "gone"));
  expect(awaiting).not.toContain("altar");
  if (awaiting.length === 0) return { type: "endPhase" };
  const offered = choices(battle, awaiting[pick % awaiting.length]);
  const disputed = offered.filter(
    ({ command, verdict }) => execute(battle, command).error?.code !== verdict.error?.code,
  );
  expect(disputed).toEqual([]);
  expect(offered.map(({ command }) => check(battle, command))).toEqual(offered.map(({ verdict }) => verdict));
  const legal = offered.filter(({ verdict }) => verdict.ok).map(({ command }) => command);
  expect(legal.length).toBeGreaterThan(0);
  const types = [...new Set(legal.map(({ type }) => type))];
  const alike = legal.filter(({ type }) => type === types[pick % types.length]);
  return { ...alike[Math.floor(pick / 7) % alike.length], extra: pick % 11 < 3 };
}

function expectSymmetry(battle) {
  const { units } = summarize(battle);
  const table = (measure) => IDS.map((a) => IDS.map((b) => measure(a, b)));
  expect(table((a, b) => rangeBetween(battle, a, b))).toEqual(table((a, b) => rangeBetween(battle, b, a)));
  const inPlay = battle.units.filter(({ status, hidden, object }) => status === "active" && !hidden && !object);
  const hasFoe = (a) =>
    inPlay.some((b) => a.side !== b.side && !b.incapacitated && rangeBetween(battle, a.id, b.id) === "close");
  const [above, below] = [true, false].map((aloft) => IDS.filter((id) => units[id].aloft === aloft));
  expect(above.flatMap((a) => below.map((b) => rangeBetween(battle, a, b)))).not.toContain("close");
  expect(IDS.filter((id) => units[id].engaged)).toEqual(inPlay.filter(hasFoe).map(({ id }) => id));
}

test("random play never stalls, keeps range symmetric and survives storage", () => {
  const seen = new Set();
  const property = fc.property(aSetup, someSteps, (setup, steps) => {
    let { battle } = createBattle(setup);
    for (const step of steps) {
      const command = typeof step === "number" ? pickChoice(battle, step) : step;
      const outcome = execute(battle, command);
      expect(outcome.error).toEqual(check(battle, command).error);
      if (!outcome.ok) continue;
      outcome.events.forEach(({ type }) => seen.add(type));
      expectTerrainHeeded(battle, command, outcome);
      expectCharactersHeeded(battle, command, outcome);
      battle = outcome.battle;
      expect(openBattle(throughJson(battle)).battle).toEqual(battle);
      expectSymmetry(battle);
    }
  });
  fc.assert(property, { seed: 4, numRuns: 100 });
  const rare = [
    "partingAttack",
    "moveLapsed",
    "disengaged",
    "displaced",
    "chaseStarted",
    "exposed",
    "hazard",
    "tookOff",
    "landed",
    "incapacitated",
    "carriedAlong",
    "dismounted",
  ];
  expect(rare.filter((type) => !seen.has(type))).toEqual([]);
});

test("closing to strike is allowed exactly when its move and then its attack are, and does the same", () => {
  const seen = new Set();
  const property = fc.property(aSetup, someSteps, oneOf(["melee", "touch"]), (setup, steps, kind) => {
    let { battle } = createBattle(setup);
    for (const step of steps.slice(0, 12)) {
      battle = execute(battle, typeof step === "number" ? pickChoice(battle, step) : step).battle ?? battle;
      const [unit = "u"] = summarize(battle).awaiting;
      for (const target of IDS.filter((id) => rangeBetween(battle, unit, id) !== "close")) {
        const attack = { type: "attack", unit, kind, targets: [target] };
        const both = execute(battle, { ...attack, closing: true });
        const moved = execute(battle, { type: "move", unit, closeTo: target });
        if (!moved.ok) expect(both.ok).toBe(false);
        if (!moved.ok || moved.battle.waiting) continue;
        const struck = execute(moved.battle, attack);
        expect(both.ok).toBe(struck.ok);
        if (!both.ok) continue;
        const isHeld = moved.events.some((event) => event.type === "hazard" && event.unit === unit);
        seen.add(isHeld);
        expect(both.battle).toEqual((isHeld ? moved : struck).battle);
        expect(both.events).toEqual([...moved.events, ...(isHeld ? [{ type: "strikeHeld", unit }] : struck.events)]);
      }
    }
  });
  fc.assert(property, { seed: 4, numRuns: 60 });
  expect(seen.size).toBe(2);
});

test("a move takes the cheapest of all the routes that there are", () => {
  function* costs({ links, bog }, path, to, speed, barriers = 0) {
    const from = path.at(-1);
    const steps = path.length - 1 + path.slice(1).includes(bog);
    if (from === to) yield [Math.ceil(steps / speed) + barriers, barriers];
    for (const { between, barrier, impassable, oneWay } of links) {
      const next = between[0] === from ? between[1] : between[1] === from && !oneWay ? between[0] : undefined;
      if (next && !impassable && !path.includes(next))
        yield* costs({ links, bog }, [...path, next], to, speed, barriers + barrier);
    }
  }
  const property = fc.property(aZoneBoard, oneOf([1, 2, 3]), fc.nat(), (board, speed, pick) => {
    const bog = board.zones[pick % board.zones.length].id;
    const table = fight(board, [hero("h", "a", { speed })], { actions: 20 }).play({
      type: "setTerrain",
      at: bog,
      difficult: true,
    });
    for (const { id } of board.zones.slice(1)) {
      const [best] = [...costs({ ...board, bog }, ["a"], id, speed)].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
      const { ok, moves, barriers } = table.check(go("h", id));
      expect(ok ? [moves + barriers, barriers] : undefined).toEqual(best);
    }
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});

test("no setup, command or stored battle makes a function throw", () => {
  const junk = fc.oneof(fc.anything({ maxDepth: 2 }), anId, aPlace, someIds);
  const waiting = fight(CIRCLES, [hero("u"), orc("v", "center"), orc("w", "ring:2:0")]).play(
    { type: "chase", pursuers: ["u"], quarry: ["w"] },
    go("u", "ring:1:0"),
  ).battle;
  const fields = ["unit", "units", "to", "closeTo", "target", "range", "board", "take", "pursuers", "quarry", "speed"];
  const command = fc.record({
    type: oneOf([...gridlessRules.commands.keys()]),
    ...Object.fromEntries(fields.map((field) => [field, junk])),
  });
  const paths = (value) =>
    Object.entries(value ?? {}).flatMap(([key, inner]) => [
      [key],
      ...(typeof inner === "object" ? paths(inner).map((path) => [key, ...path]) : []),
    ]);
  function damage(value, path, replacement) {
    const copy = throughJson(value);
    path.slice(0, -1).reduce((inner, key) => inner[key], copy)[path.at(-1)] = replacement;
    return copy;
  }
  const setup = throughJson(fc.sample(aSetup, { seed: 4, numRuns: 20 }).find(({ board }) => board.links?.length));

  const property = fc.property(oneOf(paths(setup)), oneOf(paths(waiting)), junk, command, anyCommand, (...inputs) => {
    const [inSetup, inBattle, value, ...commands] = inputs;
    const stored = damage(waiting, inBattle, value);
    const answers = [waiting, stored].flatMap((battle) => commands.map((given) => execute(battle, given)));
    for (const answer of [createBattle(damage(setup, inSetup, value)), ...answers]) {
      expect(answer.ok || typeof answer.error.code === "string").toBe(true);
    }
    expect(summarize(stored)).toBeTypeOf("object");
    expect(choices(stored, "v")).toBeInstanceOf(Array);
  });
  fc.assert(property, { seed: 4, numRuns: 1500 });
});
