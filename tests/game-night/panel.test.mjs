import { describe, expect, it } from "vitest";
import { ambush, end, fight, unit } from "./night.mjs";

const hide = (name, hidden) => ({ type: "setHidden", units: [unit(name)], hidden });
const giveTurn = (name) => ({ type: "setTurn", unit: unit(name) });

/** The name of the unit that acts this many turns before Pip, who is first in the round. */
const before = ({ gm }, turns) => gm.battle.units.at(-turns).name;

describe("a player who waits for her turn", () => {
  it("is told that she is next, the same with a hidden unit before her as with none", async () => {
    const night = await fight({ windows: ["bob"] });
    const { gm, bob } = night;
    expect(bob.text(".bz-meanwhile")).toBe("");
    await gm.play(giveTurn(before(night, 2)));
    expect(bob.text(".bz-meanwhile")).toBe("Look at my options");
    await gm.play(hide(before(night, 1), true));
    expect(bob.text(".bz-meanwhile strong")).toBe("Pip is next");
    await gm.play(hide(before(night, 1), false), end(before(night, 2)));
    expect(bob.text(".bz-meanwhile strong")).toBe("Pip is next");
  });

  it("can look at her options and their targets, which send nothing until her turn comes", async () => {
    const night = await fight({ windows: ["bob"] });
    const { gm, bob } = night;
    await gm.play(giveTurn(before(night, 1)), hide("Goblin 2", true));
    const { battle } = gm;
    expect(bob.button(/^Move/)).toBeUndefined();
    await bob.click("Look at my options");
    await bob.click(/^Ranged or thrown/);
    expect(bob.text("fieldset[disabled] .bz-options")).toContain("Goblin 1");
    expect(bob.text()).not.toContain("Goblin 2");
    expect([bob.panel.querySelector(".bz-lit, .bz-bar [data-command]"), gm.battle]).toEqual([null, battle]);
    await gm.play(end(before(night, 1)));
    await bob.click(/^Ranged or thrown/);
    expect(bob.text("fieldset:not([disabled]) .bz-options")).toContain("Goblin 1");
  });
});

it("a refusal goes when its cause does, and not before", async () => {
  const { gm, bob } = await fight({ windows: ["bob"] });
  await gm.play({ type: "place", unit: unit("Pip"), at: "rear", override: true });
  bob.button(/^Melee/).click();
  await bob.table.settle();
  await bob.click(/^Goblin 1/, ".bz-options");
  await gm.play(hide("Goblin 4", true));
  expect(bob.text(".bz-refusal")).toContain("Melee needs the front line");
  await gm.play({ type: "place", unit: unit("Pip"), at: "front", override: true });
  expect(bob.text(".bz-refusal")).toBe("");
});

it("a refused drag is shown until its unit moves, and not again", async () => {
  const { table, gm, bob } = await fight({ windows: ["bob"] });
  const dragOff = () => table.run(bob.token("Pip").move({ x: 0, y: 0 }, { method: "dragging" }));
  const place = (at) => gm.play({ type: "place", unit: unit("Pip"), at, override: true });
  await place("rear");
  await dragOff();
  await gm.play(hide("Goblin 4", true));
  expect(bob.text(".bz-refusal")).toContain("That is off the lines");
  await place("front");
  expect(bob.text(".bz-refusal")).toBe("");
  await place("rear");
  expect(bob.text(".bz-refusal")).toBe("");
});

it("the GM's rare buttons are in GM tools, and every button of the panel has words on it", async () => {
  const { gm } = await fight({ encounter: ambush({ options: { lines: { turnOrder: "sides" } } }), windows: ["gm"] });
  for (const name of ["Nudge", "Terrain"]) expect(gm.button(name).closest(".bz-gm-tools"), name).not.toBeNull();
  const bare = [...gm.panel.querySelectorAll(".bz-panel button")].filter(({ textContent }) => !textContent.trim());
  expect(bare).toEqual([]);
});

it("a click that the GM's tab is slow to answer says so, until the answer comes", async () => {
  const { table, gm, bob } = await fight({ windows: ["bob"] });
  const { update } = gm.combat;
  gm.combat.update = (...args) =>
    new Promise((resume) => gm.client.window.setTimeout(resume, 2000)).then(() => update.apply(gm.combat, args));
  bob.button("End turn").click();
  await table.settle(1000);
  expect(bob.text(".bz-slow")).toContain("Waiting for the GM's browser");
  await table.settle(5000);
  expect([bob.text(".bz-slow"), bob.unit("Pip").acting]).toEqual(["", false]);
});
