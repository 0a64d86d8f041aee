import { describe, expect, it } from "vitest";
import { gather, GENERATIONS } from "../game-night/night.mjs";
import { neighbour } from "./neighbour.mjs";
import { notYourTurn } from "./not-your-turn.mjs";
import { among, atSetup, conflictsOf, dragTo, mend, setSetting, untilBrennaChooses } from "./table.mjs";

const ID = "NotYourTurn";
const CONFLICT = expect.stringContaining("Not Your Turn objects");
const objectionsTo = ({ client }) =>
  client.notifications.filter((notice) => JSON.stringify(notice).includes("Not Your"));

describe.each(GENERATIONS)("beside Not Your Turn, on Foundry %i", (generation) => {
  it.each([
    ["warns", 1],
    ["asks", 2],
    ["blocks", 3],
  ])("places tokens without a word from it when it %s the GM", async (_mode, setting) => {
    const night = await gather({ encounter: among([notYourTurn()]), generation, windows: ["gm"] });
    await setSetting(night.gm, ID, "BlockGM", setting);
    await night.start();
    expect(["Brenna", "Goblin 3"].map((name) => night.lineUnder(name))).toEqual(["allies front", "enemies rear"]);
    expect(objectionsTo(night.gm)).toEqual([]);
    expect(night.gm.button("Undo", ".dialog")).toBeUndefined();
    expect(night.gm.game.settings.get(ID, "enable")).toBe(true);
  });

  it("still tells other modules of our moves in a world without it", async () => {
    const listen = () => Hooks.on("preMoveToken", ({ name }) => void (globalThis.heard ??= []).push(name));
    const night = await gather({ encounter: among([neighbour("listener", "Listener", "1", listen)]), generation });
    await night.start();
    expect(await night.gm.client.evaluate(() => globalThis.heard)).toContain("Brenna");
  });

  it("reports that it blocks a seating drag, and the button lets the drag through", async () => {
    const night = await atSetup(among([notYourTurn()]), generation);
    const { gm, alice } = night;
    await setSetting(gm, ID, "BlockPlayer", 3);
    await untilBrennaChooses(night);
    await dragTo(alice, "Brenna", "rear");
    expect([alice.awaited, objectionsTo(alice).length, conflictsOf(gm)]).toEqual([["Brenna"], 1, [CONFLICT]]);

    await mend(gm, /Block Combat Movement/);
    await dragTo(alice, "Brenna", "rear");
    expect([alice.unit("Brenna").at, objectionsTo(alice).length, conflictsOf(gm)]).toEqual(["rear", 1, []]);
    expect(gm.game.settings.get(ID, "BlockPlayer")).toBe(3);
  });

  it("reports that by default it offers to undo a seating drag", async () => {
    const night = await atSetup(among([notYourTurn()]), generation, ["alice"]);
    await untilBrennaChooses(night);
    await dragTo(night.alice, "Brenna", "rear");
    expect(night.alice.button("Undo", ".dialog")).toBeDefined();
    expect(conflictsOf(night.gm)).toEqual([CONFLICT]);
  });

  it("counts only the roles that somebody has", async () => {
    const { gm, alice, table } = await atSetup(among([notYourTurn()]), generation);
    for (const key of ["BlockPlayer", "BlockAssistant", "BlockGM"]) await setSetting(gm, ID, key, 0);
    expect(conflictsOf(gm)).toEqual([]);
    await table.run(gm.game.users.get(alice.game.user.id).update({ role: 2 }));
    expect(conflictsOf(gm)).toEqual([CONFLICT]);
  });
});
