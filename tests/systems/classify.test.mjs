import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { builtInAdapter, classifyItem } from "../../src/systems";
import { GameSystem } from "../../src/systems/game-system";
import { activity, dnd5e, pf2e, shadowdark } from "./fixtures.mjs";

/** "spell:far*" is a spell of range far with an area. */
const brief = (ways) =>
  ways.map(({ kind, range, area }) => kind + (range ? `:${range}` : "") + (area ? "*" : "")).join(" ");
const feet = (value) => ({ value: String(value), units: "ft" });
const meters = (value) => ({ value: String(value), units: "m" });
const SELF = { units: "self" };
const cone = (size, units = "ft") => ({ template: { type: "cone", size: String(size), units } });
const own = (range) => ({ range: { ...range, override: true } });
const timed = (type) => ({ activation: { type, override: true } });
const at = (type, range, count = "") => ({ range, target: { affects: { type, count } } });
const gear = (name, ...activities) => ({ ...dnd5e.feat(name, ...activities), type: "consumable" });
const monsterFeat = (name, ...activities) => {
  const feat = dnd5e.feat(name, ...activities);
  return { ...feat, system: { ...feat.system, type: { value: "monster" } } };
};
const spellAt = (name, type, range, ...activities) =>
  dnd5e.spell(name, range, { target: { affects: { type } }, activities });

