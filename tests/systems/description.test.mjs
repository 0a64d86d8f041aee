import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { describedAdapter, descriptionSchema, hpSourceIn } from "../../src/systems/description";
import { GameSystem } from "../../src/systems/game-system";
import {
  hpPathsIn,
  likelyRangePath,
  rangePathsIn,
  rangeTextsIn,
  rollMethodsOf,
  sharedWordsIn,
} from "../../src/screens/game-system/survey";
import { ITEMS } from "./other-world.mjs";

const described = (input) => v.parse(descriptionSchema, input);
const systemOf = (input) => new GameSystem(describedAdapter(described(input)), "", expect.unreachable);

function waysOf(meanings, range, rest) {
  const type = { type: "weapon", rangePath: "system.range", ...rest };
  const listed = Object.entries(meanings).map(([text, reach]) => ({ text, reach }));
  const profile = systemOf({ items: [{ ...type, meanings: listed }] }).describeItem({
    type: "weapon",
    system: { range },
  });
  return profile?.uses.map(({ kind, range }) => range ?? kind);
}

describe("what a range means", () => {
  const BANDS = { Engaged: "melee", short: "meleeThrown", long: "ranged", "very long": "veryFar", none: "ignored" };
  const TEXT = { nearby: "near", "far away": "far", "nearby or far away": "veryFar", you: "self", "": "touch" };
  const NUMBERS = { 5: "melee", "30 ft": "thrown", 600: "ranged" };

  test.each([
    [BANDS, " ENGAGED ", ["melee"]],
    [BANDS, "short", ["melee", "thrown"]],
    [BANDS, "very long", ["veryFar"]],
    [BANDS, "longer", []],
    [BANDS, "none", undefined],
    [BANDS, "constructor", []],
    [BANDS, ["engaged", "short", "long"], ["melee", "thrown", "ranged"]],
    [BANDS, new Set(["none", "long"]), ["ranged"]],
    [TEXT, "<p>One <b>nearby</b>&nbsp;enemy</p>", ["near"]],
    [TEXT, "One nearby or far away enemy", ["veryFar"]],
    [TEXT, "Your ally", []],
    [TEXT, undefined, ["touch"]],
    [TEXT, { odd: 1 }, ["touch"]],
    [NUMBERS, 0, ["melee"]],
    [NUMBERS, 5, ["melee"]],
    [NUMBERS, "5.5m", ["thrown"]],
    [NUMBERS, "20/600", ["thrown"]],
    [NUMBERS, "10d6 foes within 100 feet", ["ranged"]],
    [NUMBERS, "1,000 ft", []],
    [NUMBERS, "sight", []],
    [{ true: "ranged", false: "melee" }, false, ["melee"]],
  ])("%j reads %j as %j", (meanings, range, ways) => expect(waysOf(meanings, range)).toEqual(ways));

  test("a value with no meaning, or a type with no range, takes the type's own reach", () => {
    expect(waysOf(BANDS, "odd", { otherwise: "ranged" })).toEqual(["ranged"]);
    expect(waysOf(BANDS, "engaged", { otherwise: "ranged" })).toEqual(["melee"]);
    expect(waysOf({ "": "self" }, "", { rangePath: "", otherwise: "melee" })).toEqual(["melee"]);
  });

  test("a type that is not ticked gets no button", () => {
    expect(waysOf(BANDS, "long", { attacks: false })).toBeUndefined();
    expect(waysOf(BANDS, "long", { type: "spell" })).toBeUndefined();
  });
});

test("harm counts up to a maximum kept anywhere, and a type of actor can keep its HP elsewhere", () => {
  const description = described({
    hpPath: "harm",
    hpCountsUp: true,
    hpMaxPath: "system.limit",
    actors: [{ type: "npc", hpPath: "system.health" }],
  });
  const isDown = (type, system) => systemOf({}).isDown({ type, system }, hpSourceIn(description, { type }));
  expect([0, 3, 4].map((harm) => isDown("pc", { harm, limit: 4 }))).toEqual([false, false, true]);
  expect([0, 4].map((health) => isDown("npc", { health, harm: 4, limit: 4 }))).toEqual([true, false]);
});

describe("rolling", () => {
  const rollWith = (method, item) => describedAdapter(described({ items: [{ type: "a", method }] })).roll(item);

  test("the method is called on the item or its data, and one that is missing rejects", async () => {
    const own = function () {
      return this.name;
    };
    const item = { type: "a", name: "item", roll: own, system: { name: "data", use: own } };
    expect(await Promise.all(["roll", "system.use", ""].map((method) => rollWith(method, item)))).toEqual([
      "item",
      "data",
      undefined,
    ]);
    await expect(rollWith("cast", item)).rejects.toThrow("no method cast");
  });

  test.each(["delete", "actor.delete", "constructor", "roll.call", "user"])("%s cannot be named", (method) => {
    expect(v.is(descriptionSchema, { items: [{ type: "a", method }] })).toBe(false);
  });
});

describe("what is offered", () => {
  test("HP paths, the likely first, from data that leads back to its actor", () => {
    const actor = { type: "pc", documentName: "Actor" };
    actor.system = { age: 30, motto: "7", wounds: { value: "2", max: 6 }, parent: actor };
    Object.assign(actor.system, { again: actor.system, ally: { documentName: "Actor", hp: 1 } });
    expect(hpPathsIn([actor])).toEqual([
      { path: "system.wounds", example: "2 / 6" },
      { path: "system.age", example: "30" },
    ]);
  });

  test("range paths, their values, and the words that free texts share", () => {
    const weapons = [...ITEMS.Brenna.slice(0, 2), ...ITEMS.Goblin];
    expect(rangePathsIn(weapons).map(({ path }) => path.slice(7))).toEqual(["range.band", "range.label", "bulk"]);
    expect(likelyRangePath(weapons)).toBe("system.range.band");
    expect([...rangeTextsIn(weapons, "system.range.band")]).toEqual([
      ["engaged", 2],
      ["short", 1],
      ["odd", 1],
    ]);
    const texts = [...rangeTextsIn(ITEMS.Ysolde, "system.reach").keys()];
    expect(sharedWordsIn(texts)).toEqual(["one", "nearby", "enemy"]);
  });

  test("inherited methods that sound like a roll", () => {
    class Base {
      delete() {}
      rollWeapon() {}
    }
    class Weapon extends Base {
      rollCount = 2;
      system = { use() {} };
      roll() {}
    }
    expect(rollMethodsOf(new Weapon())).toEqual(["roll", "rollWeapon", "system.use"]);
  });
});
