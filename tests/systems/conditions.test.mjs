import { expect, test } from "vitest";
import { builtInAdapter } from "../../src/systems";
import { GameSystem } from "../../src/systems/game-system";

function read(adapter, actor) {
  const faults = [];
  const system = new GameSystem({ ...adapter, versions: undefined }, "1", ({ cause }) => faults.push(cause));
  return { conditions: system.conditionsOf(actor), faults };
}

function barred(id, actor) {
  const { conditions, faults } = read(builtInAdapter(id), actor);
  expect(faults).toEqual([]);
  const has = (bar) => conditions.some((each) => each[bar]);
  return [has("incapacitates") && "act", has("immobilizes") && "move"].filter(Boolean).join(" ");
}

test.each([
  ["unknown", "sleep", "act move"],
  ["unknown", "stun", "act move"],
  ["unknown", "paralysis", "act move"],
  ["unknown", "restrain", "move"],
  ["unknown", "prone blind fear frozen", ""],
  ["dnd5e", "paralyzed incapacitated", "act move"],
  ["dnd5e", "sleeping incapacitated unconscious", "act move"],
  ["dnd5e", "stunned incapacitated", "act"],
  ["dnd5e", "incapacitated", "act"],
  ["dnd5e", "grappled", "move"],
  ["dnd5e", "prone poisoned surprised", ""],
  ["shadowdark", "prone unconscious", "act move"],
  ["archmage", "stunned", "act move"],
  ["archmage", "helpless", "act move"],
  ["archmage", "stuck", "move"],
  ["archmage", "grabbed staggered dazed", ""],
  ["starwarsffg", "starwarsffg-staggered", "act"],
  ["starwarsffg", "starwarsffg-immobilized", "move"],
  ["daggerheart", "restrained", "move"],
  ["daggerheart", "vulnerable", ""],
  ["forbidden-lands", "sleepy hungry", ""],
  ["ryuutama", "shock muddled", ""],
])("in %s, the statuses '%s' bar '%s'", (id, statuses, bars) => {
  expect(barred(id, { statuses: new Set(statuses.split(" ")) })).toBe(bars);
});

const moving = (movement) => ({ attributes: { movement } });
test.each([
  ["slowed to 0", moving({ walk: 0 }), { walk: "30" }, "move"],
  ["slowed to 0, in version 6", moving({ speeds: { walk: 0 } }), { speeds: { walk: "30" } }, "move"],
  ["rooted by nature", moving({ walk: 0 }), { walk: "0" }, "move"],
  [
    "with its species' speed lost",
    { ...moving({ walk: 0 }), details: { race: { system: { movement: { walk: 30 } } } } },
    {},
    "move",
  ],
  ["that only swims", moving({ walk: 0, swim: 40 }), { walk: "0" }, ""],
  ["whose speed was never filled in", moving({ walk: 0 }), { walk: "" }, ""],
])("a dnd5e creature %s", (_name, system, stored, bars) => {
  expect(barred("dnd5e", { system, _source: { system: moving(stored) } })).toBe(bars);
});

test("dnd5e does not tell who is bloodied", () => {
  expect(read(builtInAdapter("dnd5e"), { statuses: ["bloodied"] }).conditions).toEqual([]);
});

test.each([
  ["stunned", 1, ""],
  ["stunned", 4, ""],
  ["slowed", 2, ""],
  ["stunned", null, "act move"],
  ["paralyzed", null, "act move"],
  ["petrified", null, "act move"],
  ["unconscious", null, "act move"],
  ["grabbed", null, "move"],
  ["immobilized", null, "move"],
])("in pf2e, %s with the value %s bars '%s'", (slug, value, bars) => {
  expect(barred("pf2e", { canAct: false, conditions: { active: [{ slug, system: { value: { value } } }] } })).toBe(
    bars,
  );
});

test("in pf2e, a condition from an unidentified effect is secret", () => {
  const active = [{ slug: "prone" }, { slug: "paralyzed", appliedBy: { system: { unidentified: true } } }];
  const { conditions } = read(builtInAdapter("pf2e"), { conditions: { active } });
  expect(conditions.map(({ secret }) => secret)).toEqual([false, true]);
});

const effect = (name, category, show = true) => ({ type: "Effect", name, system: { category, tokenIcon: { show } } });
test.each([
  ["Condition: Asleep", "condition", "act move"],
  ["Condition: Stuck", "condition", "move"],
  ["Condition: Afraid", "condition", ""],
  ["Spell Effect: Hold Person", "effect", "act move"],
  ["Spell Effect: Hold Portal", "effect", ""],
])("in shadowdark, the item %s (%s) bars '%s'", (name, category, bars) => {
  expect(barred("shadowdark", { items: { contents: [effect(name, category)] } })).toBe(bars);
});

test("in shadowdark, a condition with no icon on the token is secret", () => {
  const contents = [effect("Condition: Cursed", "condition", false), effect("Spell Effect: Bless", "effect")];
  const { conditions } = read(builtInAdapter("shadowdark"), { items: { contents } });
  expect(conditions).toMatchObject([{ name: "Cursed", secret: true }]);
});

test("an adapter's answer replaces the statuses, and a malformed one falls back on them", () => {
  const actor = { statuses: ["sleep"] };
  expect(read({ id: "own", conditionsOf: () => [] }, actor)).toEqual({ conditions: [], faults: [] });
  expect(read({ id: "own", conditionsOf: () => ["dazed"] }, actor)).toMatchObject({
    conditions: [{ id: "sleep", incapacitates: true }],
    faults: ["failed"],
  });
});
