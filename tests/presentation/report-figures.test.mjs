import { describe, expect, test } from "vitest";
import { readLog } from "../../src/authority/log";
import { accept } from "../../src/authority/accept";
import { saveStep } from "../../src/authority/saves";
import { chatItem } from "../../src/presentation/log-view";
import { ONLOOKER } from "../../src/presentation/perspective";
import { reportOf } from "../../src/presentation/report";
import { choices, createBattle, execute } from "../../src/public-engine";
import { GM, keeperOf } from "../authority/keeper.mjs";
import { seededRandom } from "../support/virtual-clock.mjs";
import { pick, viewFor, WORLDS } from "./hidden/twins.mjs";

const PLAYERS = { Ash: "Alice", Bo: "Bob" };
const UNDO = { type: "undo" };
const down = (...units) => ({ type: "setDown", units, down: true });
const hide = (units, hidden = true) => ({ type: "setHidden", units, hidden });
const attack = (unit, ...targets) => ({ type: "attack", unit, kind: "ranged", targets, override: true });

/** A fight that remembers its standing steps by itself, each with the battle that it led to. */
function tableOf(setup) {
  const units = setup.units.map((unit, index) => ({ initiative: 30 - index, ...unit }));
  const start = createBattle({ ...setup, units }).battle;
  const kept = keeperOf(start);
  const [steps, undone] = [[], []];
  const store = (save) => {
    Object.assign(kept.records, save.changes);
    const { type } = save.entry.command ?? {};
    if (type === "undo") undone.push(steps.pop());
    else if (type === "redo") steps.push(undone.pop());
    else if (save.entry.partOf !== undefined) steps.at(-1).push(save);
    else steps.push([save]);
    return save.entry;
  };
  return {
    kept,
    start,
    steps,
    /** Undefined if the command is refused. */
    send(command, d20 = () => 20) {
      const order = { id: String(kept.ledger.head.logged), sender: GM, command };
      const accepted = accept(kept.ledger, order, "block");
      return accepted.ok ? store(accepted.complete(Array.from({ length: accepted.dice }, d20))) : undefined;
    },
    /** As a game system takes HP, for the attack in the entry `cause` or for nobody. */
    wound(unit, amount, { cause, fells, joins } = {}) {
      const { battle, events } = fells ? execute(kept.battle, down(unit)) : { battle: kept.battle, events: [] };
      const credits = cause && [{ unit, by: cause.command.unit, entry: cause.number }];
      const change = { battle, events: [{ type: "hpLost", unit, amount }, ...events], credits, joins };
      return store(saveStep(kept.ledger, { id: String(kept.ledger.head.logged), sender: GM }, change));
    },
    report: (viewer, log = readLog(kept.ledger)) =>
      reportOf(viewFor(kept.battle, viewer), log, "Field", ({ id }) => PLAYERS[id]),
    told: (entry) => chatItem(viewFor(kept.battle, ONLOOKER), entry)?.lines.join(" "),
  };
}

const fighter = (id, more) => ({ id, side: id in PLAYERS ? "allies" : "enemies", ...more });
const onTheLines = (more = {}) =>
  tableOf({
    rules: "lines",
    units: ["Ash", "Bo", "Grik", "Snag"].map((id) => fighter(id, { at: "front", ...more[id] })),
  });
const onTheGround = (units, options) => tableOf({ rules: "ground", board: { width: 8, height: 3 }, options, units });
const rowOf = (report, name) => report.players.find((row) => row.name === name);

