import { describe, expect, test } from "vitest";
import { monksTokenBar } from "../neighbours/monks-tokenbar.mjs";
import { idOf } from "../support/headless.mjs";
import {
  ambush,
  end,
  fight,
  gather,
  GENERATIONS,
  host,
  isRefused,
  move,
  other,
  readyFor,
  SCENE,
  unit,
} from "./night.mjs";

const tokenIn = (encounter, name) => encounter.scenes[0].tokens.find(({ _id }) => _id === unit(name));
const rowIn = (encounter, name) => encounter.combats[0].combatants.find(({ tokenId }) => tokenId === unit(name));
const pause = ({ table, gm }, paused) => table.run(gm.game.togglePause(paused, { broadcast: true }));

describe("a window closes slowly", () => {
  test("and the after-fight panel opens all the same", async () => {
    const { table, gm } = await fight({ windows: ["gm"] });
    await table.run(gm.combat.delete());
    expect(gm.text()).toContain("The fight is over");
  });

  test("and switching to the panel and straight back leaves the board open", async () => {
    const { table, gm } = await fight({ windows: ["gm"] });
    const toggle = () => gm.game.keybindings.actions.get("battle-zones.board").onDown();
    toggle();
    await table.advance(50);
    toggle();
    await table.settle();
    expect([...gm.client.document.querySelectorAll(".battle-zones")].map(({ id }) => id)).toEqual([
      "battle-zones-board",
    ]);
    await gm.play(end("Pip"));
    expect(gm.text()).toContain("Goblin 1's turn");
  });
});

test("Escape shuts an open list and the log, but not the panel in mid-fight", async () => {
  const { table, bob } = await fight({ windows: ["bob"] });
  await bob.click("Move");
  await bob.click("Log");
  const { document, window } = bob.client;
  document.dispatchEvent(new window.KeyboardEvent("keydown", { key: "Escape" }));
  await table.settle();
  expect(document.querySelector("#battle-zones-log")).toBeNull();
  expect(bob.text()).toContain("Pip's turn");
  expect(bob.panel.querySelector(".bz-options")).toBeNull();
});

describe("in a detached window", () => {
  /** Gives its document, and a way to change a field there. */
  async function detach({ table, client }, id) {
    const app = [...client.window.foundry.applications.instances.values()].find((each) => each.id.startsWith(id));
    // Elements outlast a render. Emptied, the window gets new ones, which the other document makes.
    app.element.querySelector(".window-content").replaceChildren();
    await table.run(app.detachWindow());
    const find = (selector) => app.element.querySelector(selector);
    expect(find("select, input") instanceof client.window.HTMLElement).toBe(false);
    async function change(selector, value) {
      const field = Object.assign(find(selector), typeof value === "boolean" ? { checked: value } : { value });
      field.dispatchEvent(new field.ownerDocument.defaultView.Event("change", { bubbles: true }));
      await table.settle();
    }
    return { find, change };
  }

  test("the panel's menus and the sheet's work", async () => {
    const { gm } = await fight({ windows: ["gm"], generation: 14 });
    await gm.openSheet("Brenna");
    const sheet = await detach(gm, "battle-zones-sheet");
    await sheet.change(
      "[data-menu]",
      JSON.stringify({ type: "place", unit: unit("Brenna"), at: "rear", override: true }),
    );
    await sheet.change('[data-change="setHitPoints"]', "5");
    expect(gm.unit("Oswin").at).toBe("front");
    expect(gm.token("Brenna").actor.system.attributes.hp.value).toBe(5);

    const panel = await detach(gm, "battle-zones-board");
    await panel.change('[data-change="pick"]', unit("Tamsin"));
    expect(panel.find('[data-change="pick"]').value).toBe(unit("Tamsin"));
  });

  test("the setup and the layout editor save what was typed", async () => {
    const { gm } = await host({ encounter: readyFor("gridless"), windows: true, generation: 14 });
    const setup = () => JSON.parse(gm.scene.flags["battle-zones"].setup);
    await gm.openSetup();
    gm.client.document.querySelector('[data-key="openLayout"]').click();
    await gm.table.settle();
    const layout = await detach(gm, "battle-zones-layout");
    await layout.change('[name="names"]', "Hold");
    layout.find('button[data-key="add"]').click();
    await gm.table.settle();
    await layout.change('[data-key^="name "]', "Wine cellar");
    await (await detach(gm, "battle-zones-setup")).change('[name="actions"]', "3");
    expect(setup().layouts.gridless.zones.map(({ name }) => name)).toEqual(["Wine cellar"]);
    expect(setup().options.gridless.actions).toBe(3);
  });
});

