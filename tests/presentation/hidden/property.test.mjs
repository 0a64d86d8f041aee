import { expect, test } from "vitest";
import { followHost } from "../../../src/authority/saves";
import { terrainAt } from "../../../src/engine/terrain";
import { awaitedUnits } from "../../../src/engine/turns";
import * as engine from "../../../src/public-engine";
import { choices, execute, rulesOf } from "../../../src/rules";
import { GM, keeperOf, player } from "../../authority/keeper.mjs";
import { seededRandom } from "../../support/virtual-clock.mjs";
import { apiBattleOf, heardBy, historyOf, panelsOf, pick, reportTo, worldOf, WORLDS } from "./twins.mjs";

// Two battles have the same units in sight, which do the same things. Only the second has secrets.

const SEEDS = Number(process.env.HIDDEN_SEEDS ?? 3);
const STEPS = 25;
const ALICE = player("alice", "v0", "v2", "v4");
const FACES = Array(20).fill(11);

const isSecret = (id) => id.startsWith("secret");
const awaited = ({ battle }) => awaitedUnits(battle, rulesOf(battle));
const legalFor = (battle, id) => choices(battle, id).flatMap(({ command, verdict }) => (verdict.ok ? [command] : []));

/** Each kind of command is as likely as another, however many targets it has. */
function pickCommand(random, commands) {
  const type = pick(random, [...new Set(commands.map((command) => command.type))]);
  return pick(
    random,
    commands.filter((command) => command.type === type),
  );
}

function unitsOf({ rules, places, types = [] }, random) {
  const recruit = (id, side, initiative, type) => ({
    id,
    side,
    initiative,
    type,
    at: pick(random, places),
    flies: random() < 0.4,
  });
  const seen = [0, 1, 2, 3, 4].map((index) => ({
    ...recruit(`v${index}`, index % 2 ? "enemies" : "allies", 20 - index, pick(random, types)),
    ...(index > 2 && { at: undefined }),
  }));
  const sides = ["allies", "enemies", ...(rules === "lines" ? [] : ["secret society"])];
  const hidden = [0, 1, 2, 3].map((index) => {
    const side = sides[index % sides.length];
    // A side's best initiative sets the order of phases, whoever has it.
    const initiative = isSecret(side) ? pick(random, [30, 19.5, 1]) : pick(random, [18.5, 16.5, 1]);
    return {
      ...recruit(`secret${index}`, side, initiative, pick(random, types)),
      hidden: true,
      ...(index === 3 && { at: undefined }),
    };
  });
  return { seen, hidden };
}

const spotIn = (battle, random) => ({
  at: pick(random, worldOf(battle).places),
  ...(battle.rules === "lines" && { side: pick(random, ["allies", "enemies"]) }),
});

/** What the GM may do behind the screen. */
function secretCommands(battle, random) {
  const { places } = worldOf(battle);
  const hidden = battle.units.filter(({ id }) => isSecret(id));
  const { id: unit } = pick(random, hidden);
  const units = [unit];
  const newcomer = { id: `secret${hidden.length}`, side: "enemies", initiative: 0, hidden: true, type: "tank" };
  const spot = spotIn(battle, random);
  const definition = { name: "secret weapon", class: "vehicle", move: 1, hp: 9, range: [0, 2] };
  return [
    { type: "place", unit, at: pick(random, places) },
    { type: "join", units: [{ ...newcomer, at: pick(random, places) }] },
    { type: "setDown", units, down: random() < 0.5 },
    { type: "setSpeed", units, speed: 2 },
    { type: "setCondition", units, incapacitated: random() < 0.5, conditions: [{ id: "hex", name: "secret hex" }] },
    { type: "setCarrier", unit, carrier: pick(random, ["v0", "v1", "secret0"]), override: true, reported: true },
    { type: "setFlight", units, aloft: random() < 0.5 },
    { ...terrainAt(battle, spot), ...spot, type: "setTerrain", gmNote: "secret trap" },
    { type: "join", units: [{ ...newcomer, object: true, at: pick(random, places) }] },
    { type: "chase", pursuers: ["v1"], quarry: units },
    { type: "special", unit, dc: 0, effect: { type: "words", text: "secret plans" }, override: true },
    { type: "setNote", units: ["v1", unit], note: "secret orders" },
    { type: "defineType", id: "secret type", definition },
    { type: "assign", units, unitType: "secret type" },
    { type: "score", name: "Relay", side: "secret society", amount: 1 },
    ...(random() < 0.2 ? [{ type: "withdraw", side: "secret society" }] : []),
  ].filter(({ type }) => rulesOf(battle).commands.has(type));
}

