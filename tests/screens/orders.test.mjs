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

test("a player who is away is listed and can be nudged, and one who is playing is not", () => {
  expect(ambush().open(waitingScreen()).shown).toBeUndefined();
  const screen = ambush(false).open(waitingScreen());
  screen.press("Nudge");
  expect(screen.news).toEqual([expect.stringMatching(/^bob: .*waiting for you/), "Nudged: Bob (offline)."]);
});
