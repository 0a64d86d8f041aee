import { afterEach, expect, test } from "vitest";
import { readyEncounter, startBrowserTable } from "../support/browser.mjs";

let table;
afterEach(() => table.close());

async function joinAsGm(encounter = "lines") {
  table = await startBrowserTable({ encounter: readyEncounter(encounter) });
  return table.join("Gamemaster");
}

const pressSetUp = (gm) => gm.page.getByRole("button", { name: "Battle Zones: set up this scene" }).click();

const chunksFetched = (gm) =>
  gm.evaluate(() =>
    performance.getEntriesByType("resource").flatMap(({ name }) => /chunks\/(.+)-[\w-]{8}\.js/.exec(name)?.[1] ?? []),
  );

test("the screens for preparing are fetched when the first is opened", async () => {
  const gm = await joinAsGm();
  // A Region that is no zone is none of the layout editor's business.
  await gm.evaluate(async () => {
    const [region] = await canvas.scene.createEmbeddedDocuments("Region", [{ name: "Trap" }]);
    await region.delete();
  });
  await table.untilQuiet();
  expect(await chunksFetched(gm)).toEqual(["main"]);
  await pressSetUp(gm);
  await gm.page.getByRole("region", { name: "Table check" }).waitFor();
  expect(await chunksFetched(gm)).toEqual(["main", "on-demand"]);
  expect(table.errors).toEqual([]);
});

const deleteHold = (gm) => gm.evaluate(async () => void (await canvas.scene.regions.getName("Hold").delete()));

test.each([
  ["opening a screen", pressSetUp],
  ["deleting a zone's Region", deleteHold],
])("a fetch that fails on %s is explained in one line", async (_, act) => {
  const gm = await joinAsGm("zones");
  // Only once, since the page is reused by later tests.
  await gm.page.route("**/chunks/on-demand-*", (route) => route.abort(), { times: 1 });
  await act(gm);
  await expect.poll(() => gm.notifications()).toHaveLength(1);
  expect(JSON.stringify(await gm.notifications())).toContain("could not fetch that window");
});