describe("the report", () => {
  test("remembers the dead whose bodies are hidden, under the names that they were seen with", () => {
    const table = onTheLines();
    for (const command of [down("Grik"), hide(["Grik", "Snag"]), down("Snag")]) table.send(command);
    table.send({ type: "rename", unit: "Grik", name: "The vampire" });
    expect(table.report(ONLOOKER).casualties[1]).toBe("Enemies: 1 of 2 down or out (Grik).");
    expect(table.report(GM).casualties[1]).toBe("Enemies: 2 of 2 down or out (The vampire, Snag).");
    expect(JSON.stringify(table.report(ONLOOKER))).not.toMatch(/vampire|won/);
  });

  test("says so if the log has lost its start", () => {
    const table = onTheLines();
    const log = [down("Grik"), attack("Ash", "Snag")].map((command) => table.send(command));
    expect(table.report(GM).summary).not.toContain("too long");
    expect(table.report(GM, log.slice(1)).summary).toContain("the figures count from round 1.");
  });

  test("gives a hidden enemy's kill to nobody in the shared copy, even once it has shown itself", () => {
    const table = onTheLines({ Snag: { hidden: true } });
    table.send(attack("Grik", "Ash"));
    const cause = table.send(attack("Snag", "Ash"));
    table.send(hide(["Snag"], false));
    table.wound("Ash", 9, { cause, fells: true });
    const [all, shared] = [GM, ONLOOKER].map((viewer) => table.report(viewer));
    expect(rowOf(all, "Enemies (GM)")).toMatchObject({ attacks: 2, dealt: 9, felled: 1 });
    expect(rowOf(shared, "Enemies (GM)")).toMatchObject({ attacks: 1, dealt: 0, felled: 0 });
    expect(rowOf(shared, "Alice")).toMatchObject({ taken: 9, falls: 1 });
  });

  test("judges friend and enemy by the sides of the moment", () => {
    const table = onTheLines();
    table.wound("Grik", 3, { cause: table.send(attack("Ash", "Grik")) });
    table.send({ type: "setSide", unit: "Grik", side: "allies" });
    table.wound("Grik", 4, { cause: table.send(attack("Ash", "Grik")), fells: true });
    const report = table.report(GM);
    expect(rowOf(report, "Alice")).toMatchObject({ attacks: 1, dealt: 3, felled: 0 });
    expect(report.strength.map(({ counts }) => counts)).toEqual([
      [2, 2],
      [2, 1],
    ]);
  });

  test("is the same after undoing whole rounds and redoing them", () => {
    const table = onTheLines();
    const nextRound = (round) => ({ type: "setTurn", unit: "Ash", round });
    const commands = [down("Grik"), nextRound(2), down("Bo"), nextRound(3), down("Snag")];
    for (const command of commands) table.send(command);
    const before = table.report(GM);
    expect(before.strength.map(({ counts }) => counts)).toEqual([
      [2, 2, 1, 1],
      [2, 1, 1, 0],
    ]);
    for (const type of ["undo", "redo"]) commands.forEach(() => table.send({ type }));
    expect(table.report(GM)).toEqual(before);
  });

  test("follows a unit to another token", () => {
    const table = onTheLines();
    table.wound("Grik", 3, { cause: table.send(attack("Ash", "Grik")), fells: true });
    table.send({ type: "setId", unit: "Grik", id: "copy" });
    const report = table.report(GM);
    expect([rowOf(report, "Alice").felled, report.story[0].lines[0]]).toEqual([1, "Grik is down."]);
  });

  test("leaves out damage and kills where an older log names no attacker", () => {
    const table = onTheLines();
    for (const command of [attack("Ash", "Grik"), down("Grik")]) table.send(command);
    expect(rowOf(table.report(GM), "Alice")).toEqual({ name: "Alice", units: "Ash", attacks: 1, falls: 0 });
  });

  test("does not count a unit that left before round 1", () => {
    const table = tableOf({ rules: "lines", units: ["Ash", "Grik", "Snag"].map((id) => fighter(id)) });
    table.send({ type: "remove", unit: "Snag" });
    table.send({ type: "presetSeat", units: ["Ash", "Grik"], at: "front" });
    expect(table.report(GM).casualties).toEqual(["Allies: all still standing.", "Enemies: all still standing."]);
  });

  test("counts a blast as one attack, and a friend under it as no hit or kill", () => {
    const solo = (id, x, side) => fighter(id, { type: "solo", hp: 1, at: [x, 0], ...(side && { side }) });
    const gun = fighter("Ash", { type: "artillery", at: [0, 0] });
    const table = onTheGround([
      gun,
      solo("Grik", 3),
      solo("Snag", 3),
      solo("Cy", 3, "allies"),
      solo("Di", 4, "allies"),
    ]);
    for (const x of [3, 4, 5]) table.send({ type: "attack", unit: "Ash", square: [x, 0], override: true });
    const report = table.report(GM);
    expect(rowOf(report, "Alice")).toMatchObject({ attacks: 3, hits: 1, dealt: 2, felled: 2 });
    expect(rowOf(report, "Allies (GM)")).toMatchObject({ taken: 2, falls: 2 });
    expect(report.story[0].lines.at(-1)).toBe("Moves: 0. Attacks: 3. Hits: 1.");
  });

  test("names the players' units that fell and came back", () => {
    const hero = (id, type) => fighter(id, { type, hp: 1, at: [0, 0], player: PLAYERS[id] });
    const units = [fighter("Grik", { type: "tank", at: [1, 0] }), hero("Ash", "speederBike"), hero("Bo", "infantry")];
    const table = onTheGround(units, { consequence: "retreat" });
    table.send({ type: "attack", unit: "Grik", targets: ["Ash", "Bo"], override: true });
    expect(table.report(ONLOOKER).casualties).toContain("Allies: 2 of 2 fell and fought on (Ash, Bo).");
  });

  test("gives a side that is out of sight the score that it was last seen with", () => {
    const table = onTheGround(["Ash", "Grik"].map((id, x) => fighter(id, { type: "tank", at: [x, 0] })));
    const score = { type: "score", name: "Relay", side: "enemies", amount: 1 };
    for (const command of [{ type: "setObjective", name: "Relay" }, score, hide(["Grik"]), score]) table.send(command);
    const objectives = [ONLOOKER, GM].flatMap((viewer) => table.report(viewer).objectives);
    expect(objectives).toEqual(["Relay: Enemies 1.", "Relay: Enemies 2."]);
  });
});

