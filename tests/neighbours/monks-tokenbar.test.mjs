import { describe, expect, it } from "vitest";
import { gather, GENERATIONS, unit } from "../game-night/night.mjs";
import { monksTokenBar } from "./monks-tokenbar.mjs";
import { ALL_CLEAR, among, atSetup, conflictsOf, dragTo, mend, setSetting, untilBrennaChooses } from "./table.mjs";

const ID = "monks-tokenbar";
const TURNS = expect.stringContaining("only the token whose turn it is");
const HOLD = expect.stringContaining("set to No Movement");

describe.each(GENERATIONS)("beside Monk's TokenBar, on Foundry %i", (generation) => {
  const open = () => atSetup(among([monksTokenBar()]), generation);

  it("seats a player by button, though not by drag, and changes none of its settings", async () => {
    const night = await gather({ encounter: among([monksTokenBar()]), generation });
    const { gm, alice } = night;
    await untilBrennaChooses(night);
    await dragTo(alice, "Brenna", "rear");
    expect(alice.awaited).toEqual(["Brenna"]);

    await alice.play({ type: "seat", unit: unit("Brenna"), at: "rear" });
    expect(night.lineUnder("Brenna")).toBe("allies rear");
    expect(["movement", "change-to-combat"].map((key) => gm.game.settings.get(ID, key))).toEqual(["combat", true]);
  });

  it.each(["before", "after"])("lets the drag through once mended %s the combat starts", async (when) => {
    const night = await open();
    const { gm, alice } = night;
    if (when === "after") await untilBrennaChooses(night);
    expect(conflictsOf(gm)).toEqual([TURNS]);
    await mend(gm, /Combat Turn/);
    expect(gm.text(".bz-table-check p")).toBe(ALL_CLEAR);

    if (when === "before") await untilBrennaChooses(night);
    await dragTo(alice, "Brenna", "rear");
    expect(alice.unit("Brenna").at).toBe("rear");
  });

  it("reports No Movement apart, and lifts only the limit that was clicked", async () => {
    const { gm } = await open();
    await setSetting(gm, ID, "movement", "none");
    expect(conflictsOf(gm)).toEqual([TURNS, HOLD]);
    await mend(gm, /Combat Turn/);
    expect(conflictsOf(gm)).toEqual([HOLD]);
    await mend(gm, /No Movement/);
    expect(gm.game.settings.get(ID, "movement")).toBe("free");
  });

  it.each([
    ["none", HOLD, /No Movement/],
    ["combat", TURNS, /Combat Turn/],
  ])("finds the mode %s on a player's token, and leaves it on the GM's", async (mode, conflict, button) => {
    const { gm, table } = await open();
    await setSetting(gm, ID, "change-to-combat", false);
    await table.run(gm.token("Goblin 1").setFlag(ID, "movement", mode));
    expect(conflictsOf(gm)).toEqual([]);
    await table.run(gm.token("Pip").setFlag(ID, "movement", mode));
    expect(conflictsOf(gm)).toEqual([conflict]);

    await mend(gm, button);
    expect(["Pip", "Goblin 1"].map((name) => gm.token(name).getFlag(ID, "movement"))).toEqual([null, mode]);
  });

  it("ignores what it left behind once it is switched off", async () => {
    const encounter = among([]);
    encounter.settings = [{ key: `${ID}.movement`, value: '"none"' }];
    encounter.scenes[0].tokens[0].flags = { [ID]: { movement: "none" } };
    const { gm } = await atSetup(encounter, generation);
    expect(gm.text(".bz-table-check p")).toBe(ALL_CLEAR);
  });
});
