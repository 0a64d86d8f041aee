import { describe, expect, test } from "vitest";
import { seatThemselves } from "../../src/authority/self-seating";
import { createBattle } from "../../src/public-engine";
import { ally, awaited, enemy, linesBattle, places, seat } from "../rules/lines/fight.mjs";
import { keeperOf, player } from "./keeper.mjs";

const WEAPONS = { archer: ["ranged", "melee"], mage: ["spell"], orc: ["melee", "thrown"] };
const FACTS = {
  isNpc: (id) => !id.startsWith("pc"),
  armsOf: (id) => WEAPONS[id] && { weapons: WEAPONS[id].map((kind) => ({ kind })), routines: [], isRolled: false },
};
const ALICE = player("alice", "pc");

function hosted(battle) {
  const table = keeperOf(battle);
  table.sync = () => {
    const { commands, undoable, changes } = seatThemselves(table.ledger, FACTS);
    if (commands.length > 0) expect(table.follow(commands, undoable).ok).toBe(true);
    Object.assign(table.records, changes);
    return places(table.battle);
  };
  table.after = (...order) => (expect(table.codeOf(...order)).toBe("ok"), table.sync());
  return table;
}

describe("on the lines", () => {
  const ambush = () => hosted(linesBattle([enemy("mage"), ally("pc"), enemy("orc"), enemy("archer"), enemy("ooze")]));

  test("NPCs take the line for their favourite weapon, and none goes before a player whose slot is earlier", () => {
    const table = ambush();
    expect(table.sync()).toEqual({ ooze: "front", archer: "rear", orc: "front", pc: null, mage: null });
    expect(table.after(seat("pc", "front"), ALICE).mage).toBe("rear");
    expect(table.battle.round).toBe(1);
  });

  test("the GM's preset comes first", () => {
    expect(ambush().after({ type: "presetSeat", units: ["orc"], at: "far" }).orc).toBe("far");
  });

  test.each([
    ["an initiative is missing", [ally("pc", null, { initiative: null }), enemy("orc", null, { initiative: null })]],
    ["there is only one side", [enemy("orc"), enemy("archer")]],
  ])("nobody is seated while %s", (_when, units) => {
    expect(hosted(linesBattle(units)).sync().orc).toBeNull();
  });

  test("an undo holds until the GM goes on", () => {
    const table = ambush();
    table.sync();
    expect(table.after({ type: "undo" })).toMatchObject({ ooze: null, orc: null });
    expect(table.after(seat("ooze", "far"))).toMatchObject({ ooze: "far", orc: "front" });
  });

  test("a player chooses ahead for her own unit only, silently, and may change her mind until her slot", () => {
    const table = hosted(linesBattle([ally("pc"), ally("pc2"), enemy("orc")]));
    const ahead = (at, unit = "pc") => ({ type: "chooseAhead", unit, at });
    table.sync();
    expect(table.send(ahead("far"), ALICE).entry.events).toEqual([]);
    expect(table.after(ahead("rear"), ALICE).pc).toBeNull();
    expect(table.codeOf(ahead("far", "pc2"), ALICE)).toBe("notYours");
    expect(table.codeOf(ahead("sky"), ALICE)).toBe("invalid");
    expect(awaited(table.battle)).toEqual(["pc2"]);
    expect(table.after(seat("pc2", "front")).pc).toBe("rear");
    expect(table.codeOf(ahead("far"), ALICE)).toBe("alreadySeated");
  });
});

describe("in Gridless", () => {
  const zones = (ids, ...links) => ({
    method: "zones",
    zones: [...ids].map((id) => ({ id })),
    links: links.map((pair) => ({ between: [...pair.replace(">", "")], oneWay: pair.includes(">") })),
  });
  const landmarks = (ids) => ({ method: "landmarks", landmarks: [...ids].map((id) => ({ id })) });
  function gridless(board, more = [], terrain = []) {
    const units = [enemy("orc"), ally("pc"), ...more].map((unit, index) => ({ ...unit, initiative: 20 - index }));
    return hosted(createBattle({ rules: "gridless", board, terrain, units }).battle);
  }

  test.each([
    ["a row", zones("abc", "ab", "bc"), "a", "c"],
    ["a row listed out of order", zones("abcd", "ab", "ac", "cd"), "b", "d"],
    ["unlinked zones", zones("abc"), "a", "c"],
    ["a row beside a closed room", zones("abc", "ab"), "a", "b"],
    ["a row that ends in a pit", zones("abc", "ab", "b>c"), "a", "b"],
    ["one zone", zones("a"), "a", "a"],
    ["landmarks", landmarks("abc"), "near:a", "near:c"],
    ["one landmark", landmarks("a"), "open", "near:a"],
    ["circles", { method: "circles" }, "center", expect.stringMatching(/^ring:2:/)],
  ])("the sides start apart in %s", (_name, board, pc, orc) => {
    const table = gridless(board);
    expect([table.sync(), table.battle.round]).toEqual([{ pc, orc }, 1]);
  });

  const ROW = zones("abcde", "ab", "bc", "cd", "de");

  test("a third side starts farthest from both", () => {
    expect(gridless(ROW, [{ id: "wolf", side: "beasts" }]).sync()).toEqual({ pc: "a", orc: "e", wolf: "c" });
  });

  test("nobody starts in a hazard", () => {
    expect(gridless(ROW, [], [{ at: "e", hazard: "Lava" }]).sync()).toEqual({ pc: "a", orc: "d" });
  });

  test("a unit that the GM put at one end claims it for its side", () => {
    expect(gridless(ROW, [enemy("boss", "a")]).sync()).toEqual({ pc: "e", orc: "a", boss: "a" });
  });

  test("after an undo the units are the table's to seat", () => {
    const table = gridless(ROW);
    table.sync();
    expect(table.after({ type: "undo" })).toEqual({ pc: null, orc: null });
    expect(table.after(seat("pc", "b"))).toEqual({ pc: "b", orc: null });
  });
});
