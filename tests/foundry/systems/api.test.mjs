import { readFileSync } from "node:fs";
import { beforeEach, expect, test } from "vitest";
import { drawFor, startFight, unitId } from "./fight.mjs";

const page = readFileSync(new URL("../../../docs/api.md", import.meta.url), "utf8");
const EXAMPLES = Object.fromEntries(
  page
    .split(/^## /m)
    .flatMap((section) => [...section.matchAll(/```js\n(.*?)```/gs)].map(([, code]) => [section.split("\n")[0], code])),
);
const run = ({ client }, heading) => client.evaluate(`async () => {${EXAMPLES[heading]}}`);

beforeEach(() => drawFor("Alice"));

test("the page has no example but those that are run here", () => {
  expect(Object.keys(EXAMPLES)).toEqual([
    "Reading the battle",
    "Submitting a command",
    "Hooks",
    "The engine",
    "Adapters",
  ]);
  expect(page.match(/```js/g)).toHaveLength(5);
});

test("a macro reads the battle, and cannot change it through its copy", async () => {
  const { alice } = await startFight({ turn: "Brenna" });
  alice.api.getBattle().round = 9;
  await run(alice, "Reading the battle");
  expect(alice.notices.at(-1)).toBe("Round 1: the acting unit is on its front line.");
  expect(alice.api.getBattle("no such combat")).toBeNull();
});

test("a macro submits a command for its user's own unit only", async () => {
  const { alice, order, place, unit } = await startFight({ turn: "Goblin 1" });
  await run(alice, "Submitting a command");
  expect([alice.notices.at(-1), unit("Goblin 1").at]).toEqual(["Refused: notYours", "front"]);
  await place("Oswin", "front");
  await order({ type: "setTurn", unit: unitId("Brenna") });
  await run(alice, "Submitting a command");
  expect(unit("Brenna").at).toBe("rear");
});

test("hooks cancel a command and hear of one", async () => {
  const { alice, order, place, table, unit } = await startFight({ turn: "Ysolde" });
  await place("Ysolde", "far");
  await run(alice, "Hooks");
  const answer = await table.run(alice.api.submit({ type: "flee", unit: unitId("Ysolde") }));
  expect([answer.error.code, unit("Ysolde").status]).toEqual(["cancelled", "active"]);
  await order({ type: "setDown", units: [unitId("Goblin 3"), unitId("Goblin 4")], down: true });
  expect(alice.notices.slice(-2)).toEqual(["The doors are barred.", "2 down."]);
});

test("the engine is offered whole", async () => {
  const { alice } = await startFight({ seated: false });
  await run(alice, "The engine");
  expect(alice.notices.at(-1)).toBe("The archer's knife can be: thrown.");
  const documented = [
    ...page
      .split("## The engine")[1]
      .split("\n## ")[0]
      .matchAll(/^\| `(\w+)\(/gm),
  ].map(([, name]) => name);
  expect(Object.keys(alice.api.engine).sort()).toEqual(documented.sort());
});

const withAdapter = (script) =>
  startFight({
    system: { id: "my-system", version: "1.4.0", script },
    items: { Brenna: [{ name: "Sling", type: "weapon", system: { shoots: true } }] },
    change: ({ actors }) => (actors[0].system = { health: { value: 5, max: 8 } }),
    turn: "Brenna",
  });

test("a system registers an adapter", async () => {
  const { alice, events, unit } = await withAdapter(EXAMPLES.Adapters);
  await alice.use("Sling", "Goblin 3");
  expect([events("attacked"), unit("Brenna").budget.actions]).toMatchObject([[{ item: "Sling", kind: "ranged" }], 1]);
  expect(alice.texts(".bz-health")).toEqual(["HP 5 / 8"]);
  expect(alice.client.game.messages.filter(({ rolls }) => rolls.length > 0)).toHaveLength(1);
});

test.each([
  ["is cancelled", "async () => false", undefined, 1],
  ["is rejected", "async () => { throw new Error('No stones left'); }", "No stones left", 1],
  ["throws", "() => null.roll()", "could not work", 0],
])("an adapter's roll that %s spends nothing", async (_case, roll, notice, buttons) => {
  const { alice, events } = await withAdapter(EXAMPLES.Adapters.replace(/roll: .*/, `roll: ${roll},`));
  const before = alice.notices.length;
  await alice.use("Sling", "Goblin 3");
  expect([events("attacked"), alice.all(".bz-item").length]).toEqual([[], buttons]);
  expect(alice.notices.slice(before)).toEqual(notice ? [expect.stringContaining(notice)] : []);
});

test("a malformed adapter is refused with the field at fault", async () => {
  const { alice } = await startFight({ turn: "Brenna" });
  const answer = alice.api.registerAdapter({ id: "dnd5e", budget: { actions: 0 } });
  expect(answer.error).toMatchObject({ code: "invalid", field: "adapter.budget.actions" });
});
