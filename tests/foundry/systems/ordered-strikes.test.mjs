import { expect, test } from "vitest";
import { reportIn } from "../../support/self-check.mjs";
import { dnd5e, pf2e, shadowdark } from "../../systems/fixtures.mjs";
import { startFight, unitId } from "./fight.mjs";
import { midiStandIn } from "./midi-stand-in.mjs";
import { PF2E, SHADOWDARK } from "./stand-ins.mjs";

const withSystem = (item, fields) => ({ ...item, system: { ...item.system, ...fields } });
const d6 = { number: 1, denomination: 6, types: ["slashing"] };
const HOOK = withSystem(dnd5e.weapon("Hook", "natural"), { damage: { base: d6 } });
const TWO_HOOKS = {
  name: "Multiattack",
  type: "feat",
  system: { description: { value: "It makes two Hook attacks." } },
};

/** Goblin 1 is to act, and Brenna alone stands before it, with 30 HP and an AC of 15. */
async function facingBrenna({ goblin, brenna = {}, ...options }) {
  const fight = await startFight({ windows: ["Gamemaster"], turn: "Goblin 1", items: { Goblin: goblin }, ...options });
  const { gm, table, events } = fight;
  const attributes = { hp: { value: 30, max: 30 }, ac: { flat: 15, value: 15 } };
  await table.run(gm.actorOf("Brenna").update({ system: { attributes } }));
  await table.run(gm.actorOf("Brenna").update(brenna));
  return {
    ...fight,
    async strike(...dice) {
      gm.client.queueDice(...dice);
      await gm.click('[data-focus="orders.open"]');
      await gm.click("#battle-zones-orders .bz-primary");
      await table.advance(5000);
    },
    async apply() {
      await gm.click("button", "Apply");
      await table.advance(5000);
    },
    told: () =>
      events("attacked")
        .filter(({ unit }) => unit === unitId("Goblin 1"))
        .map(({ outcome, working }) => `${outcome}: ${working}`),
    hp: () => ({ ...gm.actorOf("Brenna").system.attributes.hp }),
  };
}

/** No other goblin acts after the first. */
const alone = (change) => (encounter) => {
  const [combat] = encounter.combats;
  const others = Array.from({ length: 8 }, (_, index) => unitId(`Goblin ${index + 2}`));
  combat.combatants = combat.combatants.filter(({ tokenId }) => !others.includes(tokenId));
  change?.(encounter);
};

test.each([
  ["5.3.3", undefined],
  ["6.0.0", undefined],
  ["6.0.0", midiStandIn(14)],
])("dnd5e %s rolls a Multiattack with no card, and applies it once with resistance (%#)", async (version, module) => {
  const brenna = { "system.attributes.hp.temp": 3, "system.traits.dr.value": ["slashing"] };
  const change = alone((encounter) => (encounter.modules = module ? [module] : []));
  const { gm, strike, apply, told, hp } = await facingBrenna({ version, goblin: [HOOK, TWO_HOOKS], brenna, change });
  await strike(10, 20, 5, 6);
  expect(told()).toEqual(["miss: 10 + 4 = 14", "critical: 20 + 4 = 24, 13 slashing"]);
  expect([gm.cards, gm.all("dialog"), hp().value]).toEqual([[], [], 30]);
  await apply();
  expect(hp()).toEqual({ value: 27, max: 30, temp: 0 });
  expect(gm.client.window.MidiQOL?.applied.length ?? 0).toBe(0);
});

test("the GM sets a monster's attacks on its sheet, and empties them to go back", async () => {
  const { gm, strike, events } = await facingBrenna({
    goblin: [HOOK, { ...HOOK, name: "Fang" }, TWO_HOOKS],
    change: alone(),
  });
  const set = (name, value) => gm.change(gm.find(`[aria-label='Attacks: ${name}']`), { value });
  await gm.click("[data-action=openSheet]");
  expect(gm.texts(".bz-reclassify p").join()).toContain("its data gives it 2 × Hook.");
  await set("any weapon", "5");
  await set("any weapon", "");
  expect(gm.actorOf("Goblin 1").flags["battle-zones"].attacks).toBe("");
  await set("Hook", "3");
  await set("Fang", "1");
  await strike(2, 2, 2, 2);
  expect(events("attacked").map(({ item }) => item)).toEqual(["Hook", "Hook", "Hook", "Fang"]);
});

test("an order leaves a weapon with limited uses to the GM", async () => {
  const activities = [dnd5e.attack("", "", { consumption: { targets: [{ type: "itemUses" }] } })];
  const { strike, events } = await facingBrenna({
    goblin: [dnd5e.weapon("Rock", "natural", { activities }), HOOK],
    change: alone(),
  });
  await strike(2);
  expect(events("attacked").map(({ item }) => item)).toEqual(["Hook"]);
});

