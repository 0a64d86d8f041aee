import { describe, expect, test } from "vitest";
import { readLog } from "../../../src/authority/log";
import { actionsFor } from "../../../src/presentation/action-menu";
import { typesKnownTo } from "../../../src/presentation/ground/words";
import { chatItem, logRounds } from "../../../src/presentation/log-view";
import { isDoneOpenly } from "../../../src/presentation/secrets";
import { sheetView } from "../../../src/presentation/unit-view";
import { promptsFor } from "../../../src/presentation/status-view";
import { createBattle } from "../../../src/public-engine";
import { GM, keeperOf, player } from "../../authority/keeper.mjs";
import { viewFor, WORLDS } from "./twins.mjs";

const [ALICE, BOB] = [player("Alice", "Ann"), player("Bob", "Spy")];

function tableOf(world, units, more) {
  const { rules, setup } = WORLDS[world];
  const recruits = units.map((unit, index) => ({ side: "allies", initiative: 20 - index, ...unit }));
  const table = keeperOf(createBattle({ ...setup, rules, units: recruits, ...more }).battle);
  const view = (viewer) => viewFor(table.battle, viewer);
  return Object.assign(table, {
    view,
    play: (...commands) => commands.forEach((command) => expect(table.codeOf(command), command.type).toBe("ok")),
    unit: (id) => table.battle.units.find((unit) => unit.id === id),
    last: () => readLog(table.ledger).at(-1),
    card: (viewer) => chatItem(view(viewer), table.last()),
    log: (viewer) =>
      logRounds(view(viewer), readLog(table.ledger)).flatMap(({ items }) => items.flatMap(({ lines }) => lines)),
  });
}

const ANN = { id: "Ann", type: "infantry", at: [0, 0] };
const SPY = { id: "Spy", type: "infantry", at: [1, 0], side: "Cabal", hidden: true };
const CARRIER = { id: "Mule", type: "apc", at: [0, 0] };
const [UNDO, REDO] = [{ type: "undo" }, { type: "redo" }];
const hide = (id, hidden = true) => ({ type: "setHidden", units: [id], hidden });
const embark = (unit) => ({ type: "embark", unit, carrier: "Mule", override: true });

describe("a hidden unit", () => {
  test.each([
    [{ type: "words", text: "A bomb is planted" }, "Effect: A bomb is planted"],
    [{ type: "block", squares: [[3, 2]] }, "One square is blocked until round 2 ends."],
  ])("tells only the GM and its own player of a special action: %j", (effect, line) => {
    const table = tableOf("ground", [SPY, ANN]);
    table.play({ type: "special", unit: "Spy", dc: 0, effect });
    expect([table.card(GM).lines[1], table.card(BOB).lines[1], table.card(ALICE)]).toEqual([line, line, null]);
    for (const step of [UNDO, REDO]) {
      table.play(step);
      expect(table.card(GM).lines[0]).toContain(line);
      expect(table.log(ALICE)).toEqual([]);
    }
  });

  test("is seen only by the wound that it deals, with no roll and no sender", () => {
    const table = tableOf("ground", [SPY, ANN]);
    table.send({ type: "attack", unit: "Spy", targets: ["Ann"] }, BOB);
    expect(table.card(ALICE)).toEqual({ by: "Battle Zones", lines: ["Ann is down to 3 HP."] });
    expect([ALICE, BOB].map((viewer) => isDoneOpenly(table.last(), viewer))).toEqual([false, true]);
  });

  test("is not given away by the rule that the GM waives to attack it", () => {
    const table = tableOf("lines", [
      { id: "Ann", at: "front" },
      { ...SPY, side: "enemies", at: "front" },
    ]);
    table.play({ type: "attack", unit: "Ann", kind: "melee", targets: ["Spy"], override: true });
    expect(table.card(ALICE)).toEqual({ by: "GM", lines: ["Ann uses a melee attack."] });
    expect(table.card(GM).waived).toMatch(/^Allowed by the GM/);
  });

  test("keeps its side's name from the players, even after it is revealed", () => {
    const table = tableOf("ground", [ANN, SPY], { options: { turnOrder: "sides" } });
    table.play({ type: "endPhase" }, { type: "score", name: "Relay", side: "Cabal", amount: 1 });
    expect(promptsFor(table.view(ALICE), table.ledger).map(({ text }) => text)).toEqual([""]);
    table.play({ type: "withdraw", side: "Cabal" }, hide("Spy", false));
    expect(table.log(ALICE)).toEqual(["The Allies are to act.", "Spy is revealed."]);
    for (const viewer of [GM, BOB]) expect(table.log(viewer).filter((line) => line.includes("Cabal"))).toHaveLength(3);
  });

  test("does not announce the phase of a side that has lost everyone in sight", () => {
    const table = tableOf("ground", [ANN, SPY, { ...CARRIER, side: "Cabal" }], { options: { turnOrder: "sides" } });
    table.play({ type: "remove", unit: "Mule" }, { type: "endPhase" });
    expect(table.log(ALICE)).toEqual([
      "Mule is out of the fight.",
      "The Allies have won: no enemy in sight is left standing.",
    ]);
  });
});

