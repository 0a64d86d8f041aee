import { describe, expect, test } from "vitest";
import { builtInAdapter } from "../../src/systems";
import { GameSystem } from "../../src/systems/game-system";
import { daggerheart, starWars } from "./daggerheart-star-wars-fixtures.mjs";

const systemOf = (id) => new GameSystem(builtInAdapter(id), "2.0.3", ({ error }) => expect.unreachable(error));
const worded = ({ uses }) =>
  uses.map(({ kind, range, area, timing }) =>
    [kind, range, area && "area", timing !== "action" && timing].filter(Boolean).join(" "),
  );

describe("Daggerheart", () => {
  const system = systemOf("daggerheart");
  const { action, attack, cast, weapon, card, feature } = daggerheart;
  const saying = (description, fields) => card("", [cast("", { description, ...fields })]);
  const save = (range) => action("Roar", { range, save: { trait: "agility" } });

  test.each([
    ["Wings", { description: "<p>You can fly.</p>" }, true],
    ["Swift", { description: "While flying, it is hard to hit." }, true],
    ["Flight", {}, true],
    ["Flight", { inVault: true }, false],
    ["Fly on the Wall", { description: "It grounds a flying creature." }, false],
  ])("an actor with %s (%j) flies: %s", (name, fields, flies) => {
    expect(system.flies({ items: { contents: [{ name, system: fields }] } })).toBe(flies);
  });

  test("a feature can make the standard attack an area, but no other attack", () => {
    const description = "They can make their standard attack against all targets within range.";
    const actor = { items: { contents: [{ system: { description } }] } };
    const sword = weapon("", "melee");
    const items = [{ actor, system: sword.system }, { system: sword.system }, { ...sword, actor }];
    expect(items.flatMap((item) => worded(system.describeItem(item)))).toEqual(["melee area", "melee", "melee"]);
  });

  test("an adversary flies if its tactics say so", () => {
    const flies = (motivesAndTactics) => system.flies({ system: { motivesAndTactics } });
    expect(["Hunt, fly, maul", "Hunt, terrify"].map(flies)).toEqual([true, false]);
  });

  test.each([
    ["a sword", weapon("", "melee"), ["melee"]],
    ["a polearm", weapon("", "veryClose"), ["melee"]],
    ["a weapon of Close range", weapon("", "close"), ["thrown"]],
    ["a bow", weapon("", "far"), ["ranged"]],
    ["a weapon whose lore speaks of all creatures", weapon("", "far", { description: "All creatures" }), ["ranged"]],
    ["a spell at Very Close", card("", [cast("veryClose")]), ["touch"]],
    ["a spell at Close", card("", [cast("close")]), ["spell near"]],
    ["a spell at Very Far", card("", [cast("veryFar")]), ["spell veryFar"]],
    ["a range in the text alone", saying("Hit a target within <b>Very Far</b> range."), ["spell veryFar"]],
    ["a crowd in the text", saying("Hit all adversaries within Far range of you."), ["spell far area"]],
    ["a range from somebody else", saying("Hit one within Far range of the target."), []],
    ["an area alone", card("", [cast("self", { areas: [{ size: "close" }] })]), ["spell near area"]],
    ["a roll against a number", saying("Hide.", { roll: { type: "spellcast", difficulty: 14 } }), ["self"]],
    ["a range on what only affects its user", card("", [cast("far", { target: { type: "self" } })]), ["self"]],
    ["a character's feature, filed as passive", feature("", "passive", [cast("far")]), ["spell far"]],
    ["a reaction, whose action says it is an action", feature("", "reaction", [attack("melee")]), ["melee anytime"]],
    ["a save that is an adversary's action", feature("", "action", [save("close")]), ["spell near"]],
    ["a save that follows a hit", feature("", "passive", [save("")]), ["self anytime"]],
    ["an action's later damage", feature("", "action", [action("Burn"), save("far")]), ["self anytime", "spell far"]],
    ["a summons", feature("", "action", [action("Call", { type: "summon" })]), ["self"]],
    ["a burst round the target", saying("All within Close range of it.", { areas: [{ size: "close" }] }), []],
    ["up to three targets", card("", [cast("far", { target: { amount: 3 } })]), ["spell far area"]],
    ["a countdown", feature("", "action", [action("Start", { type: "countdown" })]), ["self anytime"]],
    [
      "a rider, which does not take its card's range",
      card("", [cast(""), action("Also")], { description: "Hit a target within Far range." }),
      ["spell far", "self anytime"],
    ],
    [
      "a group attack",
      feature("", "action", [{ ...attack(""), damage: { main: { groupAttack: "close" } } }]),
      ["thrown"],
    ],
  ])("%s", (_name, item, uses) => {
    expect(worded(system.describeItem(item))).toEqual(uses);
  });

  test("an item with no actions is not used in a fight", () => {
    expect([card("", []), { type: "class" }, null].map((item) => system.describeItem(item))).toEqual(Array(3).fill());
  });

  test("a unit is down with its last Hit Point marked, and a companion with its last Stress", () => {
    const marked = (type, value, max = 6) => ({
      type,
      system: { resources: { [type === "companion" ? "stress" : "hitPoints"]: { value, max } } },
    });
    const standing = [
      marked("character", 0),
      marked("adversary", 5),
      marked("companion", 5),
      marked("adversary", 0, 0),
    ];
    const fallen = [marked("character", 6), marked("adversary", 7), marked("companion", 6)];
    expect([...standing, ...fallen].filter((actor) => system.isDown(actor, ""))).toEqual(fallen);
  });
});