test("dnd5e counts cover against an ordered shot, and a natural 1 misses whatever its total", async () => {
  const sling = dnd5e.weapon("Sling", "simpleR");
  const twice = withSystem(TWO_HOOKS, { description: { value: "It makes two Sling attacks." } });
  const brenna = { "system.attributes.ac.flat": 3 };
  const seated = (name) => (name === "Goblin 1" ? "rear" : "front");
  const { strike, told, order } = await facingBrenna({ goblin: [sling, twice], brenna, seated, change: alone() });
  await order({ type: "setTerrain", side: "allies", at: "front", cover: true });
  await strike(1, 2);
  expect(told().slice(0, 2)).toEqual(["miss: 1 + 2 = 3", expect.stringMatching(/: 2 \+ 2 = 4/)]);
});

test("pf2e's Strikes take the multiple attack penalty, and its resistances know their exceptions", async () => {
  const fields = { bonus: { value: 10 }, damageRolls: { main: { damage: "1d6", damageType: "slashing" } } };
  const goblin = [pf2e.npcAttack("Hook", null, ["magical"], fields)];
  const resistances = [{ type: "slashing", value: 9, exceptions: ["magical"] }];
  const brenna = { "system.attributes.resistances": resistances, "system.attributes.hp.temp": 1 };
  const { gm, table, strike, apply, told, hp } = await facingBrenna({ system: PF2E, goblin, brenna, change: alone() });
  await strike(15, 3, 15, 4, 14);
  expect(told()).toEqual(["critical: 25, 6 slashing", "hit: 20, 4 slashing", "miss: 14"]);
  expect([gm.cards, gm.all("dialog")]).toEqual([[], []]);
  await table.settle();
  await gm.client.reload();
  await table.settle();
  await apply();
  expect(hp()).toEqual({ value: 21, max: 30, temp: 0 });
});

test("each of Shadowdark's hits lands after the last, and undoing its kill raises the fallen", async () => {
  const fields = { attack: { num: 2 }, bonuses: { attackBonus: 3 }, damage: { value: "1d6" } };
  const goblin = [withSystem(shadowdark.npcAttack("Hook", ["close"]), fields)];
  const brenna = { "system.attributes.hp.value": 9 };
  const fight = await facingBrenna({ system: SHADOWDARK, goblin, brenna, change: alone() });
  const { gm, table, strike, apply, told, hp, unit, order } = fight;
  await strike(12, 4, 20, 2, 3);
  expect(told()).toEqual(["hit: 12 + 3 = 15, 4 damage", "critical: 20 + 3 = 23, 5 damage"]);
  await apply();
  expect([hp().value, unit("Brenna").status, gm.cards]).toEqual([0, "down", []]);
  await order({ type: "undo" });
  await table.advance(5000);
  const row = gm.client.game.combat.combatants.find(({ tokenId }) => tokenId === unitId("Brenna"));
  expect([hp().value, unit("Brenna").status, row.isDefeated]).toEqual([9, "active", false]);
  expect([...gm.actorOf("Brenna").statuses]).toEqual([]);
});

const FIELDS = {
  bonus: { value: 9 },
  damageRolls: { main: { damage: "1d6", damageType: "slashing" } },
  damage: { value: "1d6" },
};

test.each([
  ["passed", "dnd5e", undefined, HOOK],
  ["passed", "pf2e", PF2E, pf2e.npcAttack("Hook", null, [], FIELDS)],
  ["passed", "shadowdark", SHADOWDARK, withSystem(shadowdark.npcAttack("Hook", ["close"]), FIELDS)],
  [
    "failed",
    "a system that applies nothing",
    { ...PF2E, script: `${PF2E.script};Actor.prototype.applyDamage = () => {}` },
    pf2e.npcAttack("Hook", null, [], FIELDS),
  ],
])("the self-check's attack has %s in %s, and leaves the world as it was", async (outcome, _name, system, weapon) => {
  const { gm, table } = await startFight({ system, items: { Goblin: [weapon] }, seated: false });
  const before = JSON.stringify(table.world.documents);
  await table.run(new (gm.client.game.settings.menus.get("battle-zones.selfCheck").type)().render({ force: true }));
  gm.find("#battle-zones-self-check [data-key=run]").click();
  await table.advance(200_000);
  const report = reportIn(gm.client.document);
  expect(report[outcome], report.report).toContain("systemAttack");
  expect(/systemAttack.*\(#3/.test(report.report)).toBe(outcome === "failed");
  expect(report.passed).toContain("turn");
  expect(JSON.stringify(table.world.documents)).toBe(before);
});
