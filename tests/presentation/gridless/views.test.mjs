import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { presenter, boardFrameOf, t, tokensOf, viewOf } from "./board-frame.mjs";
import { actionsFor, optionsOf } from "../../../src/presentation/action-menu";
import { crowdOptions } from "../../../src/presentation/areas";
import { rulesInForce } from "../../../src/presentation/rules-view";
import { sheetView } from "../../../src/presentation/unit-view";
import { wordEvent, wordProblem } from "../../../src/presentation/wording";
import { textOf } from "../../support/words.mjs";
import {
  CIRCLES,
  fight,
  fix,
  go,
  hero,
  hit,
  orc,
  placeClose,
  react,
  RUINS,
  zones,
} from "../../rules/gridless/fight.mjs";

const unitOf = ({ battle }, id) => battle.units.find((unit) => unit.id === id);
const told = (table, owned) =>
  table.events.flatMap(
    (event) => wordEvent(viewOf(table, owned), event, (id) => !!owned && unitOf(table, id).hidden) ?? [],
  );
const commandsIn = (controls) =>
  controls.flatMap((control) => control.entries ?? control).map(({ command }) => command);
const promptsFor = (table, owned) => presenter.prompts(viewOf(table, owned));

function options(table, key) {
  const view = viewOf(table);
  return optionsOf(
    view,
    actionsFor(view, unitOf(table, "h"), "block").find((action) => action.key === key),
    "block",
  );
}

const spread = () =>
  fight(
    CIRCLES,
    [
      hero("h"),
      orc("a", "center"),
      orc("b", "ring:1:0"),
      orc("c", "ring:4:1"),
      orc("d", "ring:12:2"),
      orc("e", "away"),
    ],
    { extremePenalty: "-4" },
  );

test.each([
  [[], ["Close", "Near", "Far", "Very Far", "Away"]],
  [[fix("h", "c", "near")], ["Close", "Near", "Near", "Very Far", "Away"]],
])("range reads the same on the board, the sheet and the buttons, after %j", (commands, ranges) => {
  const table = spread().play(...commands);
  const [view, boardFrame, h] = [viewOf(table), boardFrameOf(), unitOf(table, "h")];
  const marks = presenter.decorate(view, boardFrame, tokensOf(table, boardFrame), h).flatMap(({ text }) => text ?? []);
  expect(marks).toEqual(ranges.with(2, `${ranges[2]} · 4 steps`));
  expect(sheetView(view, h).reach.map(({ where }) => where)).toEqual(ranges);
  const legal = options(table, "ranged").filter((option) => option.legal);
  expect(legal.map(({ note }) => note.split(" · ")[0])).toEqual(ranges.slice(0, 4));
});

test.each([
  ["b", "Near · point blank"],
  ["c", "Far"],
  ["d", "Very Far · extreme range: -4"],
])("a shot at %s shows '%s' on its button and its card", (target, note) => {
  const table = spread();
  expect(options(table, "ranged").find(({ label }) => label === target).note).toBe(note);
  expect(told(table.play(hit("h", "ranged", target)))).toEqual([`h uses a ranged attack on ${target}. (${note})`]);
});

test("a move says what it costs and whom it provokes", () => {
  const table = fight(zones("a b", "a c barrier"), [hero("h", "a"), orc("o", "a")]).play(placeClose("h", "o"));
  expect(options(table, "move").map(({ label, note }) => `${label}: ${note}`)).toEqual([
    "Step clear, within a: Free Move · draws attacks from o",
    "b: Free Move · draws attacks from o",
    "c: 1 action · over a barrier · draws attacks from o",
  ]);
  expect(promptsFor(table, ["h"])[0].text).toMatch(/^Disengage is safe.*attacks from o\.$/);
});

test.each([
  [CIRCLES, "ring:3:4", "Far ring, south-west, 3 steps out"],
  [CIRCLES, "center", "Center"],
  [{ method: "landmarks", landmarks: [{ id: "a:b", name: "Well" }] }, "near:a:b", "Well (Near)"],
  [RUINS, "open", "Open ground"],
  [zones("center open"), "center", "center"],
  [RUINS, "close:tower", "a place that is gone"],
  [RUINS, { not: "a place" }, "a place that is gone"],
])("place %#", (board, at, name) => expect(presenter.placeName(viewOf(fight(board, [])), at)).toBe(name));

test("only the unit's owner and the GM get the buttons of a waiting move", () => {
  const table = fight(CIRCLES, [hero("h"), orc("o", "center"), orc("p", "center")]).play(go("h", "ring:1:0"));
  const offered = (owned) => promptsFor(table, owned).flatMap(({ controls = [] }) => commandsIn(controls));
  expect(offered(["h", "p"])).toEqual([]);
  expect(offered(["o"])).toEqual([react("o", true), react("o", false)]);
  expect(offered().at(-1)).toEqual({ type: "waiveAttacks" });
  table.play(react("o", true), react("p", false));
  expect([offered(["o"]), offered(["h"])]).toEqual([[], [{ type: "resume", unit: "h" }]]);
});

