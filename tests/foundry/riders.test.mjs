import { expect, test } from "vitest";
import { startFight, unitId } from "./systems/fight.mjs";

/** Rideable 5 at its defaults, sent to the clients as text. `popups` counts the moves that it has prevented. */
function rideable() {
  globalThis.popups = 0;
  const ridersOf = (token) => token.flags.Rideable?.RidersFlag ?? [];
  Hooks.on("preUpdateToken", (token, changes, options) => {
    const isRider = token.parent.tokens.some((mount) => ridersOf(mount).includes(token.id));
    const plan = options.movement?.[token.id];
    if (!isRider || options.RidingMovement || !(plan || "x" in changes)) return true;
    globalThis.popups++;
    return false;
  });
  Hooks.on("updateToken", async (mount, changes) => {
    if (!game.user.isGM || !("x" in changes || "y" in changes)) return;
    for (const rider of ridersOf(mount).map((id) => mount.parent.tokens.get(id))) {
      await rider.update({ elevation: mount._source.elevation + 10 }, { RidingMovement: true });
      await rider.move({ x: mount._source.x, y: mount._source.y }, { RidingMovement: true });
    }
  });
}

const tokenOf = (seat, name) => seat.client.game.scenes.active.tokens.get(unitId(name));
function gapBetween(seat, a, b) {
  const [one, other] = [a, b].map((name) => tokenOf(seat, name)._source);
  return Math.round(Math.hypot(one.x - other.x, one.y - other.y));
}
/** Half of a token, less the rounding to whole pixels. */
const SEATED = 49;

test("the GM seats a rider from its sheet, and its token goes with its mount's until that is undone", async () => {
  const { gm, unit, order } = await startFight({ turn: "Pip" });
  await gm.pick("Tamsin");
  await gm.click("[data-action=openSheet]");
  const menu = gm.find(".bz-sheet select", "Nobody");
  await gm.change(menu, { value: [...menu.options].find(({ text }) => text === "Pip").value });
  expect(gm.find(".bz-sheet").textContent).toContain("Carried by Pip");

  await order({ type: "move", unit: unitId("Pip"), to: "front" });
  expect([unit("Tamsin").at, gapBetween(gm, "Tamsin", "Pip")]).toEqual(["front", SEATED]);
  await gm.pick("Pip");
  expect(gm.texts(".bz-panel").join()).toMatch(/Carries ?Tamsin/);
  for (let steps = 2; steps > 0; steps--) await order({ type: "undo" });
  expect([unit("Tamsin").at, unit("Tamsin").carrier]).toEqual(["rear", undefined]);
  expect(gapBetween(gm, "Tamsin", "Pip")).toBeGreaterThanOrEqual(100);
});

test("a hidden carrier is neither named nor pointed at by its rider", async () => {
  const { gm, alice, order } = await startFight({ turn: "Brenna" });
  await order({ type: "setCarrier", unit: unitId("Goblin 3"), carrier: unitId("Goblin 4") });
  await alice.click(".bz-item .bz-action-button", "Javelin");
  expect(alice.find(".bz-options button", "Goblin 3").textContent).toContain("Carried by Goblin 4");
  await order({ type: "setHidden", units: [unitId("Goblin 4")], hidden: true });
  expect(alice.texts(".bz-panel").join()).not.toMatch(/Carried|Goblin 4/);
  expect(gapBetween(gm, "Goblin 3", "Goblin 4")).not.toBe(SEATED);
});

test("Rideable's riders are carried, and neither module objects to the other's moves", async () => {
  const { table, gm, unit, order } = await startFight({ turn: "Pip", setup: { followsElevation: true } });
  await gm.client.evaluate(`(${rideable})`);
  const mount = (riders) => table.run(tokenOf(gm, "Pip").update({ "flags.Rideable.RidersFlag": riders }));
  await mount([unitId("Tamsin")]);
  await order({ type: "move", unit: unitId("Pip"), to: "front" });
  await table.advance(3000);
  expect(unit("Tamsin")).toMatchObject({ at: "front", carrier: unitId("Pip") });
  expect([!!unit("Tamsin").aloft, gapBetween(gm, "Tamsin", "Pip")]).toEqual([false, SEATED]);
  expect([gm.refusal, gm.notices, gm.client.window.popups]).toEqual(["", [], 0]);

  await mount([]);
  expect(unit("Tamsin").carrier).toBeUndefined();
});
