import { expect, test } from "vitest";
import { SCREENS } from "../../src/screens/screen";
import { idOf } from "../support/browser.mjs";
import { unitsOf } from "../support/fights.mjs";
import { openGmTools, panelOf, snapshot } from "../support/panel.mjs";
import { fight } from "./fight.mjs";

import.meta.glob("../../src/screens/**/*.ts", { eager: true });

/** A screen is looked at in the first of these fights in which it has something to show. */
const FIGHTS = [
  ["zones", () => idOf("Waist")],
  ["ground", undefined],
  ["circles", () => "center"],
  ["landmarks", () => "close:well"],
  ["lines", () => "front"],
];

/** Whatever a screen can be about. Each takes the fields that it knows. */
const draftFor = ({ id, name }) => ({ unit: id, units: [id], name, seen: [], id: "", entry: 1, zone: idOf("Waist") });

/** Runs in the tab. Opens a screen as a button of the panel would, unfolds it, and gives its id unless it is empty. */
async function openScreen(panel, opened) {
  const isScreen = ({ id }) => `${id}-`.startsWith(`battle-zones-${opened.screen}-`);
  const rendered = new Promise((resolve) => Hooks.on("renderApplicationV2", (app) => isScreen(app) && resolve(app)));
  const button = panel.appendChild(document.createElement("button"));
  Object.assign(button.dataset, { action: "plugin", do: "openScreen", screen: JSON.stringify(opened) });
  button.click();
  button.remove();
  const { id, element } = await rendered;
  for (const fold of element.querySelectorAll("details")) fold.open = true;
  return element.querySelector(".window-content").innerText.trim() ? id : undefined;
}

const closeScreen = (id) =>
  foundry.applications.instances
    .get(id)
    .close({ animate: false })
    .then(() => {});

const SIZES = [
  { width: 1366, height: 768 },
  { width: 1180, height: 820 },
  { width: 390, height: 844 },
];

test("every screen keeps its controls in reach on a laptop, a tablet and a phone, and passes axe-core", async () => {
  // One with no window is a part of another, or of the panel.
  const unseen = new Set([...SCREENS.values()].flatMap(({ name, window }) => (window ? name : [])));
  expect([...unseen]).toContain("terrain");
  for (const [encounter, seatOf] of FIGHTS) {
    if (unseen.size === 0) break;
    const { table, gm } = await fight(encounter, seatOf);
    const draft = draftFor((await unitsOf(gm))[0]);
    const screens = [...unseen];
    const device = await gm.page.context().newCDPSession(gm.page);
    await openGmTools(gm);
    for (const size of SIZES) {
      const isLaptop = size === SIZES[0];
      await gm.page.setViewportSize(size);
      await device.send("Emulation.setTouchEmulationEnabled", { enabled: !isLaptop });
      expect(await gm.evaluate(() => globalThis.matchMedia("(pointer: coarse)").matches)).toBe(!isLaptop);
      for (const screen of screens) {
        const id = await panelOf(gm).evaluate(openScreen, { screen, draft });
        if (!id) continue;
        unseen.delete(screen);
        await snapshot(gm, `screen-${screen}-${size.width}`);
        const violations = isLaptop ? await gm.violations(`[id="${id}"]`) : [];
        const faults = [...violations, ...(await gm.overhanging()), ...(await gm.strayControls())];
        expect.soft(faults, `${screen} at ${size.width}`).toEqual([]);
        await gm.evaluate(closeScreen, id);
      }
    }
    await device.send("Emulation.setTouchEmulationEnabled", { enabled: false });
    await device.detach();
    await table.close();
  }
  expect([...unseen], "screens that need another fight or draft").toEqual([]);
});
