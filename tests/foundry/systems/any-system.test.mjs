import { expect, test } from "vitest";
import { giveWounds, ITEMS, OTHER_SYSTEM } from "../../systems/other-world.mjs";
import { startFight, unitId } from "./fight.mjs";

const FORM = "#battle-zones-system";
const setting = (key, value) => ({ key: `battle-zones.${key}`, value: JSON.stringify(value) });

function start({ settings = [], ...options } = {}) {
  const change = (encounter) => {
    giveWounds(encounter);
    encounter.settings = [...(encounter.settings ?? []), ...settings];
    encounter.items = [{ name: "Lance", type: "weapon", system: { range: { band: "long" } } }];
  };
  return startFight({ system: { ...OTHER_SYSTEM }, items: ITEMS, turn: "Brenna", change, ...options });
}

async function openForm({ table, gm }) {
  const { type: Menu } = gm.client.game.settings.menus.get("battle-zones.system");
  await table.run(new Menu().render({ force: true }));
  const control = (label, within = "") =>
    gm.find(`${FORM} ${within} .bz-field > span`, label).parentElement.querySelector("input, select");
  return {
    control,
    tick: (label, within) => gm.change(control(label, within), { checked: true }),
    type: (label, value, within) => gm.change(control(label, within), { value }),
    pick(label, option, within) {
      const menu = control(label, within);
      const { value } = [...menu.querySelectorAll("option")].find(({ textContent }) => textContent.startsWith(option));
      return gm.change(menu, { value });
    },
    async upload(text, size = text.length) {
      const input = control("Import a file");
      Object.defineProperty(input, "files", {
        value: [{ size, arrayBuffer: () => new Blob([text]).arrayBuffer() }],
        configurable: true,
      });
      await gm.change(input, {});
    },
    press: (label) => gm.click(`${FORM} button`, label),
    preview: () => gm.texts(`${FORM} .bz-system-preview :is(p, li)`),
  };
}

const stored = ({ client }) =>
  ["systemDescription", "ownWords"].map((key) => client.game.settings.get("battle-zones", key));

async function describeWeapons(form) {
  await form.tick("weapon", "[data-fold^='Types of item']");
  await form.pick("engaged", "Melee");
  await form.pick("short", "Ranged");
}

test("harm that counts up is previewed, fells nobody while it is half described, and is followed once saved", async () => {
  const fight = await start();
  const { table, gm, alice, unit, events } = fight;
  const form = await openForm(fight);
  await form.pick("Where HP is kept", "wounds (0 / 6)");
  expect(form.preview().slice(0, 2)).toEqual(["HP 0 / 6 · Down", "Actors: 6. With HP: 6. Down: 6."]);
  await form.tick("It counts up");
  expect(form.preview().slice(0, 2)).toEqual(["Harm 0 / 6 · Standing", "Actors: 6. With HP: 6. Down: 0."]);
  await form.press("Save");
  expect([events("fell"), alice.texts(".bz-health")]).toEqual([[], ["Harm 0 / 6"]]);

  await table.run(gm.actorOf("Goblin 3").update({ "system.wounds.value": 6 }));
  expect([unit("Goblin 3").status, unit("Goblin 4").status]).toEqual(["down", "active"]);
});

test("described items become buttons that are judged, roll, and cost nothing if cancelled", async () => {
  const fight = await start();
  const { alice, events } = fight;
  const form = await openForm(fight);
  await describeWeapons(form);
  expect(form.control("long").value).toBe("");
  expect([form.preview().slice(2), alice.texts(".bz-item")]).toEqual([["Axe melee", "Sling ranged"], []]);
  await form.press("Save");

  await alice.use("Axe", "Goblin 3");
  expect(alice.refusal).toContain("Goblin 3 is behind the enemy's front.");
  alice.client.window.cancels = true;
  await alice.use("Sling", "Goblin 3");
  alice.client.window.cancels = false;
  expect(events("attacked")).toEqual([]);
  await alice.use("Sling", "Goblin 3");
  expect([...alice.client.window.rolled]).toEqual(["Sling"]);
  expect(events("attacked")).toMatchObject([{ item: "Sling", kind: "ranged", targets: [unitId("Goblin 3")] }]);
});

test("an exported file sets up another world, and a bad one changes nothing", async () => {
  const first = await start();
  const source = await openForm(first);
  await describeWeapons(source);
  await source.type("Front", "Van");
  await source.press("Export to a file");
  const [{ data: file }] = first.gm.client.downloads;

  const second = await start();
  const { gm, alice } = second;
  const form = await openForm(second);
  const before = stored(gm);
  await form.upload(file, 2 ** 21);
  expect(gm.texts(`${FORM} [role=alert]`).join()).toContain("larger than 1 MB");
  await form.upload(file.replace("starfall", "moonrise"));
  await gm.answer("No");
  await form.press("Save");
  expect(stored(gm)).toEqual(before);

  await (await openForm(second)).upload(file);
  await form.press("Save");
  expect([alice.texts(".bz-item-name"), alice.texts(".bz-unit").join()]).toEqual([
    ["Axe", "Sling"],
    expect.stringContaining("Van"),
  ]);
});

test("a newer description is left alone, with a warning, and fells nobody", async () => {
  const newer = '{"format":99}';
  const fight = await start({ settings: [setting("systemDescription", newer), setting("hpPath", "wounds")] });
  const { gm, unit } = fight;
  const form = await openForm(fight);
  expect([gm.notices, unit("Brenna").status]).toEqual([[expect.stringContaining("format 99")], "active"]);
  expect([gm.texts(`${FORM} [role=alert]`).join(), stored(gm)[0]]).toEqual([expect.stringContaining("newer"), newer]);
  await form.press("Discard");
  await gm.answer("Yes");
  expect(form.control("It counts up").checked).toBe(false);
});

test("with an adapter the form only renames, and the words stay text in tags, refusals, chat and the rules", async () => {
  const setup = { rules: "gridless", layouts: { gridless: { method: "circles" } } };
  const fight = await startFight({ setup, seated: () => "ring:1:0", turn: "Ysolde" });
  const { gm, alice, order } = fight;
  const form = await openForm(fight);
  expect(gm.all(`${FORM} select`)).toEqual([]);
  const words = { Close: "Melee", Near: "<i>[[1]]</i>", Far: "Long", "Very Far": "Extreme", Away: "Gone" };
  for (const [usual, word] of Object.entries(words)) await form.type(usual, word);
  await form.press("Save");

  expect(alice.texts(".bz-item .bz-tag")).toContain("Long");
  // Or she would close with the goblin first.
  await order({ type: "setCondition", units: [unitId("Ysolde")], immobile: true });
  await alice.use("Jolt", "Goblin 1");
  expect(alice.refusal).toContain("The target must be Melee. Move up to it first.");
  await order({ type: "attack", unit: unitId("Ysolde"), kind: "ranged", targets: [unitId("Goblin 1")] });
  expect(alice.texts(".battle-zones-card").at(-1)).toContain("<i>[[1]]</i>");
  for (const action of ["openSheet", "openRules", "openLog"]) await alice.click(`[data-action=${action}]`);
  const shown = alice.texts(".battle-zones .window-content").join();
  expect(shown).toContain("<i>[[1]]</i> is 1, Long is 2 to 11, Extreme is 12 or more, and Gone is out of sight");
  expect(shown.replace("Far Whisper", "")).not.toMatch(/\b(close|near|far|away)\b/i);
});