const CASES = {
  dnd5e: [
    [dnd5e.weapon("Knife", "simpleM", { properties: ["thr"], range: feet(20) }), "melee thrown"],
    [dnd5e.weapon("Throwing star", "simpleR", { properties: ["thr"] }), "thrown"],
    [dnd5e.weapon("Hurled fire", "martialR", { properties: ["thr"], range: feet(150) }), "ranged"],
    [dnd5e.weapon("Polearm", "martialM", { properties: ["rch"], range: { reach: 10 } }), "melee"],
    [dnd5e.weapon("War bow", "martialR", { range: feet(150) }), "ranged"],
    [dnd5e.weapon("Catapult", "siege"), "ranged"],
    [dnd5e.weapon("Bow with no activity", "simpleR", { activities: [] }), "ranged"],
    [dnd5e.weapon("Tusk", "natural", { range: { value: 10, reach: 10 } }), "melee"],
    [dnd5e.weapon("Quill", "natural", { activities: [dnd5e.attack("ranged", "weapon")] }), "ranged"],
    [dnd5e.weapon("Burst, near or far", "natural", { range: feet(120) }), "melee ranged"],
    [dnd5e.weapon("Venom fang", "natural", { activities: [dnd5e.attack("melee"), activity("save")] }), "melee"],
    [
      dnd5e.weapon("Returning hammer", "martialM", { activities: [dnd5e.attack("melee"), dnd5e.attack("ranged")] }),
      "melee thrown",
    ],
    [
      dnd5e.weapon("Staff with powers", "simpleM", {
        activities: [dnd5e.attack("melee"), activity("cast"), activity("summon", own(feet(10)))],
      }),
      "melee spell:near",
    ],
    [dnd5e.spell("Touch", { units: "touch" }), "touch"],
    ...[
      [5, "touch"],
      [10, "spell:near"],
      [30, "spell:near"],
      [35, "spell:far"],
      [355, "spell:far"],
      [360, "spell:veryFar"],
    ].flatMap(([range, ways]) => [
      [dnd5e.spell(`${range} feet`, feet(range)), ways],
      [dnd5e.spell(`${range * 0.3} meters`, meters(range * 0.3)), ways],
    ]),
    [dnd5e.spell("A mile", { value: "1", units: "mi" }), "spell:veryFar"],
    [dnd5e.spell("A kilometer", { value: "1", units: "km" }), "spell:veryFar"],
    [dnd5e.spell("Any distance", { units: "any" }), "spell:veryFar"],
    [dnd5e.spell("Growing range", feet("30 + @scaling")), "spell:near"],
    [dnd5e.spell("Computed range", feet("@scale.reach")), "spell:far"],
    [dnd5e.spell("Blast", feet(150), cone(20)), "spell:far*"],
    [dnd5e.spell("Ward", SELF), "self"],
    [dnd5e.spell("Draining hand", SELF, { activities: [dnd5e.attack("melee", "spell"), activity("save")] }), "touch"],
    [dnd5e.spell("Hurled flame", SELF, { activities: [dnd5e.attack("ranged", "spell")] }), "spell:far"],
    [dnd5e.spell("Short cone", SELF, cone(15)), "touch*"],
    [dnd5e.spell("Short metric cone", SELF, cone(4.5, "m")), "touch*"],
    [dnd5e.spell("Wide cone", SELF, cone(30)), "spell:near*"],
    [dnd5e.spell("Long line", SELF, cone(100)), "spell:far*"],
    [dnd5e.spell("No activity", feet(60), { activities: [] }), "spell:far"],
    [
      dnd5e.spell("Own range", SELF, { activities: [activity("utility"), activity("save", own(feet(60)))] }),
      "self spell:far",
    ],
    [
      dnd5e.spell("Later save", feet(60), {
        activities: [activity("save", { ...own(SELF), ...timed("special") }), activity("save")],
      }),
      "spell:far",
    ],
    [
      {
        ...dnd5e.spell("Lends an attack", SELF, { activities: [activity("enchant"), dnd5e.attack("melee", "weapon")] }),
        flags: { dnd5e: { riders: { activity: ["act1"] } } },
      },
      "self",
    ],
    [dnd5e.spell("Special range", { units: "spec" }, cone(60)), ""],
    [dnd5e.spell("Blank range", { units: "" }), ""],
    [dnd5e.feat("Breath", activity("save", { target: cone(30) })), "spell:near*"],
    [dnd5e.feat("Spit", dnd5e.attack("ranged", "weapon", { range: feet(30) })), "ranged"],
    [dnd5e.feat("Passive", activity("damage", timed(""))), ""],
    [dnd5e.feat("Coil", activity("save", at("creature", feet(10), "1"))), "touch"],
    [dnd5e.feat("Metric coil", activity("save", at("creature", meters(3)))), "touch"],
    [dnd5e.feat("Ghostly fist", dnd5e.attack("melee", "spell", { range: feet(10) })), "touch"],
    [dnd5e.feat("Rally three", activity("heal", at("ally", feet(10), "3"))), "spell:near"],
    [dnd5e.feat("Growl", activity("save", at("creature", feet(15)))), "spell:near"],
    [spellAt("Short spell", "creature", feet(10), activity("save")), "spell:near"],
    [gear("Long hook", activity("save", at("creature", feet(10)))), "touch"],
    [gear("Flask", activity("save", at("creatureOrObject", feet(20)))), "thrown"],
    [gear("Charm of dread", activity("save", at("creature", feet(30)))), "spell:near"],
    [gear("Draught of woe", activity("save")), "self"],
    [dnd5e.weapon("Barbed spear", "natural", { range: { value: 30, long: 120, reach: 5 } }), "melee thrown"],
    [dnd5e.weapon("Metric burst", "natural", { range: { ...meters(18), reach: 1.5 } }), "melee ranged"],
    [dnd5e.feat("Blink", activity("utility", at("self", feet(40)))), "self"],
    [dnd5e.feat("Step between", activity("teleport", at("space", feet(40)))), "self"],
    [dnd5e.feat("Send a friend", activity("teleport", at("willing", feet(40)))), "spell:far"],
    [monsterFeat("Bound", activity("utility", { range: feet(30) })), "self"],
    [monsterFeat("Charge", activity("utility", { range: { units: "spec" } })), "self"],
    [monsterFeat("Goad", activity("utility", at("ally", feet(30)))), "spell:near"],
    [spellAt("Far door", "self", feet(500), activity("damage")), "self"],
    [spellAt("Baleful eye", "self", SELF, activity("utility"), activity("save", own(feet(60)))), "self spell:far"],
    [
      dnd5e.feat(
        "Blink and burn",
        activity("save", { range: feet(60), target: { affects: { type: "self" }, ...cone(10) } }),
      ),
      "spell:far*",
    ],
    [dnd5e.feat("Gulp", activity("save", at("creature", SELF))), "touch"],
    [dnd5e.feat("Gulp at no range", activity("save", at("creature", feet(0)))), "touch"],
    [
      dnd5e.weapon("Automated bow", "simpleR", { activities: [activity("midiAttack"), activity("midiSave")] }),
      "ranged",
    ],
    [dnd5e.feat("Automated casting", activity("midiCast")), ""],
    [{ name: "Rope", type: "loot", system: {} }, ""],
  ],
  pf2e: [
    [pf2e.weapon("Knife", null, ["agile", "thrown-10"]), "melee thrown"],
    [pf2e.weapon("Polearm", null, ["reach"]), "melee"],
    [pf2e.weapon("Throwing star", 20, ["thrown"]), "thrown"],
    [pf2e.weapon("Flask", 20, ["bomb"], { reload: { value: "-" } }), "thrown"],
    [pf2e.weapon("War bow", 100, [], { reload: { value: "0" } }), "ranged"],
    [pf2e.weapon("Gun blade", 30, ["combination"], { meleeUsage: { traits: ["thrown-10"] } }), "ranged melee thrown"],
    [pf2e.npcAttack("Tusk", null), "melee"],
    [pf2e.npcAttack("Trip", null, ["ranged-trip"]), "melee"],
    [pf2e.npcAttack("Bow", { increment: 60, max: null }), "ranged"],
    [pf2e.npcAttack("Spit", { increment: null, max: 30 }), "ranged"],
    [pf2e.npcAttack("Older bow", undefined, ["range-increment-60"]), "ranged"],
    [pf2e.npcAttack("Hatchet", null, ["thrown-10"]), "thrown"],
    [pf2e.npcAttack("Scatter gun", null, [], { action: "area-fire" }), "ranged*"],
    ...[
      ["touch", "touch"],
      ["5 feet", "touch"],
      ["30 feet", "spell:near"],
      ["30", "spell:near"],
      ["9 Meter", "spell:near"],
      ["1,5 m", "touch"],
      ["18 mètres", "spell:far"],
      ["120 feet", "spell:far"],
      ["1,000 feet", "spell:veryFar"],
      ["1 mile", "spell:veryFar"],
      ["planetary", "spell:veryFar"],
      ["Touch or 30 feet", "touch spell:near"],
      ["30-foot cone", "spell:near*"],
      ["", "self"],
      ["0 feet", "self"],
      ["see text", ""],
    ].map(([range, ways]) => [pf2e.spell(`Range "${range}"`, range), ways]),
    [pf2e.spell("Short cone", "", { area: 15 }), "touch*"],
    [pf2e.spell("Blast", "500 feet", { area: 20 }), "spell:veryFar*"],
    [pf2e.spell("Claw", "", { traits: ["attack"] }), "touch"],
    [
      pf2e.spell("Variants", "varies", {
        overlays: {
          c: { sort: 3, system: { range: { value: "" }, area: { value: 30 } } },
          a: { sort: 1, system: { range: { value: "touch" } } },
          b: { sort: 2, system: { range: { value: "30 feet" } } },
        },
      }),
      "touch spell:near spell:near*",
    ],
  ],
  shadowdark: [
    [shadowdark.weapon("Knife", "melee", "near"), "melee thrown"],
    [shadowdark.weapon("Sword", "melee", "close"), "melee"],
    [shadowdark.weapon("Bow", "ranged", "far"), "ranged"],
    [shadowdark.npcAttack("Tusk", ["close"]), "melee"],
    [shadowdark.npcAttack("Spear", ["close", "near"]), "melee thrown"],
    [shadowdark.npcAttack("Sling", ["far"]), "ranged"],
    [shadowdark.npcAttack("Ray", ["nearLine"], "NPC Special Attack"), "thrown*"],
    [shadowdark.npcAttack("Gaze", [], "NPC Special Attack"), ""],
    ...Object.entries({
      self: "self",
      touch: "touch",
      close: "touch",
      near: "spell:near",
      doubleNear: "spell:far",
      far: "spell:far",
      oneMile: "spell:veryFar",
      samePlane: "spell:veryFar",
      unlimited: "spell:veryFar",
      elsewhere: "",
    }).map(([range, ways]) => [shadowdark.spell(`Range ${range}`, range), ways]),
    [shadowdark.spell("Hail", "far", "<p>Ice fills a near-sized cube.</p>"), "spell:far*"],
  ],
};