/** Those in sight may rightly learn of a hidden unit by being hit, or by walking into it. */
function touchesTheSeen(battle, command) {
  const outcome = execute(battle, command, FACES);
  const stateOf = ({ units }) =>
    JSON.stringify(units.flatMap(({ id, hp, status, at }) => (isSecret(id) ? [] : [id, hp, status, at])));
  return !outcome.ok || stateOf(outcome.battle) !== stateOf(battle);
}

function logEvent(table, event, credits = []) {
  const { ledger } = table;
  const step = { commands: [], events: [event], credits, undoable: true };
  Object.assign(table.records, followHost(ledger, { id: `event ${ledger.head.logged}`, sender: GM }, step).changes);
}

/** As a host logs a change of HP. Only a hidden unit's attack is logged with it, as the other battle has none. */
function changeHp(table, type, unit, by) {
  const entry = table.ledger.head.logged;
  if (by && isSecret(by))
    logEvent(table, { type: "attacked", unit: by, kind: "spell", targets: [unit], item: "secret" });
  logEvent(table, { type, unit, amount: 3 }, by ? [{ unit, by, entry, isApplied: true }] : []);
}

const hasHp = ({ battle }) => battle.rules !== "ground" && battle.round > 0;
const HP_EVENTS = ["hpLost", "hpGained"];

function actInSecret(table, random, afterEach = () => {}) {
  const attempt = (command) => {
    if (!command || touchesTheSeen(table.battle, command)) return;
    table.send(command);
    afterEach();
    if (random() < 0.3) for (const type of ["undo", "redo"]) table.send({ type });
  };
  attempt(pick(random, secretCommands(table.battle, random)));
  if (hasHp(table) && random() < 0.3)
    changeHp(table, pick(random, HP_EVENTS), "secret1", pick(random, ["v0", "secret0", undefined]));
  for (let unit; (unit = awaited(table).find(isSecret));) {
    const deeds = legalFor(table.battle, unit).filter(({ type }) => type !== "endTurn");
    attempt(pickCommand(random, deeds));
    if (awaited(table).includes(unit) && table.codeOf({ type: "endTurn", unit }) !== "ok")
      expect(table.codeOf(legalFor(table.battle, unit)[0])).toBe("ok");
  }
}

function openCommand(battle, random) {
  const [unit] = awaited({ battle });
  const offered = choices(battle, unit).map(({ command }) => command);
  const fireball = { type: "attack", unit, kind: "thrown", targets: ["v1", "v3"], area: true, override: true };
  if (battle.round === 0 || random() < 0.7) return pickCommand(random, legalFor(battle, unit));
  return pick(random, [
    { ...pickCommand(random, offered), override: true },
    { type: "setDown", units: [`v${pick(random, [0, 1, 2])}`], down: random() < 0.6 },
    { type: "score", name: "Relay", side: "allies", amount: 1 },
    { type: "endTurn", unit },
    { type: "setCondition", units: [unit], [pick(random, ["incapacitated", "immobile"])]: random() < 0.6 },
    { type: "setCarrier", unit, carrier: pick(random, ["v0", "v1"]), override: true },
    { type: "setTerrain", ...spotIn(battle, random), hazard: "1d6 fire", [pick(random, ["cover", "dark"])]: true },
    ...(battle.rules === "ground" ? [] : [fireball]),
  ]);
}

function undoTo(table, step) {
  while (table.ledger.head.steps.next > step) expect(table.codeOf({ type: "undo" })).toBe("ok");
}

/** Also while a hidden unit has the turn, when the other battle has no such moment. */
function expectNoSecretIn(table) {
  const battle = apiBattleOf(table, ALICE);
  expect(JSON.stringify(battle)).not.toMatch(/secret/i);
  expect(engine.summarize(battle).error).toBeUndefined();
}

function apiOf(table) {
  const battle = apiBattleOf(table, ALICE);
  return { battle, summary: engine.summarize(battle), choices: engine.choices(battle, "v0") };
}

/** Which step hands the turn on, and the numbers of entries, depend on how many steps were taken in secret. */
function hooksOf(table) {
  const heard = heardBy(table, ALICE);
  expect(JSON.stringify(heard)).not.toMatch(/secret/i);
  return heard.flatMap(({ events }) => events).map((event) => ({ ...event, entry: undefined }));
}

