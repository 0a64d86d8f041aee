import { expect, test } from "vitest";
import { SCREENS } from "../../src/screens/screen";
import { idOf } from "../support/browser.mjs";
import { unitsOf } from "../support/fights.mjs";
import { panelOf, snapshot } from "../support/panel.mjs";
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

test("every screen fits 1366x768 and passes axe-core in both themes", async () => {
  // One with no window is a part of another, or of the panel.
  const unseen = new Set([...SCREENS.values()].flatMap(({ name, window }) => (window ? name : [])));
  expect([...unseen]).toContain("terrain");
  for (const [encounter, seatOf] of FIGHTS) {
    if (unseen.size === 0) break;
    const { table, gm } = await fight(encounter, seatOf);
    const draft = draftFor((await unitsOf(gm))[0]);
    for (const screen of unseen) {
      const id = await panelOf(gm).evaluate(openScreen, { screen, draft });
      if (!id) continue;
      unseen.delete(screen);
      await snapshot(gm, `screen-${screen}`);
      expect.soft([...(await gm.violations(`[id="${id}"]`)), ...(await gm.overhanging())], screen).toEqual([]);
      await gm.evaluate(
        (id) =>
          foundry.applications.instances
            .get(id)
            .close({ animate: false })
            .then(() => {}),
        id,
      );
    }
    await table.close();
  }
  expect([...unseen], "screens that need another fight or draft").toEqual([]);
});
