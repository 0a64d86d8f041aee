import { expect, test } from "vitest";
import { ordersScreen } from "../../src/screens/orders";
import { waitingScreen } from "../../src/screens/waiting";
import { Table } from "./table.mjs";

function ambush(isOnline = true) {
  const unit = (name, side, initiative) => ({ id: name.toLowerCase(), name, side, initiative, at: "front" });
  const table = new Table().begin([unit("Pip", "allies", 3), unit("Orc", "enemies", 2), unit("Imp", "enemies", 1)]);
  return Object.assign(table, { players: { pip: { id: "bob", name: "Bob", isOnline } } });
}

test("an order is for the NPCs until the GM picks, and is sent as it was filled in", () => {
  const table = ambush();
  const screen = table.open(ordersScreen());
  screen.press("Units (2)", "Imp");
  screen.press("Stance", "Hold");
  screen.press("Target", "Pip");
  screen.press("Carry it out");
  expect(table.sent).toMatchObject([
    { type: "giveOrders", orders: [{ units: ["orc"], stance: "hold", target: "pip" }] },
  ]);
  expect(screen.isOpen).toBe(false);
});

test("an order for nobody says why it cannot go ahead", () => {
  const table = ambush();
  const screen = table.open(ordersScreen());
  screen.press("None");
  expect(screen.text).toContain("Choose at least one unit");
  expect([screen.press("Carry it out"), table.sent]).toEqual([expect.stringContaining("nothing was done"), []]);
});

test("a value that was not offered changes nothing", () => {
  const screen = ambush().open(ordersScreen());
  expect(screen.press("Target", "imp")).toBe("That is not one of the choices.");
  expect(screen.press("Units (2)", "nobody")).toBe("That is not one of the choices.");
  expect(screen.opened.draft).toEqual({});
});

/** Two sides of NPCs, in which every second pair stands in the rear and has to step forward before it attacks. */
function throng(size) {
  const units = Array.from({ length: size }, (_, index) => ({
    id: `u${index}`,
    side: index % 2 ? "enemies" : "allies",
    initiative: size - index,
    at: index % 4 < 2 ? "front" : "rear",
  }));
  const table = new Table({ options: { lines: { actions: 2 } } }).begin(units);
  table.tokens = new Map(units.map(({ id }, index) => [id, { x: index * 100, y: -500, width: 100, height: 100 }]));
  return table;
}

test("the preview draws one shape for each move and attack, and says so when a host has no room for them all", () => {
  const table = throng(8);
  const screen = table.open(ordersScreen());
  const marks = () => screen.shown.marks(table.tokens).length;
  expect(screen.text).toContain("4 would move, 8 would attack");
  expect([marks(), screen.text.includes("shows only")]).toEqual([12, false]);
  table.mostMarks = 5;
  expect(marks()).toBe(4);
  expect(screen.text).toContain("The map shows only the first 3 of these units.");
});

test("a round of 600 units is previewed whole", () => {
  const { text } = throng(600).open(ordersScreen());
  expect(text).toContain("300 would move, 600 would attack and 0 would wait.");
  expect(text).not.toContain("too many to preview");
});

test("among thousands only the first turns are previewed, and the order is still for everyone", () => {
  const screen = throng(3000).open(ordersScreen());
  expect(screen.text).toContain("82 would move, 166 would attack and 0 would wait.\nThose are the first 166 to act.");
  screen.press("Carry it out");
  expect(screen.table.sent[0].orders[0].units).toHaveLength(3000);
});

test("a player who is away is listed and can be nudged, and one who is playing is not", () => {
  expect(ambush().open(waitingScreen()).shown).toBeUndefined();
  const screen = ambush(false).open(waitingScreen());
  screen.press("Nudge");
  expect(screen.news).toEqual([expect.stringMatching(/^bob: .*waiting for you/), "Nudged: Bob (offline)."]);
});
