import { beforeEach, expect, test } from "vitest";
import { dnd5e } from "../../systems/fixtures.mjs";
import { drawFor, startFight, unitId } from "./fight.mjs";

const goblins = (...numbers) => numbers.map((number) => unitId(`Goblin ${number}`));
const CONE = dnd5e.spell("Cone", { units: "self" }, { template: { type: "cone", size: "15", units: "ft" } });
const ticked = (seat) => seat.all(".bz-ticks :checked").map(({ value }) => value);
const toggle = async (seat, name) => {
  const box = seat.find(`.bz-ticks [value="${unitId(name)}"]`);
  await seat.change(box, { checked: !box.checked });
};
const crowdedFront = (items) =>
  startFight({ turn: "Ysolde", items, seated: (name) => (/Goblin|Ysolde/.test(name) ? "front" : "rear") });

beforeEach(() => drawFor("Alice"));

test("a cone ticks two of a line, never a hidden one, and the player may tick others and more", async () => {
  const { alice, events, order } = await crowdedFront({ Ysolde: [CONE] });
  const [first] = alice.api.getBattle().units.filter(({ side }) => side === "enemies");
  await order({ type: "setHidden", units: [first.id], hidden: true });
  await alice.click(".bz-item .bz-action-button", "Cone");
  expect(alice.texts(".bz-options button")[0]).toContain("Front line, Enemies: 2 of 7");
  expect(alice.find(".bz-options").innerHTML).not.toContain(first.id);

  const suggested = [...alice.find(".bz-ticks").querySelectorAll("input:checked")];
  for (const box of suggested) await alice.change(box, { checked: false });
  expect(alice.find(".bz-options button").disabled).toBe(true);
  for (const name of ["Goblin 6", "Goblin 7", "Goblin 8"]) await toggle(alice, name);
  await alice.click(".bz-options button", "3 of 7");
  await alice.answer("Cast");
  expect(events("attacked")[0].targets.sort()).toEqual(goblins(6, 7, 8));
});

test("in a mixed place enemies are ticked first, the caster never, and friends are named", async () => {
  const setup = { rules: "gridless", layouts: { gridless: { method: "circles" } } };
  const seated = (name) => (/Goblin [123]/.test(name) ? "center" : "ring:12:0");
  const { alice } = await startFight({ setup, seated, turn: "Ysolde" });
  await alice.click(".bz-item .bz-action-button", "Firestorm");
  const here = () => alice.texts(".bz-options button").find((text) => text.includes("Goblin 1"));
  expect(here()).toMatch(/4 of 8.*It would catch friends: Pip$/);
  await toggle(alice, "Pip");
  expect(here()).toMatch(/3 of 8(?!.*friends)/);

  for (const name of ["Firestorm", "Firestorm"]) await alice.click(".bz-item .bz-action-button", name);
  expect(ticked(alice)).toContain(unitId("Pip"));
});

test("a generic spell starts with the whole line ticked", async () => {
  const { alice, events } = await crowdedFront({});
  await alice.click("[data-action=openAction][data-key=spell]");
  await toggle(alice, "Goblin 3");
  await alice.click(".bz-options button", "7 of 8");
  expect(events("attacked")[0].targets.sort()).toEqual(goblins(1, 2, 4, 5, 6, 7, 8));
});
