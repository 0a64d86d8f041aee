import { describe, expect, it } from "vitest";
import { idOf } from "../support/headless.mjs";
import { repeated } from "./simulation/audit.mjs";
import { hpByLog, mischarged, misrolled, misstruck, wrongHp } from "./simulation/books.mjs";
import { playedFigures, unplayed } from "./simulation/coverage.mjs";
import { chatSightings, leaks, Lookout } from "./simulation/lookout.mjs";
import { planFight, TURN_ORDERS } from "./simulation/plans.mjs";
import { engine, leadsTo } from "./simulation/witness.mjs";

const [HERO, LURKER] = [idOf("Unit 1"), idOf("Unit 12")];
const numbered = (...entries) => entries.map((entry, number) => ({ id: `e${number}`, number, hidden: [], ...entry }));
const telling = (...events) => ({ events });

describe("the check of rolls", () => {
  const card = (id) => ({
    _id: "card",
    author: "ann",
    speaker: { token: HERO },
    flags: { "battle-zones": { charge: id && JSON.stringify({ id }) } },
  });
  const charge = { id: "roll", by: "ann", hasCard: true, events: [{ type: "attacked" }] };

  it.each([
    ["passes a roll that is charged once", [card("roll")], [charge], []],
    ["finds one that is never charged", [card("roll")], [], [/charged 0 times/]],
    ["finds one that carries no charge", [card()], [], [/charged 0 times/]],
    ["finds one that is charged twice", [card("roll")], [charge, charge], [/charged 2 times/]],
    ["finds two that share a charge", [card("roll"), card("roll")], [charge], [/charged 0 times/]],
    [
      "lets a plain parting attack pay for one only",
      [card(), card()],
      [telling({ type: "partingAttack", unit: HERO })],
      [/0 times/],
    ],
    ["finds a charge with no roll", [], [charge], [/not made/]],
  ])("%s", (_, rolls, log, problems) => {
    const made = rolls.map((card) => ({ card, seen: 0, logged: 0 }));
    expect(mischarged(made, numbered(...log), [])).toEqual(problems.map((text) => expect.stringMatching(text)));
  });

  it("finds an ordered attack that is logged twice, or whose damage lands twice or unlogged", () => {
    const struck = telling({ type: "attacked", working: "5 damage #7" });
    const [first, second] = [1, 2].map((logged) => ({ strike: "#7", logged }));
    expect(misstruck([first, second], numbered(struck, telling({ type: "undone", entry: 0 })))).toEqual([]);
    expect(misstruck([first, second], numbered(struck, telling())).join()).toMatch(/landed twice/);
    expect(misstruck([first, { ...second, isTakenBack: true }], numbered(struck, telling()))).toEqual([]);
    expect(misstruck([first], numbered(struck, struck)).join()).toMatch(/charged twice/);
    expect(misstruck([first], []).join()).toMatch(/not in the log/);
  });

  it("finds dice on a card that the log lacks, or that another card has shown", () => {
    const log = numbered(telling({ type: "hit", die: 17 }));
    const shown = (result) => ({
      rolls: [JSON.stringify({ terms: [{ results: [{ result }] }] })],
      flags: { "battle-zones": { steps: "[0]" } },
    });
    const cards = [[shown(17)], [shown(4)], [shown(17), shown(17)]];
    expect(cards.map((messages) => misrolled(messages, log).length)).toEqual([0, 1, 1]);
  });

  it("finds a button's command that is logged twice", () => {
    expect(repeated(numbered({ id: "a" }, { id: "b" }, { id: "a" }))).toEqual(["Entry 2 repeats entry 0."]);
  });
});

describe("the check of HP", () => {
  const attack = [telling({ type: "attacked" }), { partOf: 0, ...telling({ type: "hpLost", unit: HERO, amount: 4 }) }];
  const [undo, redo] = ["undone", "redone"].map((type) => telling({ type, entry: 0 }));

  it.each([
    ["damage", attack, 6],
    ["an undo", [...attack, undo], 10],
    ["a redo", [...attack, undo, redo], 6],
    ["an undo that kept the HP", [...attack, undo, { partOf: 2, ...telling({ type: "hpKept", units: [HERO] }) }], 6],
    ["a hit on the Ground Grid", [telling({ type: "hit", target: HERO })], 9],
    ["its undo", [telling({ type: "hit", target: HERO }), undo], 10],
  ])("takes only the right HP after %s", (_, log, right) => {
    const byLog = hpByLog([[HERO, 10]], numbered(...log));
    expect([2, 6, 9, 10, 14].filter((hp) => wrongHp(byLog, [[HERO, hp]]).length === 0)).toEqual([right]);
  });
});

