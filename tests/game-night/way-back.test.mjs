import { expect, test } from "vitest";
import { readyEncounter } from "../support/headless.mjs";
import { fight, host, MODULE, unit } from "./night.mjs";

const remainsIn = ({ table }) => table.world.documents.scenes[0].flags[MODULE].aftermath;

test.each([
  [[], "Discard this fight's report, and forget where the tokens stood"],
  [["Put tokens back"], "Discard this fight's report? It cannot be brought back."],
  [["After-action report", "Keep it in the journal"], "Forget where the tokens stood before the fight?"],
])("after %j, Done says what would be lost, and asks first", async (taken, question) => {
  const night = await fight({ windows: ["gm"] });
  const { gm } = night;
  await night.table.run(gm.combat.delete());
  for (const name of taken) await gm.click(name);
  const remains = remainsIn(night);

  await gm.click("Done");
  expect(gm.text("dialog")).toContain(question);
  await gm.click("No", "dialog");
  expect(remainsIn(night)).toBe(remains);

  await gm.click("Done");
  await gm.click("Yes", "dialog");
  expect(remainsIn(night)).toBe("");
});

test("a unit that has fled is placed again from the panel", async () => {
  const night = await fight({ windows: ["gm", "bob"], lines: { Pip: "far" } });
  const { gm, bob } = night;
  await bob.play({ type: "flee", unit: unit("Pip") });
  expect(bob.text()).not.toContain("Out of the fight (1)");

  await gm.click("Pip", "[data-fold=gone]");
  const menu = gm.client.document.querySelector(".battle-zones-sheet [data-menu]");
  await gm.change(menu, [...menu.options].find(({ text }) => text.startsWith("Rear")).value);
  expect(bob.unit("Pip")).toMatchObject({ status: "active", at: "rear" });
});

test.each([
  ["Yes", true],
  ["No", false],
])(
  "the ready-made scene has the chosen settings and zones, and %s says whether the players go there",
  async (answer, active) => {
    const encounter = readyEncounter("zones");
    const flags = encounter.scenes[0].flags[MODULE];
    const chosen = { ...JSON.parse(flags.setup), enforcement: "warn" };
    flags.setup = JSON.stringify(chosen);
    const { gm } = await host({ windows: true, encounter });
    await gm.openSetup();
    await gm.click(/ready-made/);
    expect(gm.text("dialog")).toContain("The players are still on the old scene.");
    await gm.click(answer, "dialog");

    const scene = gm.game.scenes.contents.at(-1);
    const { enforcement, options, layouts } = JSON.parse(scene.flags[MODULE].setup);
    expect({ enforcement, options, active: scene.active }).toEqual({
      enforcement: "warn",
      // The ship's setup is of an older format, which had no extras.
      options: { lines: { extras: false }, gridless: { ...chosen.options.gridless, extras: false } },
      active,
    });
    const { zones, links, regions } = layouts.gridless;
    expect(regions).toEqual([]);
    expect(links).toMatchObject(chosen.layouts.gridless.links);
    expect(zones.map(({ id }) => id)).toEqual(chosen.layouts.gridless.regions);
    expect(zones.find(({ name }) => name === "Waist")).toMatchObject({ x: 41, y: 25, width: 31, height: 44 });
  },
);
