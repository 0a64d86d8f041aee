import { followLayout } from "../../../src/presentation/gridless/layout";
import { describe, expect, test } from "vitest";
import { readAppeals } from "../../../src/authority/appeals";
import { actionsFor, optionsOf } from "../../../src/presentation/action-menu";
import { promptsFor } from "../../../src/presentation/status-view";
import { createBattle, rangeBetween } from "../../../src/public-engine";
import { GM, keeperOf, player } from "../../authority/keeper.mjs";
import {
  fell,
  go,
  hero,
  hit,
  orc,
  place,
  placeClose,
  react,
  resume,
  ROAD,
  setupOf,
  zones,
} from "../../rules/gridless/fight.mjs";
import { t } from "../../support/words.mjs";

const ALICE = player("Alice", "h", "g");
const UNDO = { type: "undo" };

function tableOf(setup) {
  const kept = keeperOf(createBattle(setup).battle);
  const viewOf = (viewer) => ({ battle: kept.battle, viewer, t, isNpc: (id) => !ALICE.owns(id) });
  const unit = (id) => kept.battle.units.find((each) => each.id === id);
  const action = (key, id = "h") => actionsFor(viewOf(ALICE), unit(id), "block").find((each) => each.key === key);
  const send = (command, sender) => {
    const save = kept.send(command, sender);
    expect(save.error).toBeUndefined();
    return save.entry.events.map(({ type }) => type);
  };
  const prompts = (viewer) => promptsFor(viewOf(viewer), kept.ledger);
  return {
    kept,
    unit,
    action,
    send,
    prompts,
    option: (key, label) => optionsOf(viewOf(ALICE), action(key), "block").find((each) => each.label === label),
    ask: (key, id) => send(action(key, id).choices[0].command, ALICE),
    press: (label) =>
      send(
        prompts(GM)
          .flatMap(({ controls = [] }) => controls)
          .find((each) => each.label === label).command,
      ),
  };
}
const gridless = (...setup) => tableOf(setupOf(...setup));

describe("closing to strike", () => {
  function fromAMelee() {
    const table = gridless(ROAD, [hero("h", "a"), orc("x", "a"), orc("y", "b")]);
    table.send(placeClose("x", "h"));
    const before = table.kept.battle;
    const { note, command } = table.option("melee", "y");
    expect(note).toBe("Moves in first: Free Move · draws attacks from x");
    expect(table.send(command, ALICE)).toEqual(["turnedTail"]);
    return { ...table, before };
  }

  test("is offered for those whom the turn can both reach and strike", () => {
    const { option, send, unit } = gridless(ROAD, [hero("h", "a"), orc("x", "b"), orc("y", "c")]);
    expect(option("melee", "y")).toMatchObject({ legal: false, reason: expect.stringContaining("must be Close") });
    expect(send(option("melee", "x").command, ALICE)).toEqual(["closedWith", "attacked"]);
    expect(unit("h").budget).toMatchObject({ actions: 0, freeMoves: 0 });
  });

  test("strikes as soon as the mover is let go", () => {
    expect(fromAMelee().send(react("x", false))).toEqual(["letGo", "closedWith", "attacked"]);
  });

  test("waits for a parting attack, in one undo step", () => {
    const { send, kept, before } = fromAMelee();
    expect(send(react("x", true))).toEqual(["partingAttack"]);
    expect(send(resume("h"), ALICE)).toEqual(["closedWith", "attacked"]);
    send(UNDO);
    expect(kept.battle).toEqual(before);
  });

  test("keeps the answer of a unit under orders in its undo step", () => {
    const { send, kept, option } = gridless(ROAD, [hero("h", "a"), orc("x", "a"), orc("y", "b")]);
    send(placeClose("x", "h"));
    send({ type: "giveOrders", orders: [{ units: ["x"], kinds: ["ranged"], standing: true }] });
    const before = kept.battle;
    send(option("melee", "y").command, ALICE);
    send(react("x", true));
    send(resume("h"), ALICE);
    send(UNDO);
    expect(kept.battle).toEqual(before);
  });

  test.each([
    ["the mover falls", fell("h"), "moveLapsed"],
    ["the target has left", place("y", "d"), "strikeHeld"],
    ["the target hides", { type: "setHidden", units: ["y"], hidden: true }, "strikeHeld"],
    ["the mover is stunned", { type: "setCondition", units: ["h"], incapacitated: true }, "strikeHeld"],
  ])("spends no action if %s meanwhile", (_what, change, told) => {
    const { send, kept, unit } = fromAMelee();
    send(react("x", true));
    const events = [...send(change), ...(kept.battle.waiting ? send(resume("h"), ALICE) : [])];
    expect([events, unit("h").budget.actions]).toEqual([expect.arrayContaining([told]), 1]);
  });

  test("stops after a hazard, and the strike that follows joins its undo step, unlike a second one", () => {
    const { send, option, kept } = gridless(ROAD, [hero("h", "a"), orc("x", "b")], { actions: 2 });
    send({ type: "setTerrain", at: "b", hazard: "1d6 fire" });
    const before = kept.battle;
    expect(option("melee", "x").note).toMatch(/Strike once the hazard is rolled · through fire/);
    expect(send(option("melee", "x").command, ALICE)).toEqual(["closedWith", "hazard", "strikeHeld"]);
    for (const command of [hit("h", "melee", "x"), hit("h", "melee", "x"), UNDO]) send(command);
    expect(rangeBetween(kept.battle, "h", "x")).toBe("close");
    send(UNDO);
    expect(kept.battle).toEqual(before);
  });

  test("does not move a token that the host holds", () => {
    const { kept } = gridless(ROAD, [hero("h", "a"), orc("x", "b")]);
    const paused = { ...ALICE, cannotMove: () => ({ code: "gamePaused" }) };
    expect(kept.codeOf(hit("h", "melee", "x", { closing: true }), paused)).toBe("gamePaused");
  });
});

