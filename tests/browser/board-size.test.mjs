import { PNG } from "pngjs";
import { expect, onTestFinished, test } from "vitest";
import { idOf, readyEncounter, startBrowserTable } from "../support/browser.mjs";
import { begin, submit } from "../support/fights.mjs";
import { snapshot } from "../support/panel.mjs";
import { blankWithTracker } from "../support/table.mjs";

const BOARD = "#battle-zones-board";

const ranks = ({ name }) => (/Brenna|Oswin|Goblin [1-4]/.test(name) ? "front" : /8/.test(name) ? "far" : "rear");
/** Seats two groups of adventurers and three of goblins, of which one shares the second place. */
function among(...places) {
  const groups = [/Ysolde|Tamsin/, /Pip|Brenna|Oswin|[1-3]/, /[4-6]/, /./];
  return ({ name }) => places[groups.findIndex((group) => group.test(name))];
}
const decks = among(...["Aft deck", "Waist", "Foredeck", "Dock"].map(idOf));

async function open(encounter) {
  const table = await startBrowserTable({ encounter });
  onTestFinished(async () => {
    await table.close();
    expect(table.errors).toEqual([]);
  });
  return table;
}

/** The smallest token, those that are out of sight, and the share of the screen where the board lies uncovered. */
function measure(board) {
  const view = document.querySelector(".bz-board-view");
  const isShown = (x, y) => (view ?? canvas.app.view).contains(document.elementFromPoint(x, y));
  const onScreen = ({ x, y, width, height }) => {
    const [corner, { scale }] = [canvas.clientCoordinatesFromCanvas({ x, y }), canvas.stage];
    return { ...corner, width: width * scale.x, height: height * scale.x };
  };
  const area = view?.querySelector(".bz-board-area").getBoundingClientRect() ?? onScreen(board);
  const tokens = view
    ? [...view.querySelectorAll(".bz-piece")].map((piece) => piece.getBoundingClientRect())
    : canvas.scene.tokens.map((token) => onScreen({ ...token._source, ...token.getSize() }));
  let shown = 0;
  for (let x = area.x + 4; x < area.x + area.width; x += 8)
    for (let y = area.y + 4; y < area.y + area.height; y += 8) if (isShown(x, y)) shown += 64;
  return {
    count: tokens.length,
    token: +Math.min(...tokens.map(({ width }) => width)).toFixed(2),
    unseen: tokens.filter(({ x, y, width, height }) => !isShown(x + width / 2, y + height / 2)).length,
    isWhole:
      [area.x + 2, area.x + area.width - 2].every((x) => isShown(x, area.y + area.height * 0.6)) &&
      [area.y + 2, area.y + area.height - 2].every((y) => isShown(area.x + area.width * 0.6, y)),
    share: shown / (innerWidth * innerHeight),
  };
}

/** Opens the board window, measures it, closes it, and measures the canvas. */
async function expectLarge(tab, name) {
  await tab.page.keyboard.press("Alt+KeyB");
  const drawing = tab.page.locator(`${BOARD} .bz-board-area > svg`).first();
  const [x, y, width, height] = (await drawing.getAttribute("viewBox")).split(" ").map(Number);
  await tab.page.locator("#battle-zones-panel").waitFor({ state: "detached" });
  await snapshot(tab, `${name}-window`);
  const inWindow = await tab.evaluate(measure);
  await tab.page.locator(`${BOARD} [data-action=close]`).click();
  await tab.page.locator(BOARD).waitFor({ state: "detached" });
  await tab.page.locator("#battle-zones-panel").waitFor();
  await snapshot(tab, `${name}-canvas`);
  for (const [where, sizes] of Object.entries({
    inWindow,
    onCanvas: await tab.evaluate(measure, { x, y, width, height }),
  })) {
    const label = `${name} ${where} ${JSON.stringify(sizes)}`;
    expect.soft(sizes.count, label).toBeGreaterThanOrEqual(13);
    expect.soft(sizes.token, label).toBeGreaterThanOrEqual(44);
    expect.soft(sizes.share, label).toBeGreaterThanOrEqual(0.35);
    expect.soft(sizes.isWhole, label).toBe(true);
    expect.soft(sizes.unseen, label).toBe(0);
  }
}

async function useTavern(gm) {
  await gm.page.getByRole("button", { name: "Battle Zones: set up this scene" }).click();
  await gm.page.locator(".battle-zones-setup").getByRole("button", { name: "Library" }).click();
  await gm.page.getByRole("button", { name: "Use Tavern" }).click();
  await gm.page.getByText("now has the layout Tavern").waitFor();
  for (const name of ["library", "setup"]) await gm.page.locator(`.battle-zones-${name} [data-action=close]`).click();
}

test.each([
  ["lines", ranks],
  ["zones", decks],
  ["blank", among("gallery", "room", "bar", "kitchen"), useTavern],
])("on a laptop the %s encounter opens with large tokens, on a third of the screen", async (id, seatOf, prepare) => {
  const encounter = id === "blank" ? blankWithTracker() : readyEncounter(id);
  for (const row of encounter.combats[0].combatants) row.initiative ??= 1;
  const table = await open(encounter);
  const [gm, bob] = [await table.join("Gamemaster"), await table.join("Bob")];
  await prepare?.(gm);
  await begin(gm, seatOf);
  await gm.locate("Pip");
  await expectLarge(gm, `size-${id}-gm`);
  await expectLarge(bob, `size-${id}-player`);
});

