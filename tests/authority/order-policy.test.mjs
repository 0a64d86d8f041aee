import { describe, expect, test } from "vitest";
import { exportBattle, importBattle } from "../../src/authority/battle-file";
import { dueAction } from "../../src/authority/npc-orders";
import { accept } from "../../src/authority/accept";
import { previewOf } from "../../src/screens/order-preview";
import { orderedAttack } from "../../src/presentation/status-view";
import { createBattle, summarize } from "../../src/public-engine";
import { blue, field, red } from "../rules/ground/script.mjs";
import { GM, keeperOf, player } from "./keeper.mjs";

const [BITE, CLAW] = ["Bite", "Claw"].map((item) => ({ kind: "melee", item }));
const ROCK = { kind: "thrown", item: "Rock" };
const TROLL = {
  weapons: [ROCK, CLAW, BITE],
  routines: [
    [
      { count: 1, weapons: [BITE] },
      { count: 2, weapons: [CLAW] },
    ],
  ],
  isRolled: false,
};
const facts = { isNpc: (id) => !id.startsWith("hero"), armsOf: (id) => (id === "troll" ? TROLL : undefined) };

const ordersFor = (units, more) => ({ type: "giveOrders", orders: [{ units, ...more }] });
const recruit = (id, more) => ({ id, side: id.startsWith("hero") ? "allies" : "enemies", at: "front", ...more });

/** A table whose GM presses Roll it for every ordered attack. */
function table({ units, ...setup }) {
  const made = createBattle({ ...setup, units: units.map((unit, index) => ({ initiative: 50 - index, ...unit })) });
  const kept = keeperOf(made.battle);
  const attacks = [];
  function send(command, sender = GM) {
    const accepted = accept(kept.ledger, { id: `${kept.ledger.head.logged}`, sender, command, facts }, "block");
    expect(accepted.error).toBeUndefined();
    const { changes, entry } = accepted.complete(Array(accepted.dice).fill(11));
    Object.assign(kept.records, changes);
    attacks.push(...entry.events.filter(({ type }) => type === "attacked"));
  }
  const view = () => ({ ...facts, battle: kept.battle });
  const next = () => dueAction(kept.ledger, facts)?.sent ?? orderedAttack(view());
  function play(command, sender) {
    for (send(command, sender); next();) send(next());
  }
  const awaited = () => summarize(kept.battle).awaiting;
  return { kept, send, next, play, view, attacks, awaited, targets: () => attacks.map(({ targets }) => targets[0]) };
}

const lines = (ids, options) => table({ rules: "lines", options, units: ids.map((id) => recruit(id)) });
const ORCS = ["orc1", "orc2", "orc3", "orc4"];

describe("ordered units", () => {
  test("share their attacks among the enemies in reach, or focus on one if told to", () => {
    const [sharing, focusing] = [lines([...ORCS, "hero1", "hero2"]), lines([...ORCS, "hero1", "hero2"])];
    sharing.play(ordersFor(ORCS));
    focusing.play(ordersFor(ORCS, { focus: true }));
    expect(sharing.targets()).toEqual(["hero1", "hero2", "hero1", "hero2"]);
    expect(focusing.targets()).toEqual(["hero1", "hero1", "hero1", "hero1"]);
  });

  test("share them too when each gets an order of its own", () => {
    const { play, targets } = lines([...ORCS, "hero1", "hero2"]);
    for (const orc of ORCS) play(ordersFor([orc]));
    expect(targets()).toEqual(["hero1", "hero2", "hero1", "hero2"]);
  });

  test("close with different enemies", () => {
    const board = { method: "zones", zones: [{ id: "hall" }], links: [] };
    const units = ["orc1", "orc2", "hero1", "hero2"].map((id) => recruit(id, { at: "hall" }));
    const { play, targets } = table({ rules: "gridless", board, units });
    play(ordersFor(["orc1", "orc2"]));
    expect(targets()).toEqual(["hero1", "hero2"]);
  });
});

describe("a monster's routine", () => {
  test.each([{}, { freeMoves: 1, repeatAttacks: true }, { actions: 3 }])(
    "is made in full with the budget %j",
    (options) => {
      const { play, attacks, targets, awaited } = lines(["troll", "hero1", "hero2"], options);
      play(ordersFor(["troll"]));
      expect(attacks.map(({ item }) => item)).toEqual(["Bite", "Claw", "Claw"]);
      expect([targets(), awaited()]).toEqual([["hero1", "hero1", "hero1"], ["hero1"]]);
    },
  );

  test("goes on at another enemy when the first has fallen", () => {
    const { send, play, next, targets } = lines(["troll", "hero1", "hero2"]);
    send(ordersFor(["troll"]));
    send(next());
    play({ type: "setDown", units: ["hero1"], down: true });
    expect(targets()).toEqual(["hero1", "hero2", "hero2"]);
  });

  test("gives way to one attack with another weapon where it cannot reach", () => {
    const units = [recruit("troll", { at: "rear" }), recruit("hero1"), recruit("orc1")];
    const { play, attacks } = table({ rules: "lines", units });
    play(ordersFor(["troll"], { stance: "hold" }));
    expect(attacks.map(({ item }) => item)).toEqual(["Rock"]);
  });

  test("gives way to the number of attacks in the order", () => {
    const { play, attacks } = lines(["troll", "hero1"]);
    play(ordersFor(["troll"], { attacks: 2, kinds: ["melee"] }));
    expect(attacks.map(({ item }) => item)).toEqual(["Claw", "Claw"]);
  });
});

