import { expect, test } from "vitest";
import { builtInAdapter } from "../../src/systems";
import { GameSystem, GENERIC } from "../../src/systems/game-system";
import { dnd5e } from "./fixtures.mjs";

function open(adapter, version = `${adapter.versions?.[0]}.1.2`) {
  const faults = [];
  return { faults, system: new GameSystem(adapter, version, ({ cause }) => faults.push(cause)) };
}
const systemOf = (id) => open(builtInAdapter(id)).system;
const withHp = (hp) => ({ system: { attributes: { hp } } });
const knife = dnd5e.weapon("Knife", "simpleM");

test.each(["dnd5e", "pf2e", "shadowdark"])("%s reads HP, and is down at 0", (id) => {
  const system = systemOf(id);
  expect(system.hitPoints(withHp({ value: 3, max: 9 }), { hpPath: "ignored" })).toMatchObject({ value: 3, max: 9 });
  const pools = [
    { value: 1, max: 9 },
    { value: 0, max: 9 },
    { value: 0, max: null },
    { value: 0, max: 0 },
    { value: null },
    undefined,
  ];
  expect(pools.map((hp) => system.isDown(withHp(hp), ""))).toEqual([false, true, true, false, false, false]);
});

test.each([
  ["health", { value: 2, max: 5, path: "system.health.value" }],
  [" system.health.value ", { value: 2, max: 5, path: "system.health.value" }],
  ["grit", { value: 4, max: null, path: "system.grit" }],
  ["missing.path", undefined],
  ["", undefined],
])("the HP path %j", (path, hp) => {
  const actor = { system: { health: { value: 2, max: 5 }, grit: 4 } };
  expect(open(GENERIC).system.hitPoints(actor, { hpPath: path })).toEqual(hp);
});

test.each([
  ["dnd5e", { attributes: { movement: { walk: 30, fly: 0, units: "ft" } } }, false],
  ["dnd5e", { attributes: { movement: { walk: 40, units: "ft" } } }, true],
  ["dnd5e", { attributes: { movement: { walk: 12, units: "m" } } }, true],
  ["dnd5e", { attributes: { movement: { walk: 10, fly: 30 } } }, true],
  ["dnd5e", { attributes: { movement: { speeds: { walk: 30, fly: 0 }, units: "ft" } } }, false],
  ["dnd5e", { attributes: { movement: { speeds: { walk: 12 }, units: "m" } } }, true],
  ["dnd5e", { attributes: { movement: { speeds: { walk: 10, fly: 30 } } } }, true],
  ["pf2e", { movement: { speeds: { land: { value: 30 }, fly: null } } }, false],
  ["pf2e", { movement: { speeds: { land: { value: 35 } } } }, true],
  ["pf2e", { attributes: { speed: { value: 10, otherSpeeds: [{ type: "fly", value: 30 }] } } }, true],
  ["shadowdark", { move: "near", moveNote: "climb" }, false],
  ["shadowdark", { move: "doubleNear" }, true],
  ["shadowdark", { move: "near", moveNote: "Fly" }, true],
  ["other", { move: "far" }, false],
])("%s: %j is Fast: %s", (id, system, fast) => {
  expect(systemOf(id).isFast({ system })).toBe(fast);
});

test("the surprised status marks surprise, unless the adapter knows better", () => {
  const startled = { statuses: new Set(["surprised"]) };
  expect(systemOf("dnd5e").isSurprised(startled)).toBe(true);
  expect(systemOf("dnd5e").isSurprised({ statuses: new Set(["prone"]) })).toBe(false);
  expect(open({ id: "x", isSurprised: () => false }).system.isSurprised(startled)).toBe(false);
});

test.each(["5.3.3", "6.0.6"])("dnd5e %s is known", (version) => {
  const { system, faults } = open(builtInAdapter("dnd5e"), version);
  expect([system.adapter.id, faults]).toEqual(["dnd5e", []]);
});

test.each(["dnd5e", "pf2e", "shadowdark"])("%s keeps its adapter in a newer version, until that fails", (id) => {
  const { system, faults } = open(builtInAdapter(id), "99.0.0");
  expect([system.adapter.id, faults]).toEqual([id, ["newerVersion"]]);
  system.attempt(() => null.roll());
  expect([system.adapter, faults]).toEqual([GENERIC, ["newerVersion", "failed"]]);
});

test.each([
  ["an older version than a built-in adapter's", builtInAdapter("dnd5e"), "4.4.4"],
  ["a newer version than a registered adapter names", { id: "x", versions: [1], budget: { actions: 2 } }, "2.0.0"],
])("%s is reported once, and the generic adapter takes over", (_case, adapter, version) => {
  const { system, faults } = open(adapter, version);
  expect([system.describeItem(knife), system.suggestedOptions]).toEqual([undefined, {}]);
  expect(faults).toEqual(["unknownVersion"]);
});

test.each([
  ["throws", () => null.uses],
  ["gives a wrong shape", () => ({ uses: [{ kind: "psychic" }] })],
])("an adapter that %s is reported once and dropped", (_fault, describeItem) => {
  const { system, faults } = open({ id: "x", describeItem, isFast: () => true });
  expect([system.describeItem(knife), system.describeItem(knife), system.isFast({})]).toEqual([
    undefined,
    undefined,
    false,
  ]);
  expect(faults).toEqual(["failed"]);
});