describe.each(Object.entries(CASES))("%s", (system, cases) => {
  test.each(cases.map(([item, ways]) => [item.name, ways, item]))("%s is [%s]", (_name, ways, item) => {
    expect(brief(classifyItem(system, item))).toBe(ways);
  });

  test("a damaged item never makes the adapter fail", () => {
    const damage = (value, path, junk) => {
      const keys = value && typeof value === "object" ? Object.keys(value) : [];
      if (path.length === 0 || keys.length === 0) return junk;
      const key = keys[path[0] % keys.length];
      return { ...value, [key]: damage(value[key], path.slice(1), junk) };
    };
    const items = fc.constantFrom(...cases.map(([item]) => item));
    fc.assert(
      fc.property(items, fc.array(fc.nat(), { maxLength: 7 }), fc.anything(), (item, path, junk) => {
        const faults = [];
        const adapter = { ...builtInAdapter(system), versions: undefined };
        new GameSystem(adapter, "", (fault) => faults.push(fault)).describeItem(damage(item, path, junk));
        expect(faults).toEqual([]);
      }),
      { seed: 5, numRuns: 1000 },
    );
  });

  test.each([null, 7, "Knife", [], { type: "weapon" }, { type: "Weapon" }, { type: "spell" }])(
    "%j is unknown",
    (item) => {
      expect(classifyItem(system, item)).toEqual([]);
    },
  );
});