describe.each(GENERATIONS)("on version %i", (generation) => {
  test("a drag that a wall cuts short spends nothing and says why, and the button goes through", async () => {
    const encounter = ambush();
    // Between the allies' rear and front lines.
    encounter.scenes[0].walls = [{ c: [1440, 0, 1440, 2400] }];
    const night = await fight({ encounter, generation, windows: ["bob"], lines: { Pip: "far" } });
    const { table, bob } = night;
    await table.run(bob.token("Pip").move({ x: 1600, y: 1200 }, { method: "dragging" }));
    expect(bob.text()).toContain("cut that move short, so nothing was spent");
    expect(bob.unit("Pip")).toMatchObject({ at: "far", budget: { actions: 1 } });

    await night.gm.play({ type: "place", unit: unit("Pip"), at: "rear" });
    await bob.play(move("Pip", "front"));
    expect(night.lineUnder("Pip")).toBe("allies front");
  });

  test("our rearranging leaves no ruler trail, and sets off no Region on the way", async () => {
    const encounter = ambush();
    const source = "globalThis.sprung = (globalThis.sprung ?? 0) + 1";
    const behaviors = [{ type: "executeScript", system: { events: ["tokenMoveIn"], source } }];
    const shapes = [{ type: "rectangle", x: 1080, y: 0, width: 350, height: 2400 }];
    const night = await fight({ encounter, generation, lines: { Pip: "far" } });
    const { table, gm } = night;
    await table.run(gm.scene.createEmbeddedDocuments("Region", [{ name: "Trap", shapes, behaviors }]));
    const saves = await night.savesOf(() => gm.play({ type: "place", unit: unit("Pip"), at: "front" }));
    expect(night.lineUnder("Pip")).toBe("allies front");
    expect(saves.filter(({ kind }) => kind === "Token")).toHaveLength(1);
    expect(gm.client.window.sprung).toBeUndefined();
    const { actions } = gm.client.window.CONFIG.Token.movement;
    expect(gm.token("Pip").movementHistory.length).toBeGreaterThan(0);
    expect(
      gm.scene.tokens.filter((token) => token.movementHistory.some(({ action }) => actions[action].visualize)),
    ).toHaveLength(0);

    await gm.play({ type: "place", unit: unit("Pip"), at: "rear" });
    expect(gm.client.window.sprung).toBe(1);
  });

  test("the ready-made scene is dark", async () => {
    const { gm } = await host({ windows: true, generation });
    await gm.openSetup();
    await gm.click(/ready-made/);
    expect(gm.game.scenes.contents.at(-1)._backdrop.color).toBe("#262a33");
  });
});

describe.each([
  ["the game is paused", "gamePaused", "The game is paused.", pause],
  [
    "the token is locked",
    "tokenLocked",
    "Pip's token is locked.",
    ({ table, gm }, locked) => table.run(gm.token("Pip").update({ locked })),
  ],
  [
    "Monk's TokenBar is set to No Movement",
    "tokenHeld",
    "The GM has stopped Pip's movement",
    ({ table, gm }, held) => table.run(gm.game.settings.set("monks-tokenbar", "movement", held ? "none" : "free")),
  ],
])("while %s", (_name, code, reason, restrain) => {
  test.each(["block", "off"])("a player's Move is disabled and refused, with enforcement %s", async (enforcement) => {
    const night = await fight({
      encounter: { ...ambush({ enforcement }), modules: [monksTokenBar()] },
      windows: ["bob"],
    });
    const { bob } = night;
    await restrain(night, true);
    expect(isRefused(bob.button(/^Move/))).toBe(true);
    expect(bob.button(/^Move/).textContent).toContain(reason);
    expect(await bob.send(move("Pip", "front"))).toBe(code);
    expect(night.lineUnder("Pip")).toBe("allies rear");

    await restrain(night, false);
    expect(isRefused(bob.button("Move"))).toBe(false);
    await bob.play(move("Pip", "front"));
  });

  test("the player can do all else, and the GM can allow the move", async () => {
    const night = await fight({ encounter: { ...ambush(), modules: [monksTokenBar()] }, windows: ["gm"] });
    await restrain(night, true);
    await night.bob.play(other("Pip"), { type: "appeal", command: move("Pip", "front") });
    await night.gm.click("Allow");
    expect(night.lineUnder("Pip")).toBe("allies front");
  });
});

describe("when sides act together and their rows are interleaved", () => {
  async function countStarts() {
    const night = await gather({ encounter: ambush({ options: { lines: { turnOrder: "sides" } } }) });
    const starts = [];
    night.gm.client.window.Combat.prototype._onStartTurn = async ({ name }, { round }) =>
      starts.push(`${round} ${name}`);
    await night.start();
    const bySide = night.gm.battle.units.toSorted((a, b) => a.side.localeCompare(b.side));
    const everyRow = (round) => bySide.map(({ name }) => `${round} ${name}`);
    return { ...night, night, starts, everyRow };
  }

  test.each([
    ["in order", ({ gm }) => gm.play(end(gm.awaited[0]))],
    ["last first", ({ gm }) => gm.play(end(gm.awaited.at(-1)))],
    ["by the phase", ({ gm }) => gm.play({ type: "endPhase" })],
  ])("each unit starts one turn a round, before it acts, when turns end %s", async (_name, endOne) => {
    const { night, gm, starts, everyRow } = await countStarts();
    while (gm.battle.round < 3) {
      const { round } = gm.battle;
      expect(starts).toEqual(expect.arrayContaining(gm.awaited.map((name) => `${round} ${name}`)));
      expect(night.tracker).toBe(`${round} ${gm.awaited[0]}`);
      await endOne(night);
    }
    expect(starts.filter((start) => !start.startsWith("3"))).toEqual([...everyRow(1), ...everyRow(2)]);
  });

  test("the tracker's own button repeats no turn", async () => {
    const { table, gm, starts } = await countStarts();
    for (let click = 0; click < 8; click++) await table.run(gm.combat.nextTurn());
    expect(gm.awaited).toHaveLength(5);
    expect(starts).toEqual([...new Set(starts)]);
  });
});