describe("a win", () => {
  const WON = "The Allies have won: no enemy in sight is left standing.";

  test("is told with the last fall, once, and an undo takes it back", () => {
    const table = onTheLines();
    expect(table.told(table.send(down("Grik")))).not.toContain(WON);
    expect(table.told(table.send(down("Snag")))).toContain(WON);
    expect(table.report(ONLOOKER).summary).toBe("The Allies won. The last round was round 1.");
    expect(table.told(table.send(down("Bo")))).not.toContain(WON);
    table.send(UNDO);
    expect(table.told(table.send(UNDO))).toBe("The GM undoes: Snag is down. Nobody has won yet.");
    expect(JSON.stringify(table.report(GM))).not.toContain("won");
    expect(table.told(table.send({ type: "redo" }))).toBe(`The GM redoes: Snag is down. ${WON}`);
  });

  test("is told in the same words whether or not an enemy is hidden, and the GM's report knows better", () => {
    const lurking = onTheLines({ Snag: { hidden: true } });
    const alone = tableOf({ rules: "lines", units: ["Ash", "Bo", "Grik"].map((id) => fighter(id, { at: "front" })) });
    for (const table of [lurking, alone]) expect(table.told(table.send(down("Grik")))).toContain(WON);
    expect(lurking.report(ONLOOKER)).toEqual(alone.report(ONLOOKER));
    expect(lurking.report(GM).summary).not.toContain("won");
  });

  test.each([
    ["flight", { type: "flee", unit: "Snag", override: true }, true],
    ["a withdrawal", { type: "withdraw", side: "enemies" }, true],
    ["a change of side", { type: "setSide", unit: "Snag", side: "allies" }, true],
    ["a deleted token", { type: "remove", unit: "Snag" }, true],
    ["going into hiding", hide(["Snag"]), false],
  ])("by %s", (_name, command, isWon) => {
    const table = onTheLines();
    table.send(down("Grik"));
    expect(table.send(command).events.some(({ type }) => type === "won")).toBe(isWon);
  });
});

function randomFight({ rules, setup, places, types }, seed) {
  const random = seededRandom(seed);
  const ids = ["Ash", "Grik", "Bo", "Snag", "Cy", "Zug", "Morg"];
  const units = ids.map((id, index) => ({
    id,
    side: index % 2 || id === "Morg" ? "enemies" : "allies",
    at: pick(random, places),
    hidden: index % 2 === 1 && random() < 0.3,
    ...(types && { type: pick(random, types), player: PLAYERS[id], consent: true }),
  }));
  const table = tableOf({ rules, ...setup, units });
  const d20 = () => 1 + Math.floor(random() * 20);
  for (let step = 0; step < 70; step++) {
    const { battle } = table.kept;
    const [roll, unit, other] = [random(), pick(random, battle.units), pick(random, battle.units)];
    if (roll < 0.12) table.send(UNDO);
    else if (roll < 0.17) table.send({ type: "redo" });
    else if (roll < 0.29) table.send(hide([unit.id], !unit.hidden));
    else if (roll < 0.31) table.send({ type: "remove", unit: unit.id });
    else if (roll < 0.35) table.send({ type: "setDown", units: [unit.id], down: false });
    else if (roll < 0.55) {
      const offered = battle.units.flatMap(({ id }) => choices(battle, id)).filter(({ verdict }) => verdict.ok);
      const last = offered.find(({ command }) => command.type === "endTurn");
      if (offered.length > 0) table.send((last ?? pick(random, offered)).command, d20);
    } else if (types) {
      const aim = random() < 0.5 && other.at ? { square: other.at } : { targets: [other.id, other.id] };
      table.send({ type: "attack", unit: unit.id, ...aim, override: true }, d20);
    } else if (other.status === "active") {
      const cause = random() < 0.85 ? table.send(attack(unit.id, other.id)) : undefined;
      const between = random() < 0.2 && table.send(hide([unit.id], !unit.hidden));
      table.wound(other.id, d20(), { cause, fells: random() < 0.3, joins: !!cause && !between });
    }
  }
  return table;
}