describe("a carrier", () => {
  const hiddenIn = (table) => table.battle.units.filter(({ hidden }) => hidden).map(({ id }) => id);

  test.each([[{ player: "alice" }], [{}]])("that is hidden is not offered to a player's hidden unit: %j", (more) => {
    const table = tableOf("ground", [
      { ...ANN, ...more, hidden: true },
      { ...CARRIER, hidden: true },
    ]);
    const offered = () => actionsFor(table.view(ALICE), table.unit("Ann"), "block").map(({ key }) => key);
    expect(offered()).not.toContain("embark");
    table.play(hide("Mule", false));
    expect(offered()).toContain("embark");
  });

  test.each([
    ["it is revealed", hide("Mule", false), []],
    ["the passenger is revealed", hide("Ann", false), []],
    ["the passenger gets out", { type: "disembark", unit: "Ann", override: true }, ["Mule"]],
    ["it is destroyed", { type: "correct", unit: "Mule", hp: 0 }, ["Mule"]],
    ["its hiding is undone", UNDO, []],
  ])("hides its passenger until %s", (_, command, stillHidden) => {
    const table = tableOf("ground", [ANN, CARRIER]);
    table.play(embark("Ann"), hide("Mule"));
    expect(hiddenIn(table)).toEqual(["Ann", "Mule"]);
    table.play(command);
    expect(hiddenIn(table)).toEqual(stillHidden);
  });

  test("that is revealed leaves hidden a passenger who was so before", () => {
    const table = tableOf("ground", [
      { ...ANN, hidden: true },
      { ...CARRIER, hidden: true },
    ]);
    table.play(embark("Ann"), hide("Mule", false));
    expect(hiddenIn(table)).toEqual(["Ann"]);
  });

  test("with a hidden passenger has room for a unit in sight", () => {
    const table = tableOf("ground", [ANN, CARRIER, { ...SPY, side: "allies", at: [0, 0] }]);
    table.play(embark("Spy"));
    expect(table.codeOf({ type: "embark", unit: "Ann", carrier: "Mule" }, ALICE)).toBe("ok");
    expect([table.unit("Spy").aboard, table.log(ALICE)]).toEqual([null, ["Ann embarks on Mule."]]);
  });
});

describe("the GM's own", () => {
  test("note is for the GM and the unit's player, until its button makes it public", () => {
    const table = tableOf("ground", [ANN, CARRIER]);
    const reads = (viewer) =>
      JSON.stringify(sheetView(table.view(viewer), table.unit("Ann")).stats).includes("Traitor");
    table.play({ type: "setNote", units: ["Ann"], note: "Traitor" });
    expect([GM, ALICE, BOB].map(reads)).toEqual([true, true, false]);
    const { corrections } = sheetView(table.view(GM), table.unit("Ann"));
    table.play(corrections.find(({ label }) => label === "Every player can read the note").command);
    expect(reads(BOB)).toBe(true);
    expect(table.send({ type: "setNote", units: ["Ann"] }).error.cause).toBe("badField");
  });

  test.each([
    ["it is made public", { type: "setTypePublic", id: "titan", public: true }],
    ["a unit of it is revealed", hide("Spy", false)],
  ])("type is unknown to a player until %s", (_, command) => {
    const unitTypes = { titan: { class: "vehicle", move: 1, hp: 9, range: [0, 2] } };
    const table = tableOf("ground", [ANN, { ...SPY, type: "titan" }], { unitTypes });
    const knows = (viewer) => typesKnownTo(table.view(viewer)).some(({ id }) => id === "titan");
    expect([GM, ALICE].map(knows)).toEqual([true, false]);
    table.play(command);
    expect(knows(ALICE)).toBe(true);
  });
});