describe("Star Wars", () => {
  const system = systemOf("starwarsffg");
  const { weapon } = starWars;

  test.each([
    ["a blade", weapon("", "Lightsaber", "Engaged"), ["melee"]],
    ["a whip", weapon("", "Melee", "Short"), ["melee", "thrown"]],
    ["a holdout pistol", weapon("", "Ranged: Light", "Short"), ["thrown"]],
    ["a rifle, whose stored adjusted range is stale", weapon("", "Ranged: Heavy", "Long"), ["ranged"]],
    ["a grenade", weapon("", "Ranged: Light", "Short", { itemmodifier: [{ name: "Blast Quality" }] }), ["thrown area"]],
    ["a blaster", weapon("", "Ranged: Light", "Medium", { special: { value: "Blaster, Stun" } }), ["ranged"]],
    ["an imported club with no range", weapon("", "Melee-Heavy", ""), ["melee"]],
    ["an imported gun with no range", weapon("", "Gunnery", ""), []],
    ["a ship's cannon", { ...weapon("", "Gunnery", "Close"), type: "shipweapon" }, ["thrown"]],
    ["a Force power", { type: "forcepower", system: {} }, []],
  ])("%s", (_name, item, uses) => {
    expect(worded(system.describeItem(item))).toEqual(uses);
  });

  test("a live weapon has the range that its attachments give it", () => {
    const scoped = weapon("", "Ranged: Light", "Short", { range: { value: "Short", adjusted: "Medium" } });
    expect(worded(system.describeItem(system.dataOf(scoped)))).toEqual(["ranged"]);
  });

  test.each([
    ["character", { wounds: 10, strain: 10 }, false],
    ["character", { wounds: 11, strain: 0 }, true],
    ["nemesis", { wounds: 0, strain: 11 }, true],
    ["minion", { wounds: 10, strain: 11 }, false],
    ["minion", { wounds: 11 }, true],
    ["rival", { wounds: 11 }, true],
    ["vehicle", { hullTrauma: 10, systemStrain: 0 }, false],
    ["vehicle", { hullTrauma: 0, systemStrain: 11 }, true],
    ["homestead", {}, false],
  ])("a %s with %j against thresholds of 10 is down: %s", (type, harm, isDown) => {
    const stats = Object.fromEntries(Object.entries(harm).map(([track, value]) => [track, { value, max: 10 }]));
    expect(system.isDown({ type, system: { stats } }, "")).toBe(isDown);
  });

  test("a vehicle shows its hull trauma", () => {
    const ship = { type: "vehicle", system: { stats: { hullTrauma: { value: 3, max: 8 } } } };
    const path = "system.stats.hullTrauma.value";
    expect(system.hitPoints(ship, "")).toEqual({ value: 3, max: 8, path, countsUp: true });
  });
});