test("a player's macro learns nothing of orders, or of the hits that wait", () => {
  const units = ["v0", "secret0"].map((id, index) => ({
    id,
    side: ["allies", "enemies"][index],
    initiative: 1,
    at: "front",
    hidden: isSecret(id),
  }));
  const hit = { entry: 0, unit: "secret0", target: "v0", item: "secret claw", working: "", damage: {}, waits: true };
  const orders = { groups: [{ units: ["secret0"] }] };
  const { battle } = engine.createBattle({ rules: "lines", units });
  expectNoSecretIn({ battle: { ...battle, orders, aimedAt: ["secret0"], hits: [hit] } });
});

test.each(["v0", "secret0"])("a player is told nothing of a hidden unit when %s is the carrier", (carrier) => {
  const units = ["v0", "secret0", "v2", "v1"].map((id, index) => ({
    id,
    side: id === "v1" ? "enemies" : "allies",
    initiative: id === carrier ? 9 : 1,
    at: index < 2 ? "rear" : "front",
    hidden: isSecret(id),
  }));
  const terrain = [{ side: "allies", at: "far", hazard: "1d6 fire" }];
  const table = keeperOf(engine.createBattle({ rules: "lines", options: { actions: 2 }, terrain, units }).battle);
  const rider = carrier === "v0" ? "secret0" : "v0";
  for (const command of [
    { type: "setCarrier", unit: rider, carrier, reported: true },
    { type: "move", unit: carrier, to: "far" },
    { type: "flee", unit: carrier },
  ]) {
    expect(table.codeOf(command)).toBe("ok");
    expectNoSecretIn(table);
    const shown = [panelsOf(table, ALICE), historyOf(table, ALICE), hooksOf(table), reportTo(table, ALICE)];
    expect(JSON.stringify(shown)).not.toMatch(/secret|carries/i);
  }
});

const cases = Object.keys(WORLDS).flatMap((name) => ["initiative", "sides"].map((order) => [name, order]));

test.each(cases)(
  "under %s by %s, hidden units and private notes change nothing that a player is shown",
  (name, turnOrder) => {
    const { rules, setup } = WORLDS[name];
    let secretSteps = 0;
    for (let seed = 1; seed <= SEEDS; seed++) {
      const random = seededRandom(seed);
      const { seen, hidden } = unitsOf(WORLDS[name], random);
      const tables = [seen, [...seen, ...hidden]].map((units) =>
        keeperOf(engine.createBattle({ ...setup, rules, options: { turnOrder }, units }).battle),
      );
      const [plain, secretive] = tables;
      for (let step = 0; step < STEPS && awaited(plain).length > 0; step++) {
        actInSecret(secretive, random, () => expectNoSecretIn(secretive));
        expect(apiOf(secretive), `API: seed ${seed}, step ${step}`).toEqual(apiOf(plain));
        const [shown, expected] = [secretive, plain].map((table) => panelsOf(table, ALICE));
        for (const part in shown) expect(shown[part], `${part}: seed ${seed}, step ${step}`).toEqual(expected[part]);

        if (hasHp(plain) && random() < 0.3) {
          // A unit in sight is seen to be hurt, but not by whom.
          const [type, unit] = [pick(random, HP_EVENTS), pick(random, ["v0", "v1"])];
          changeHp(plain, type, unit, "v3");
          changeHp(secretive, type, unit, "secret1");
        }

        const command = openCommand(plain.battle, random);
        if (execute(secretive.battle, command, FACES).events?.some(({ type }) => type === "halted")) continue;
        const starts = tables.map(({ ledger }) => ledger.head.steps.next);
        expect(secretive.codeOf(command), `seed ${seed}: ${JSON.stringify(command)}`).toBe(plain.codeOf(command));
        if (random() > 0.15) continue;
        actInSecret(secretive, random);
        tables.forEach((table, index) => undoTo(table, starts[index]));
      }
      actInSecret(secretive, random);
      expect(historyOf(secretive, ALICE), `seed ${seed}`).toEqual(historyOf(plain, ALICE));
      expect(hooksOf(secretive), `hooks: seed ${seed}`).toEqual(hooksOf(plain));
      expect(JSON.stringify(reportTo(secretive, ALICE)), `report: seed ${seed}`).not.toMatch(/secret/i);
      secretSteps += secretive.ledger.head.logged - plain.ledger.head.logged;
    }
    expect(secretSteps).toBeGreaterThan(SEEDS * STEPS);
  },
);