/** Counts command by command, from the battle as each left it. Nobody changes sides in these fights. */
function plainCount({ start, steps }, isGM) {
  const saves = steps.flat();
  const unitIn = (battle, id) => battle.units.find((unit) => unit.id === id);
  const sees = (battle, ...ids) => isGM || ids.every((id) => !unitIn(battle, id).hidden);
  const areEnemies = (a, b) => unitIn(start, a).side !== unitIn(start, b).side;
  const rows = {};
  const add = (id, figure, amount = 1) => {
    if (amount === 0) return;
    const key = `${PLAYERS[id] ?? { allies: "Allies (GM)", enemies: "Enemies (GM)" }[unitIn(start, id).side]} ${figure}`;
    rows[key] = (rows[key] ?? 0) + amount;
  };
  saves.forEach(({ battle, entry: { events, credits: [credit] = [], command } }, index) => {
    const ofType = (...types) => events.filter(({ type }) => types.includes(type));
    const by = credit?.by ?? command?.unit;
    const then = credit ? saves.find(({ entry }) => entry.number === credit.entry).battle : battle;
    const isCredited = (id) => by && areEnemies(by, id) && sees(then, by, id);
    const wound = (id, amount) => {
      if (sees(battle, id)) add(id, "taken", amount);
      if (sees(battle, id) && isCredited(id)) add(by, "dealt", amount);
    };
    const shots = ofType("hit", "missed").filter(({ unit, target }) => sees(battle, unit, target));
    const hits = shots.filter(({ type, target }) => type === "hit" && areEnemies(by, target)).length;
    const rolls = command?.square ? Number(sees(battle, by)) : shots.length;
    add(by, "attacks", rolls);
    add(by, "hits", Math.min(rolls, hits));
    for (const { unit, target, targets = [target] } of ofType("attacked", "partingAttack"))
      if (sees(battle, unit) && targets.some((id) => areEnemies(unit, id))) add(unit, "attacks");
    for (const { id, hp } of (saves[index - 1]?.battle ?? start).units)
      wound(id, Math.min(hp ?? 0, ofType("hit").filter(({ target }) => target === id).length));
    for (const { unit, amount } of ofType("hpLost")) if (credit || isGM) wound(unit, amount);
    for (const { unit, units = [unit] } of ofType("fell", "destroyed", "knockedDown", "routed", "ejected"))
      for (const id of units.filter((each) => sees(battle, each))) {
        add(id, "falls");
        if (isCredited(id)) add(by, "felled");
      }
  });
  const battles = [start, ...saves.map(({ battle }) => battle)];
  const lastSeen = start.units.flatMap(({ id }) => {
    const sightings = battles.filter((battle) => sees(battle, id)).map((battle) => unitIn(battle, id));
    return sightings.some(({ status }) => status !== "gone") ? sightings.at(-1) : [];
  });
  const lost = lastSeen.filter(({ status }) => status !== "active").map(({ id }) => id);
  const last = battles.at(-1);
  return {
    rows,
    lost: lost.sort(),
    standing: last.units.filter((u) => u.status === "active" && sees(last, u.id)).length,
  };
}

function figuresOf({ players, casualties, strength }) {
  const rows = players.flatMap(({ name, units: _units, ...figures }) =>
    Object.entries(figures).flatMap(([figure, count]) => (count > 0 ? [[`${name} ${figure}`, count]] : [])),
  );
  const lost = casualties.flatMap((line) => /down or out \((.*?)\)/.exec(line)?.[1].split(", ") ?? []);
  const standing = strength.reduce((sum, { counts }) => sum + counts.at(-1), 0);
  return { rows: Object.fromEntries(rows), lost: lost.sort(), standing };
}

test.each(["lines", "zones", "ground"])("in random fights on the %s, each copy agrees with a plain count", (name) => {
  const met = new Set();
  for (let seed = 1; seed <= Number(process.env.REPORT_SEEDS ?? 8); seed++) {
    const table = randomFight(WORLDS[name], seed);
    const [all, shared] = [GM, ONLOOKER].map((viewer) => figuresOf(table.report(viewer)));
    expect([all, shared], `seed ${seed}`).toEqual([plainCount(table, true), plainCount(table, false)]);
    for (const [key, count] of Object.entries(all.rows)) if (count !== shared.rows[key]) met.add(key.split(" ").at(-1));
  }
  expect([...met]).toEqual(expect.arrayContaining(["attacks", "dealt", "taken", "felled", "falls"]));
});