test.each([
  [false, 1],
  [true, 0],
])("a chase after a unit with hidden %s is shown to a player %i times", (hidden, count) => {
  const table = fight(CIRCLES, [hero("h"), orc("o", "ring:3:0", { hidden })]);
  table.play({ type: "chase", pursuers: ["h"], quarry: ["o"] }, { type: "contest", winner: "quarry" });
  const marks = presenter.decorate(viewOf(table, ["h"]), boardFrameOf(), new Map(), undefined);
  const shown = [promptsFor(table, ["h"]), told(table, ["h"]), marks.filter(({ text }) => text === "-1")];
  expect(shown.map(({ length }) => length)).toEqual([count, count, count]);
  expect(promptsFor(table)[0].title).toBe("Chase: the lead is -1");
});

test("an area can cover a place or a huddle, without its hidden units", () => {
  const units = [hero("h", "a"), orc("o", "b"), orc("p", "b"), orc("q", "b"), orc("spy", "b", { hidden: true })];
  const table = fight(zones("a b"), units).play(placeClose("o", "p"), placeClose("spy", "p"));
  const crowds = crowdOptions(viewOf(table), hit("h", "spell", "o"), "block");
  expect(crowds.map(({ command }) => command.targets.join(""))).toEqual(["opq", "op"]);
});

test("every correction and prompt that the GM is offered is accepted and worded", () => {
  const start = () =>
    fight(zones("a b door barrier", "b c"), [hero("h", "a"), orc("o", "b"), orc("p", "c")]).play(fix("h", "o", "far"));
  const [view, h] = [viewOf(start()), unitOf(start(), "h")];
  const controls = [
    ...presenter.corrections(view, h),
    ...presenter.queueControls(view, h),
    ...promptsFor(start())[0].controls,
  ];
  const commands = commandsIn(controls);
  expect(commands.map(({ type }) => type)).toEqual(
    expect.arrayContaining(["fixRange", "setSpeed", "placeClose", "chase", "setDoor"]),
  );
  for (const command of commands) expect(told(start().play(command)).join("")).not.toMatch(/undefined|\[object/);
});

test("every refusal of the rules is worded", () => {
  const folder = new URL("../../../src/rules/gridless/", import.meta.url);
  const source = readdirSync(folder)
    .map((file) => readFileSync(new URL(file, folder), "utf8"))
    .join("");
  const keys = (pattern, prefix) => [...source.matchAll(pattern)].map(([, name]) => `${prefix}.${name}`);
  const valuesFor = (key) => Object.fromEntries([...textOf(key).matchAll(/{(\w+)}/g)].map(([, name]) => [name, "x"]));
  const all = [
    ...keys(/code: "(\w+)"/g, "refusal"),
    ...keys(/invalid\("(\w+)"/g, "invalid"),
    ...keys(/emit\({ type: "(\w+)"/g, "event"),
  ];
  expect(all.length).toBeGreaterThan(40);
  for (const key of all) expect(t(key, valuesFor(key))).not.toBe("");
});

test("the rules window has the scene's penalty and limit, and marks our rulings", () => {
  const rules = rulesInForce(t, presenter, { actions: 1, freeMoves: 1, extremePenalty: "-4", maxZones: 0 }, "block");
  const rule = (pattern) => rules.find(({ text }) => pattern.test(text));
  expect([rule(/extreme range: -4/), rule(/than this: 0/), rule(/six sectors/)].map(({ ours }) => ours)).toEqual([
    false,
    false,
    true,
  ]);
});

const chased = (hunter) =>
  fight(zones("a b"), [hero("h", "a"), orc("x", "b", hunter)]).play({ type: "chase", pursuers: ["x"], quarry: ["h"] });

test.each([
  [{ type: "rollForChase", unit: "h", total: 17, formula: "1d20 + 2" }, "h rolls 17 (1d20 + 2) for the chase."],
  [{ type: "rollForChase", unit: "h", total: 20, formula: "20" }, "h rolls 20 (typed, no dice) for the chase."],
  [
    { type: "contest", winner: "quarry", totals: [4, 9], formulas: ["2d6", ""] },
    "The pursuers roll 4 (2d6), and the quarry 9.",
  ],
])("a chase's roll is told with its formula: %j", (command, sentence) => {
  expect(told(chased().play(command))[0]).toBe(sentence);
});

test.each(["pursuers", "quarry"])("a chase by a hidden unit tells the players nothing, when the %s win", (winner) => {
  const table = chased({ hidden: true });
  const contest = { type: "contest", winner, totals: [1, 2] };
  const commands = [{ type: "rollForChase", unit: "x", total: 9 }, contest, contest, contest];
  expect(commands.flatMap((command) => told(table.play(command), ["h"]))).toEqual([]);
  expect(told(table).at(-1)).toMatch(/The chase is over/);
});

test.each([false, true])("only a unit that flies is advised to take off: %s", (flies) => {
  const table = fight(zones("a b"), [hero("h", "a", { flies }), orc("x", "a", { aloft: true })]);
  for (const command of [hit("h", "melee", "x"), { type: "move", unit: "h", closeTo: "x" }])
    expect(/take off/.test(wordProblem(viewOf(table), table.check(command).error))).toBe(flies);
});