describe("players know a unit by the tracker's name", () => {
  const shownTo = (night, seat) =>
    seat.client.document.querySelector(".battle-zones").outerHTML +
    JSON.stringify([seat.client.notifications, night.cards.filter(({ whisper }) => whisper.length === 0)]);

  test("an alias is used everywhere, and dropping it unmasks the unit", async () => {
    const encounter = ambush();
    tokenIn(encounter, "Goblin 1").name = "Duke Varrow";
    rowIn(encounter, "Goblin 1").name = "Masked figure";
    const night = await fight({ encounter, windows: ["gm", "bob"] });
    const { table, gm, bob } = night;
    await gm.play(end("Pip"), other("Goblin 1"));
    expect(shownTo(night, bob)).toContain("Masked figure");
    expect(shownTo(night, bob)).not.toContain("Varrow");
    expect(gm.text()).toContain("really Duke Varrow");

    await table.run(gm.combatant("Goblin 1").update({ name: "" }));
    expect(bob.text()).toContain("Duke Varrow's turn");
  });

  const PF2E_SETTING = `Hooks.once("init", () =>
    game.settings.register("pf2e", "metagame_tokenSetsNameVisibility", { scope: "world", default: false }));`;

  test.each([
    ["battle-zones", "concealNames"],
    ["pf2e", "metagame_tokenSetsNameVisibility"],
  ])(
    "with %s's setting, a concealed nameplate conceals the name, and hidden units leave no gap",
    async (...setting) => {
      const encounter = { ...ambush(), modules: [{ id: "pf2e", version: "8", script: PF2E_SETTING }] };
      for (const name of ["Goblin 1", "Goblin 2", "Goblin 3", "Pip"]) tokenIn(encounter, name).displayName = 20;
      tokenIn(encounter, "Goblin 2").hidden = true;
      const night = await gather({ encounter, windows: ["bob"] });
      const { table, gm, bob } = night;
      const names = () => ["Goblin 1", "Goblin 2", "Goblin 3", "Goblin 4", "Pip"].map((name) => gm.unit(name).name);
      await table.run(gm.game.settings.set(...setting, true));
      await night.start();
      expect(names()).toEqual(["Unknown 1", "Unknown", "Unknown 2", "Goblin 4", "Pip"]);
      expect(shownTo(night, bob)).not.toMatch(/Goblin [123]/);

      await table.run(gm.token("Goblin 2").update({ hidden: false }));
      await table.run(gm.token("Goblin 1").update({ displayName: 30 }));
      expect(names()).toEqual(["Goblin 1", "Unknown 3", "Unknown 2", "Goblin 4", "Pip"]);
      await table.run(gm.game.settings.set(...setting, false));
      expect(gm.unit("Goblin 3").name).toBe("Goblin 3");
    },
  );
});

describe("hiding is whole", () => {
  const WAYS = { token: (gm) => gm.token("Goblin 3"), row: (gm) => gm.combatant("Goblin 3") };
  const hiding = (seat) => [
    seat.unit("Goblin 3") === undefined,
    seat.token("Goblin 3").hidden,
    seat.combatant("Goblin 3").hidden,
  ];

  test.each(["token token", "token row", "row token", "row row"])("hidden and shown again by: %s", async (ways) => {
    const [hide, show] = ways.split(" ").map((way) => WAYS[way]);
    const { table, gm, bob } = await fight({ latency: [40, 200] });
    await table.run(hide(gm).update({ hidden: true }));
    expect(hiding(bob)).toEqual([true, true, true]);
    await table.run(show(gm).update({ hidden: false }));
    expect(hiding(bob)).toEqual([false, false, false]);
    await gm.play({ type: "undo" });
    expect(hiding(bob)).toEqual([true, true, true]);
  });

  test("from the start of the fight, and in a token's second row", async () => {
    const encounter = ambush();
    tokenIn(encounter, "Goblin 3").hidden = true;
    encounter.combats[0].combatants.push({
      _id: idOf("second"),
      sceneId: SCENE,
      tokenId: unit("Goblin 3"),
      initiative: 1,
    });
    const { bob } = await fight({ encounter });
    expect(
      bob.combat.turns
        .filter(({ visible }) => !visible)
        .map(({ name }) => name)
        .join(),
    ).toBe("Goblin 3,Goblin 3");
  });
});
