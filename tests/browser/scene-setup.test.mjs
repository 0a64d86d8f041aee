import { afterEach, expect, test } from "vitest";
import { startBrowserTable } from "../support/browser.mjs";
import { buttonOf, choose, expectStatus, expectText, panelOf, snapshot } from "../support/panel.mjs";

let table, gm, setup;

async function openSetup(generation) {
  table = await startBrowserTable({ encounter: "lines", generation });
  gm = await table.join("Gamemaster");
  await gm.page.getByRole("button", { name: "Battle Zones: set up this scene" }).click();
  setup = gm.page.locator(".battle-zones-setup");
}

afterEach(async () => {
  await table.close();
  expect(table.errors).toEqual([]);
});

const storedSetup = () => gm.evaluate(() => JSON.parse(canvas.scene.flags["battle-zones"].setup));
/** From left to right, and then downwards. */
const labels = () =>
  gm.evaluate(() => {
    const textsIn = (object) => (!object.visible ? [] : object.text ? [object] : object.children.flatMap(textsIn));
    return textsIn(canvas.interface)
      .sort((a, b) => a.x - b.x || a.y - b.y)
      .map(({ text }) => text);
  });

async function set(label, change, expected) {
  await change(setup.getByLabel(label));
  await expect.poll(storedSetup).toMatchObject(expected);
}

test("the GM turns and fits the lines, and sets options and enforcement that the fight then obeys", async () => {
  await openSetup();
  await setup.getByText("Fit to the map").click();
  await set("Where the sides stand", (menu) => menu.selectOption({ label: "Allies at the bottom" }), {
    direction: "down",
  });
  await set("Width", (slider) => slider.fill("50"), { frame: { width: 50 } });
  await set("Left edge", (slider) => slider.fill("50"), { frame: { x: 50 } });
  await set("Illegal actions", (menu) => menu.selectOption({ label: "Allow, with a warning" }), {
    enforcement: "warn",
  });
  await set("Further attacks are free", (box) => box.check(), { options: { lines: { repeatAttacks: true } } });
  await gm.page.keyboard.press("Escape");
  await gm.page.locator(".battle-zones-setup").waitFor({ state: "detached" });

  await gm.page.getByRole("button", { name: "Begin Combat" }).click();
  await panelOf(gm)
    .locator(".bz-card", { hasText: "Seat the waiting NPCs" })
    .getByRole("combobox")
    .selectOption({ label: "Front" });
  for (const name of ["Oswin", "Ysolde", "Tamsin", "Brenna", "Pip"]) {
    await expectStatus(gm, `${name} chooses`);
    await buttonOf(gm, name === "Pip" ? "Rear line" : "Front line").click();
  }
  await expectStatus(gm, "Pip's turn");
  await choose(gm, /^Melee/, "Goblin 1");
  await expectText(gm.page.locator(".battle-zones-card"), "Against the rules: Melee needs the front line.");
  expect(await buttonOf(gm, "Ranged or thrown").isEnabled()).toBe(true);
  await snapshot(gm, "down");

  const [pip, brenna, goblin] = await Promise.all(["Pip", "Brenna", "Goblin 1"].map((name) => gm.position(name)));
  expect([goblin.y < brenna.y, brenna.y < pip.y, Math.min(pip.x, brenna.x, goblin.x) >= 1800]).toEqual([
    true,
    true,
    true,
  ]);
});

test.each([13, 14])(
  "on Foundry %i one click makes a ready scene, whose overlay can be disabled",
  async (generation) => {
    await openSetup(generation);
    await setup.getByRole("button", { name: "Create a ready-made battle scene" }).click();
    await gm.page.getByRole("button", { name: "No", exact: true }).click();
    await expect.poll(() => gm.evaluate(() => canvas.ready && canvas.scene.name)).toBe("Battle-Grid battle");
    await expect
      .poll(labels)
      .toEqual([
        ...["Far", "Rear", "Front"].flatMap((line) => ["ALLIES", line]),
        ...["Front", "Rear", "Far"].flatMap((line) => ["ENEMIES", line]),
      ]);
    await snapshot(gm, "ready-scene");

    await gm.page.getByRole("button", { name: "Battle Zones: set up this scene" }).click();
    await setup.getByLabel("Use Battle Zones on Battle-Grid battle").uncheck();
    await expect.poll(labels).toEqual([]);
    expect(await panelOf(gm).count()).toBe(0);
  },
);