test.each([
  ["circles", among("center", "center", "ring:1:1", "ring:2:3")],
  ["landmarks", among("near:oak", "close:well", "open", "close:cart")],
])("the %s are as large", async (id, seatOf) => {
  const gm = await (await open(id)).join("Gamemaster");
  await begin(gm, seatOf);
  await gm.locate("Pip");
  await expectLarge(gm, `size-${id}`);
});

test("the Ground Grid's squares are 44 px, and the ground's colour goes on round them", async () => {
  const gm = await (await open("ground")).join("Gamemaster", { paints: true });
  await begin(gm);
  await gm.locate("Wisp");
  expect(await gm.evaluate(() => canvas.scene.grid.size * canvas.stage.scale.x)).toBeCloseTo(44);
  const { data, width, height } = PNG.sync.read(await gm.screenshot());
  const colorAt = ([x, y]) =>
    data.toString("hex", 4 * (Math.floor(y * height) * width + Math.floor(x * width))).slice(0, 6);
  // Above, below, left of and right of the board, in shares of the screen.
  // prettier-ignore
  const around = [[0.4, 0.12], [0.4, 0.95], [0.03, 0.8], [0.76, 0.95]];
  expect(around.map(colorAt)).toEqual(Array(4).fill("5f5240"));
});

test("zones that are typed into Start a fight open as large, and creatures that are added are counted", async () => {
  const gm = await (await open("blank")).join("Gamemaster");
  const window = gm.page.locator(".battle-zones-start");
  const press = (name) => window.getByRole("button", { name, exact: true }).click();
  await gm.page.keyboard.press("Alt+KeyG");
  for (const name of ["Gridless", "Zones"]) await press(name);
  await window.getByLabel("Zones in a row").fill("Corridor, Guardroom, Balcony");
  await window.getByLabel("Add a creature").first().fill("Goblin");
  await window.getByLabel("How many").first().fill("2");
  await window.getByLabel("Zones in a row").click();
  await window.getByText("Who is in (15)").waitFor();
  await press("Begin");
  await gm.page.getByRole("button", { name: "End turn" }).waitFor();
  await expectLarge(gm, "size-typed");
});

test("with no canvas, closing the board window leaves the panel, which leads back to it", async () => {
  const gm = await (await open("lines")).join("Gamemaster", { canvas: false });
  await begin(gm, ranks);
  await gm.page.locator(`${BOARD} [data-action=close]`).click();
  await gm.page.locator(BOARD).waitFor({ state: "detached" });
  await snapshot(gm, "no-canvas-panel");
  await gm.page.locator("#battle-zones-panel").getByRole("button", { name: "Board window" }).click();
  await expect.poll(() => gm.page.locator(".bz-piece").count()).toBe(13);
});

test("hidden tokens do not enlarge the board, and a stored setup keeps the whole map", async () => {
  const encounter = readyEncounter("lines");
  const [{ tokens }] = encounter.scenes;
  tokens.push({ ...tokens.at(-1), _id: idOf("Dragon"), name: "Dragon", width: 4, height: 4, hidden: true });
  const gm = await (await open(encounter)).join("Gamemaster", { canvas: false });
  await begin(gm, ranks);
  const width = async () =>
    Math.round((await gm.page.locator(`${BOARD} .bz-marks`).getAttribute("viewBox")).split(" ")[2]);
  expect(await width()).toBe(1350);
  await gm.evaluate(
    (id) =>
      game.scenes.active.tokens
        .get(id)
        .update({ hidden: false })
        .then(() => {}),
    idOf("Dragon"),
  );
  await expect.poll(width).toBe(1909);
  const setup = JSON.stringify({ format: 1, enabled: true, rules: "lines" });
  await gm.evaluate((setup) => game.scenes.active.setFlag("battle-zones", "setup", setup).then(() => {}), setup);
  await expect.poll(width).toBe(2400);
});

test("the canvas follows a unit out of the part of a large board that it had closed in on", async () => {
  const encounter = readyEncounter("zones");
  // Smaller squares make the ship too large to show whole.
  encounter.scenes[0].grid.size = 90;
  const gm = await (await open(encounter)).join("Gamemaster");
  await begin(gm, among(...["Waist", "Waist", "Foredeck", "Foredeck"].map(idOf)));
  await gm.locate("Pip");
  const cabinOnScreen = () => gm.evaluate(() => canvas.clientCoordinatesFromCanvas({ x: 690, y: 1300 }).x);
  await expect.poll(cabinOnScreen).toBeLessThan(90);
  await submit(gm, { type: "place", unit: idOf("tPip"), at: idOf("Cabin") });
  await expect.poll(async () => (await gm.locate("Pip")).x).toBeGreaterThan(100);
  for (const name of ["Pip", "Goblin 4", "Goblin 8"]) await expect(gm.locate(name)).resolves.toBeDefined();
});

test("nameplates that would overlap are thinned before a fight too", async () => {
  const encounter = readyEncounter("lines");
  const [first, second] = encounter.scenes[0].tokens;
  Object.assign(first, { name: "Brenna the Unbowed of Hightower" });
  Object.assign(second, { name: "Oswin, Keeper of the Lantern", x: first.x + 100, y: first.y });
  const gm = await (await open(encounter)).join("Gamemaster");
  await gm.locate("Pip");
  const shown = (ids) => ids.filter((id) => canvas.tokens.get(id).nameplate.renderable).length;
  await expect.poll(() => gm.evaluate(shown, [first._id, second._id])).toBe(1);
});