describe("the check of hidden units", () => {
  const owners = new Map([[LURKER, "Owner"]]);
  /** In sight at first, and hidden by the first entry. */
  const hiddenAt = [new Set(), new Set([LURKER]), new Set([LURKER])];

  it("lets a player see their own, and be told of the time before it hid", () => {
    const count = (fields) =>
      leaks([{ player: "Ann", units: [HERO, LURKER], from: 1, to: 2, ...fields }], hiddenAt, owners).length;
    expect([count(), count({ player: "Owner" }), count({ from: 0 }), count({ units: [HERO] })]).toEqual([1, 0, 0, 0]);
  });

  it.each([
    ["a public card", {}, 1],
    ["a whisper to the player", { whisper: [idOf("Ann")] }, 1],
    ["a whisper to the GM", { whisper: [idOf("Gamemaster")] }, 0],
    [
      "a whispered roll, by its speaker",
      { whisper: [idOf("Gamemaster")], rolls: ["{}"], speaker: { alias: "Unit 12" } },
      1,
    ],
  ])("judges %s, also when only an update names the unit", (_, fields, count) => {
    const created = { _id: "card", content: "Unit 1 waits.", flags: { "battle-zones": { steps: "[1]" } }, ...fields };
    const saves = [created, { _id: "card", content: "Unit 12 moves." }].map((entry) => ({
      kind: "ChatMessage",
      entries: [entry],
    }));
    expect(
      leaks(
        chatSightings(saves, ["Ann"], () => 2),
        hiddenAt,
        owners,
      ),
    ).toHaveLength(count);
  });

  it("finds one in a window, a notification, a hook, a refusal and a macro's battle", async () => {
    const hooks = {};
    const window = { outerHTML: `<button data-unit="${LURKER}">`, matches: () => false, querySelectorAll: () => [] };
    const applications = { instances: new Map(), api: { ApplicationV2: { RENDER_STATES: { CLOSING: -2 } } } };
    const api = { getBattle: () => ({ units: [{ id: LURKER }] }) };
    const client = {
      name: "Ann",
      Hooks: { on: (name, listener) => (hooks[name] = listener) },
      game: { combats: { get: () => ({ flags: {} }) }, modules: { get: () => ({ api }) } },
      document: { querySelectorAll: () => [window] },
      window: {
        foundry: { applications },
        PracticeTable: { bench: { notifications: [{ message: "Unit 12 slips." }] } },
      },
    };
    const [tab, lookout] = [{ client, ready: true }, new Lookout(() => undefined)];
    lookout.watch(tab);
    lookout.readWindows(tab);
    hooks.updateCombat();
    hooks["battleZones.command"](null, [{ unit: LURKER }]);
    await lookout.readAnswer(tab, { unit: HERO }, { error: { unit: LURKER } });
    lookout.readBattle(tab);
    const found = lookout.sightings.filter((each) => leaks([{ ...each, from: 1, to: 1 }], hiddenAt, owners).length > 0);
    expect(found.map(({ where }) => where)).toEqual(["windows", "notifications", ...Array(3).fill("API answers")]);
  });
});

it("finds a save that its command or its orders do not explain", () => {
  const units = [HERO, LURKER, "guard"].map((id, index) => ({
    id,
    side: index % 2 ? "enemies" : "allies",
    initiative: 9 - index,
    at: "front",
  }));
  const plain = (value) => JSON.parse(JSON.stringify(value));
  const before = plain(engine.createBattle({ rules: "lines", units }).battle);
  const move = { type: "move", unit: HERO, to: "rear" };
  const { battle, events } = plain(engine.execute(before, move));
  const orders = { type: "followOrders" };
  expect([leadsTo(before, move, events, battle), leadsTo(before, move, events, before)]).toEqual([true, false]);
  expect([leadsTo(before, orders, events, battle), leadsTo(before, orders, [], battle)]).toEqual([true, false]);
});

describe("a night", () => {
  it("lacks each feature until its log has it", () => {
    const figures = playedFigures(numbered(telling({ type: "revealed" })), []);
    expect(unplayed("lines", {})).toContain("units revealed");
    expect(unplayed("lines", figures)).toEqual(unplayed("lines", {}).filter((name) => name !== "units revealed"));
  });

  it("has every turn order and a crowd in its first fights", () => {
    const plans = [1, 2, 3, 4, 5].map((number) => planFight("ground", 7, number));
    expect(new Set(plans.map(({ turnOrder }) => turnOrder))).toEqual(new Set(TURN_ORDERS));
    expect(plans.filter(({ units, clients }) => units === 200 && clients === 30)).toHaveLength(1);
  });
});