test("gives exactly kind, area and a spell's range", () => {
  expect(classifyItem("dnd5e", dnd5e.spell("Touch", { units: "touch" }))).toStrictEqual([
    { kind: "touch", area: false },
  ]);
  expect(classifyItem("dnd5e", dnd5e.spell("Blast", feet(150), cone(20)))).toStrictEqual([
    { kind: "spell", area: true, range: "far" },
  ]);
});

test("an unknown system, or an item that throws when read, is unknown", () => {
  expect(classifyItem("constructor", dnd5e.weapon("Knife", "simpleM"))).toEqual([]);
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  expect(classifyItem("dnd5e", proxy)).toEqual([]);
});

test.each([
  ["dnd5e", dnd5e.spell("Parry", SELF, { activation: "reaction" }), "reaction", 1],
  ["dnd5e", dnd5e.spell("Quick word", feet(60), { activation: "bonus" }), "bonus", 1],
  ["dnd5e", dnd5e.feat("Tail sweep", dnd5e.attack("melee", "weapon", timed("legendary"))), "anytime", 1],
  ["pf2e", pf2e.spell("Parry", "", { time: "reaction" }), "reaction", 1],
  ["pf2e", pf2e.spell("Laugh", "", { time: "Free" }), "anytime", 1],
  ["pf2e", pf2e.spell("Bolt", "30 feet", { time: "2" }), "action", 2],
  ["pf2e", pf2e.spell("Barrage", "30 feet", { time: "1 to 3" }), "action", 1],
  ["pf2e", pf2e.spell("Rite", "30 feet", { time: "30 minutes" }), "action", 1],
])("%s timing and cost: case %#", (system, item, timing, cost) => {
  const adapter = builtInAdapter(system);
  const { uses } = new GameSystem(adapter, `${adapter.versions[0]}.0`, () => {}).describeItem(item);
  expect(uses).toMatchObject([{ timing, cost }]);
});

test.each([
  [{ level: 2, method: "spell", prepared: 0 }, "unprepared"],
  [{ level: 2, preparation: { mode: "prepared", prepared: false } }, "unprepared"],
  [{ level: 2, method: "spell", prepared: 1 }, "spells"],
  [{ level: 2, method: "innate", prepared: 0 }, "spells"],
  [{ level: 0, method: "spell", prepared: 0 }, "spells"],
])("a dnd5e spell with %j is under %s", (fields, group) => {
  const profile = builtInAdapter("dnd5e").describeItem(dnd5e.spell("Bolt", feet(60), fields));
  expect(profile).toMatchObject({ group, level: fields.level });
});