describe("a door", () => {
  const cellar = () => gridless(zones("a b door barrier blocksSight", "b c door"), [hero("h", "a"), orc("x", "b")]);

  test("of her own zone takes a player's action", () => {
    const { kept, action, option, send, unit } = cellar();
    expect(action("useDoor").choices).toHaveLength(1);
    expect(kept.codeOf({ type: "useDoor", unit: "h", between: ["b", "c"], open: true }, ALICE)).toBe("doorElsewhere");
    expect(send(option("useDoor", "Open: a – b").command, ALICE)).toEqual(["openedDoor"]);
    expect([rangeBetween(kept.battle, "h", "x"), unit("h").budget.actions]).toEqual(["near", 0]);
    expect(option("useDoor", "Shut: a – b").legal).toBe(false);
  });

  test("keeps its lock through an edit of the layout, and through being deleted and restored", () => {
    const { kept, press, send } = cellar();
    const whole = { ...kept.battle.board, zones: kept.battle.board.zones.map(({ id }) => ({ id, name: id })) };
    press("Lock: a – b");
    for (const [version, layout] of [{ ...whole, links: [] }, whole].entries())
      send({ ...followLayout(kept.battle, layout)[0], version });
    expect(kept.battle.board.links.map(({ locked }) => locked)).toEqual([true, undefined]);
    expect(followLayout(kept.battle, whole)).toEqual([]);
  });

  test("that the GM has locked can be neither opened nor walked through", () => {
    const { kept, action, press } = cellar();
    press("Lock: a – b");
    expect(action("useDoor")).toMatchObject({ enabled: false, reason: "That door is locked." });
    expect(kept.codeOf(go("h", "b"), ALICE)).toBe("noWayThere");
    expect(kept.codeOf({ type: "lockDoor", between: ["a", "b"], locked: false }, ALICE)).toBe("gmOnly");
    press("Unlock: a – b");
    expect(action("useDoor").enabled).toBe(true);
  });
});

describe("running for it", () => {
  const UNITS = [hero("h", "a"), hero("g", "a"), orc("x", "b"), orc("spy", "a", { hidden: true }), orc("far", "c")];
  const cornered = (units = UNITS) => gridless(zones("a b", "b c blocksSight"), units);

  test("asks the GM for a chase by the hostiles in sight, which a friend can join", () => {
    const { kept, ask, press, send, prompts, action } = cornered();
    expect(kept.codeOf({ type: "runForIt", unit: "h" }, ALICE)).toBe("gmOnly");
    expect(kept.codeOf({ type: "appeal", command: { type: "runForIt", unit: "x" } }, ALICE)).toBe("gmOnly");
    ask("runForIt");
    expect(prompts(GM)[0]).toMatchObject({ title: "Alice asks for h. Run for it", text: undefined });
    press("Start a chase");
    expect([kept.battle.chase, action("runForIt")]).toEqual([{ pursuers: ["x"], quarry: ["h"], lead: 0 }, undefined]);
    send({ type: "endTurn", unit: "h" });
    ask("runForIt", "g");
    press("Start a chase");
    expect(kept.battle.chase.quarry).toEqual(["h", "g"]);
  });

  test.each([
    ["at the GM's choice", UNITS, "Let it go Away"],
    ["with no enemy in sight", UNITS.filter(({ id }) => id !== "x"), "Allow"],
  ])("takes the unit Away %s", (_when, units, answer) => {
    const { kept, ask, press, unit } = cornered(units);
    ask("runForIt");
    expect(press(answer)).toEqual(["ranAway"]);
    expect([unit("h").at, kept.battle.chase, readAppeals(kept.ledger)]).toEqual(["away", null, []]);
  });
});

test("on the lines, only a side's last unit can ask to withdraw", () => {
  const units = [hero("h", "front"), hero("f", "rear"), orc("x", "front")];
  const { kept, action, send, ask, press, unit } = tableOf({ ...setupOf(undefined, units), rules: "lines" });
  const plea = (side) => kept.codeOf({ type: "appeal", command: { type: "withdraw", side, unit: "h" } }, ALICE);
  expect([action("withdraw"), plea("allies")]).toEqual([undefined, "gmOnly"]);
  send(fell("f"));
  expect(plea("enemies")).toBe("gmOnly");
  ask("withdraw");
  expect(press("Allow")).toContain("withdrew");
  expect(unit("h").status).toBe("gone");
});