describe("an undo", () => {
  const MOVE = { type: "move", unit: "Ann", to: [1, 1] };

  test("and a redo quote their step on the card and in the log", () => {
    const table = tableOf("ground", [ANN, CARRIER]);
    table.play(MOVE, UNDO, REDO);
    expect(table.card(ALICE).lines).toEqual(["The GM redoes: Ann moves from A1 to B2."]);
    expect(table.log(ALICE)[1]).toBe("The GM undoes: Ann moves from A1 to B2.");
  });

  test.each([
    [{ type: "setTurn", unit: "Mule" }, "Mule's turn.", true],
    [{ type: "endTurn", unit: "Ann" }, "Ann ends the turn.", true],
    [{ type: "setNote", units: ["Mule"], note: "Mined" }, "A change to the note on Mule.", false],
    [{ type: "dropObjective", name: "Relay" }, "The removal of an objective.", false],
    [hide("Mule"), "Mule is now hidden.", false],
  ])("of %j says so", (command, step, isPublic) => {
    const table = tableOf("ground", [ANN, CARRIER]);
    table.play(command, UNDO);
    expect(table.card(GM).lines).toEqual([`The GM undoes: ${step}`]);
    expect(table.card(ALICE)).toEqual(isPublic ? table.card(GM) : null);
  });

  test("stored without its step is told from the log", () => {
    const table = tableOf("ground", [ANN, CARRIER]);
    table.play(MOVE, UNDO);
    table.records.log_1 = JSON.stringify({ ...JSON.parse(table.records.log_1), quoted: undefined });
    expect(table.log(ALICE)[1]).toBe("The GM undoes: Ann moves from A1 to B2.");
  });
});

describe("the earlier log keeps the name", () => {
  const hall = { id: "hall", name: "Hall" };
  const cellar = { id: "z2", name: "Wine cellar" };
  const zones = (...all) => ({ method: "zones", zones: all });
  const cards = (...all) => ({ method: "landmarks", landmarks: all });

  test.each([
    ["a deleted zone", zones(hall, cellar), "hall", "z2", zones(hall)],
    ["a zone whose id is used again", zones(hall, cellar), "hall", "z2", zones(hall, { id: "z2", name: "Attic" })],
    ["a deleted card", cards(cellar), "open", "near:z2", cards()],
  ])("of %s", (_, board, start, at, later) => {
    const table = tableOf("zones", [{ id: "Ann", at: start }], { board });
    table.play({ type: "place", unit: "Ann", at }, UNDO);
    const before = table.log(ALICE);
    expect(before).toEqual(Array(2).fill(expect.stringContaining("Wine cellar")));
    table.play({ type: "setBoard", board: later });
    expect(table.log(ALICE).slice(0, 2)).toEqual(before);
  });

  test("of a deleted unit type", () => {
    const unitTypes = { x7: { name: "Titan", class: "vehicle", move: 1, hp: 9, range: [0, 2] } };
    const table = tableOf("ground", [ANN], { unitTypes });
    const assign = (unitType) => ({ type: "assign", units: ["Ann"], unitType });
    table.play(assign("x7"), assign("tank"), { type: "defineType", id: "x7", definition: null });
    expect(table.log(ALICE)[0]).toContain("Ann is declared: Titan");
  });
});

test.each([
  ["lines", "front", "spell", "Ann uses Dagger on Orc. It counts as a ranged spell."],
  ["lines", "front", "melee", "Ann uses Dagger on Orc. It counts as a melee attack."],
  ["zones", "hall", "spell", "Ann uses Dagger on Orc. (Near) It counts as a ranged spell."],
])("a card under %s says which kind of attack an item was judged as", (rules, at, kind, line) => {
  const table = tableOf(rules, [
    { id: "Ann", at },
    { id: "Orc", side: "enemies", at },
  ]);
  table.play({ type: "attack", unit: "Ann", kind, item: "Dagger", targets: ["Orc"] });
  expect(table.card(ALICE).lines).toEqual([line]);
});