describe("a standing order", () => {
  const arrive = (...units) => ({ type: "join", units: units.map((unit) => ({ initiative: 1, ...unit })) });

  test("for a whole side also covers its late NPCs, with their own weapons, and no player's unit", () => {
    const { play, awaited, attacks } = lines(["orc1", "hero1"], { freeMoves: 1 });
    play(ordersFor(["orc1"], { standing: true }));
    play(arrive(recruit("troll"), recruit("hero2", { side: "enemies" })));
    play({ type: "place", unit: "troll", at: "front" });
    play({ type: "endTurn", unit: "hero1" });
    expect([attacks.slice(1).map(({ item }) => item), awaited()]).toEqual([["Bite", "Claw", "Claw"], ["hero2"]]);
  });

  test.each([
    ["given to part of a side", [ordersFor(["orc1"], { standing: true })]],
    [
      "called off for one unit",
      [ordersFor(["orc1", "orc2"], { standing: true }), { type: "cancelOrders", units: ["orc2"] }],
    ],
  ])("%s leaves the other to the GM", (_, commands) => {
    const { play, awaited } = lines(["hero1", "orc1", "orc2"]);
    for (const command of [...commands, { type: "endTurn", unit: "hero1" }]) play(command);
    expect(awaited()).toEqual(["orc2"]);
  });

  test("is taken up again after an order for one turn", () => {
    const { play, kept, attacks } = lines(["hero1", "orc1", "orc2"]);
    play(ordersFor(["orc1", "orc2"], { standing: true }));
    play(ordersFor(["orc2"], { stance: "hold", kinds: [] }));
    for (let round = 1; round <= 2; round++) play({ type: "endTurn", unit: "hero1" });
    expect([kept.battle.round, attacks.map(({ unit }) => unit)]).toEqual([3, ["orc1", "orc1", "orc2"]]);
  });
});

/** The first shot makes a player retreat, and the second unit acts after that answer. */
const interrupted = () =>
  table(
    field(
      [
        red("r1", "tank", [1, 0]),
        red("r2", "infantry", [7, 7]),
        blue("hero", "infantry", [0, 0], { player: "Ann", hp: 1 }),
      ],
      { options: { turnOrder: "sides", consequence: "retreat" } },
    ),
  );

describe("one undo takes back a whole phase", () => {
  test("with its rolls, across the end of a round, and the orders then wait", () => {
    const { play, send, kept, attacks } = lines(["troll", "hero1", "orc1"]);
    play(ordersFor(["troll", "orc1"], { standing: true }));
    send({ type: "endTurn", unit: "hero1" });
    const before = kept.battle;
    play(orderedAttack({ ...facts, battle: before }));
    expect([kept.battle.round, attacks.length]).toEqual([2, 7]);
    send({ type: "undo" });
    expect([kept.battle, dueAction(kept.ledger, facts)]).toEqual([before, undefined]);
  });

  test("with a player's answer", () => {
    const { play, kept, awaited } = interrupted();
    const before = kept.battle;
    play(ordersFor(["r1", "r2"]));
    expect(awaited()).toEqual(["hero"]);
    play({ type: "retreat", unit: "hero", to: [0, 2] }, player("Ann", "hero"));
    expect(kept.battle.orders).toBeUndefined();
    play({ type: "undo" });
    expect(kept.battle).toEqual(before);
  });

  test("and the orders still wait once the battle is exported and imported", () => {
    const { play, kept } = table(field([blue("hero", "infantry", [0, 0]), red("r1", "infantry", [7, 7])]));
    for (const command of [ordersFor(["r1"], { standing: true }), { type: "endTurn", unit: "hero" }, { type: "undo" }])
      play(command);
    expect(dueAction(importBattle(exportBattle(kept.records)).ledger, facts)).toBeUndefined();
  });
});

test("undoing a player's own step does not make the orders wait", () => {
  const { play, kept } = table(field([blue("hero", "infantry", [0, 0]), red("r1", "infantry", [7, 7])]));
  play(ordersFor(["r1"], { standing: true }));
  play({ type: "move", unit: "hero", to: [0, 1] });
  play({ type: "undo" });
  play({ type: "endTurn", unit: "hero" });
  expect(kept.battle.round).toBe(2);
});

describe("the preview", () => {
  test("goes on past a player's answer, and says that it is waited for", () => {
    const { intentions, stop } = previewOf(interrupted().view(), ordersFor(["r1", "r2"]));
    expect([intentions[1].to !== undefined, stop.units, stop.isAnswer]).toEqual([true, ["hero"], true]);
  });

  test("is what then happens, also for those who have had this round's turn", () => {
    const { play, view, attacks } = lines(["orc1", "hero1", "troll", "hero2"]);
    play({ type: "endTurn", unit: "orc1" });
    const order = ordersFor(["orc1", "troll"], { standing: true });
    const { intentions, stop } = previewOf(view(), order);
    for (const command of [order, { type: "endTurn", unit: "hero1" }, { type: "endTurn", unit: "hero2" }])
      play(command);
    const told = ({ unit, item, targets }) => `${unit} ${item} ${targets}`;
    expect(intentions.flatMap((each) => each.attacks.map(told)).sort()).toEqual(attacks.map(told).sort());
    expect([attacks.length, stop.units]).toEqual([4, ["hero1"]]);
  });

  test("seats those who choose after a player", () => {
    const units = ["orc1", "hero1"].map((id) => recruit(id, { at: null }));
    const { intentions, stop } = previewOf(table({ rules: "lines", units }).view(), ordersFor(["orc1"]));
    expect([intentions[0].to, stop.units]).toEqual(["front", ["hero1"]]);
  });

  test("names no stop where there is none", () => {
    expect(previewOf(lines(["orc1", "hero1"]).view(), ordersFor(["orc1"])).stop).toBeUndefined();
  });
});
