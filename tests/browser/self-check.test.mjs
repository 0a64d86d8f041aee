import { afterAll, beforeAll, expect, test } from "vitest";
import { readyEncounter, startBrowserTable } from "../support/browser.mjs";
import { snapshot } from "../support/panel.mjs";
import { readReport } from "../support/self-check.mjs";

const WINDOW = "#battle-zones-self-check";
let table;
let gm;

const press = (name) => gm.page.getByRole("button", { name }).click();

beforeAll(async () => {
  table = await startBrowserTable({ generation: 14, encounter: readyEncounter("lines", { withGame: true }) });
  await table.join("Alice", { canvas: false });
  gm = await table.join("Gamemaster", { permissions: ["clipboard-read", "clipboard-write"] });
  await gm.page.clock.install();
  await press("Game Settings");
  await press("Open the self-check");
});
afterAll(() => table?.close());

async function run() {
  await press("Run the self-check");
  await gm.page.getByRole("button", { name: "Checking…" }).waitFor();
  await gm.hurry(gm.page.locator(`${WINDOW} ul`).waitFor({ timeout: 200_000 }));
  await press("Copy the report");
  await gm.page.getByText("The report is copied.").waitFor();
  return readReport(await gm.evaluate(() => navigator.clipboard.readText()));
}

const viewOfGm = () =>
  gm.evaluate(() => ({
    scene: canvas.scene.id,
    camera: [canvas.stage.pivot.x, canvas.stage.pivot.y, canvas.stage.scale.x],
    selected: canvas.tokens.controlled.map(({ id }) => id),
    targeted: [...game.user.targets].map(({ id }) => id),
  }));

test("a GM runs the self-check, copies its report, and finds the view and the world as they were", async () => {
  await gm.evaluate(() => {
    canvas.pan({ x: 900, y: 800, scale: 0.7 });
    canvas.tokens.placeables[0].control();
    canvas.tokens.placeables[1].setTarget();
  });
  const [view, documents] = [await viewOfGm(), JSON.stringify(table.world.documents)];
  const { report } = await run();
  expect(report).not.toMatch(/^\[(?!ok)/m);
  expect(await gm.page.locator(WINDOW).getByRole("status").first().textContent()).toContain("Foundry behaves as");
  expect(await viewOfGm()).toEqual(view);
  expect(JSON.stringify(table.world.documents)).toBe(documents);
  expect(table.errors).toEqual([]);
});

test("each habit that needs a canvas is named when it is changed", async () => {
  await gm.evaluate(() => {
    Hooks.on("canvasReady", () => void (canvas.interface.sortableChildren = false));
    const { call, callAll } = Hooks;
    Hooks.callAll = (hook, ...args) => hook === "sightRefresh" || callAll(hook, ...args);
    Hooks.call = (hook, ...args) => {
      if (hook === "preMoveToken") args[1].constrained = false;
      if (hook === "preMoveToken" && args[1].method === "keyboard") args[1].method = "api";
      return call(hook, ...args);
    };
    globalThis.PracticeTable.bench.habits.animatesDisplace = false;
    globalThis.PIXI.FederatedEvent.prototype.stopPropagation = () => {};
    document.getElementById("scene-navigation").style.cssText = "position: fixed; inset: auto 400px 0 auto";
  });
  const { failed, differing } = await run();
  expect({ failed, differing }).toEqual({
    failed: ["canvas", "vision", "keyMoves", "leftClickRelease", "walls"],
    differing: ["glide", "sceneListAndEscape"],
  });
  await snapshot(gm, "self-check");
  expect(await gm.violations(WINDOW)).toEqual([]);
  expect(table.errors).toEqual([]);
});
