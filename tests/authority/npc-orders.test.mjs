import { describe, expect, test } from "vitest";
import { dueAction } from "../../src/authority/npc-orders";
import { orderedAttack } from "../../src/presentation/status-view";
import { createBattle, summarize } from "../../src/public-engine";
import { blue, field, red } from "../rules/ground/script.mjs";
import { SETUPS } from "./battles.mjs";
import { keeper, keeperOf, player } from "./keeper.mjs";

const FACTS = { isNpc: () => true };
const isDue = (kept) => !!dueAction(kept.ledger, FACTS);
const ordersFor = (units, more) => ({ type: "giveOrders", orders: [{ units, ...more }] });
const awaited = (kept) => summarize(kept.battle).awaiting;
const placeOf = (kept, id) => kept.battle.units.find((unit) => unit.id === id).at;

function keep({ units, ...setup }) {
  const made = createBattle({ ...setup, units: units.map((unit, index) => ({ initiative: 50 - index, ...unit })) });
  expect(made.error).toBeUndefined();
  return keeperOf(made.battle);
}

describe("on the Ground Grid", () => {
  const column = (turnOrder) =>
    keep(
      field([red("r1", "infantry", [7, 0]), red("r2", "infantry", [7, 1]), blue("hero", "infantry", [0, 0])], {
        options: { turnOrder },
      }),
    );

  test.each(["initiative", "sides"])("an order is one step, which Undo takes back whole, by %s", (turnOrder) => {
    const kept = column(turnOrder);
    const before = kept.battle;
    kept.send(ordersFor(["r1", "r2"]));
    expect([awaited(kept), placeOf(kept, "r1")[0], placeOf(kept, "r2")[0]]).toEqual([["hero"], 5, 5]);
    expect(kept.battle.orders).toBeUndefined();
    kept.send({ type: "undo" });
    expect(kept.battle).toEqual(before);
  });

  test("an order to make for a square is followed", () => {
    const kept = column("sides");
    kept.send(ordersFor(["r1"], { at: [7, 2] }));
    expect([placeOf(kept, "r1"), awaited(kept)]).toEqual([[7, 2], ["r2"]]);
  });

  test("a standing order waits for the next turn, and after an undo for the GM", () => {
    const kept = column("initiative");
    kept.send(ordersFor(["r1", "r2"], { standing: true }));
    expect(isDue(kept)).toBe(false);
    kept.send({ type: "endTurn", unit: "hero" });
    expect(isDue(kept)).toBe(true);
    kept.send({ type: "followOrders" });
    expect([kept.battle.round, awaited(kept)]).toEqual([2, ["hero"]]);
    kept.send({ type: "undo" });
    expect([awaited(kept), isDue(kept)]).toEqual([["r1"], false]);
    kept.send({ type: "cancelOrders" });
    expect(kept.codeOf({ type: "followOrders" })).toBe("noOrders");
  });

  test("orders stop for a player's answer, and go on from the stored records", () => {
    const units = [
      red("r1", "tank", [1, 0]),
      red("r2", "infantry", [7, 7]),
      blue("hero", "infantry", [0, 0], { player: "Ann", hp: 1 }),
    ];
    const kept = keep(field(units, { options: { turnOrder: "sides", consequence: "retreat" } }));
    kept.send(ordersFor(["r1", "r2"]));
    expect([awaited(kept), isDue(kept), placeOf(kept, "r2")]).toEqual([["hero"], false, [7, 7]]);

    const reloaded = keeper(JSON.parse(JSON.stringify(kept.records)));
    expect(reloaded.codeOf({ type: "retreat", unit: "hero", to: [0, 2] }, player("Ann", "hero"))).toBe("ok");
    expect(isDue(reloaded)).toBe(true);
    reloaded.send({ type: "followOrders" });
    expect(placeOf(reloaded, "r2")).not.toEqual([7, 7]);
    expect(reloaded.battle.orders).toBeUndefined();
  });

  test.each([
    [ordersFor(["nobody"]), "invalid"],
    [ordersFor(["r1"], { stance: "dance" }), "invalid"],
    [{ type: "giveOrders", orders: "all" }, "invalid"],
    [{ type: "cancelOrders" }, "noOrders"],
  ])("%j is refused", (command, code) => expect(column("sides").codeOf(command)).toBe(code));

  test.each([ordersFor(["hero"]), { type: "setTimer", minutes: 1 }])("%j is the GM's to send", (command) =>
    expect(column("sides").codeOf(command, player("Ann", "hero"))).toBe("gmOnly"),
  );
});

test("on the lines, an order seats a group", () => {
  const units = [
    { id: "hero", side: "allies" },
    { id: "g1", side: "enemies" },
    { id: "g2", side: "enemies" },
  ];
  const kept = keep({ rules: "lines", units });
  kept.send({
    type: "giveOrders",
    orders: [
      { units: ["g1"], kinds: ["melee"] },
      { units: ["g2"], kinds: ["ranged"] },
    ],
  });
  expect([placeOf(kept, "g1"), placeOf(kept, "g2"), awaited(kept)]).toEqual(["front", "rear", ["hero"]]);
});

describe.each(Object.keys(SETUPS))("under the rules %s", (rules) => {
  /** As a host does: goes on by itself where it may, and has the GM roll what the game system must. */
  function carryOn(kept) {
    for (let steps = 0; steps < 40; steps++) {
      const command = isDue(kept) ? { type: "followOrders" } : orderedAttack({ ...FACTS, battle: kept.battle });
      if (!command) return;
      expect(kept.send(command).error).toBeUndefined();
    }
    expect.fail("The orders never come to rest.");
  }

  const cases = ["initiative", "sides", "popcorn", "free"].flatMap((turnOrder) =>
    ["advance", "hold", "fallBack"].map((stance) => [turnOrder, stance]),
  );

  test.each(cases)("by %s, an order to %s gives everyone one turn, and can be undone", (turnOrder, stance) => {
    const kept = keeperOf(createBattle({ ...SETUPS[rules], options: { turnOrder } }).battle);
    const before = kept.battle;
    const ids = before.units.map(({ id }) => id);
    kept.send(ordersFor(ids, { stance, kinds: ["melee", "ranged"] }));
    carryOn(kept);
    const left = kept.battle.orders?.groups.flatMap(({ units }) => units);
    expect(left).toBeUndefined();
    expect(kept.battle.round).toBe(turnOrder === "free" ? 1 : 2);
    while (kept.send({ type: "undo" }).ok);
    expect(kept.battle).toEqual(before);
  });

  test.each(cases)("by %s, standing orders to %s for everyone do not play on unwatched", (turnOrder, stance) => {
    const kept = keeperOf(createBattle({ ...SETUPS[rules], options: { turnOrder } }).battle);
    const ids = kept.battle.units.map(({ id }) => id);
    kept.send(ordersFor(ids, { stance, standing: true }));
    for (let steps = 0; isDue(kept) && steps < 20; steps++) kept.send({ type: "followOrders" });
    expect(kept.battle.round).toBeLessThanOrEqual(2);
  });
});
