import { describe, expect, it } from "vitest";
import { idOf } from "../support/headless.mjs";
import {
  ambush,
  attack,
  end,
  enlist,
  fight,
  gather,
  GENERATIONS,
  isRefused,
  move,
  other,
  SCENE,
  unit,
} from "./night.mjs";

describe.each(GENERATIONS)("at a real table, on Foundry %i", (generation) => {
  it("begins seating when a game system starts combat without its hook", async () => {
    const { table, gm, alice } = await gather({ generation });
    await table.run(gm.combat.update({ round: 1, turn: 0 }));
    expect(alice.battle.round).toBe(0);
    expect(alice.awaited).toEqual(["Goblin 8"]);
  });

  it.each(["Gamemaster", "Helper"])(
    "applies each command and slip once when %s opens a second GM tab",
    async (name) => {
      const night = await gather({ generation });
      const second = await night.join(name);
      await night.start();
      const cards = night.cards.length;
      await night.bob.play(move("Pip", "far"));
      await night.table.run(second.combatant("Brenna").update({ defeated: true }));
      await second.play(end("Pip"));

      expect(["moved", "fell", "slipped", "turnEnded"].map((type) => night.events(type).length)).toEqual([1, 1, 1, 1]);
      const told = night.cards.slice(cards).flatMap(({ content }) => content.match(/moves to|is down|slip one/g));
      expect(told.sort()).toEqual(["is down", "moves to", "slip one"]);
      expect(night.lineUnder("Pip")).toBe("allies rear");
      expect(second.battle).toEqual(night.gm.battle);
    },
  );

  it.each([
    ["before", ({ gm }) => gm.client.close()],
    [
      "after",
      async ({ table, gm, bob, stall }) => {
        // The save lands, but Bob hears of nothing for longer than he waits.
        stall(bob.client, 20_000, ["down"]);
        await table.advance(500);
        gm.client.close();
      },
    ],
  ])("tells a player whose GM leaves %s saving, and counts the retry once", async (_when, interrupt) => {
    const night = await fight({ generation, encounter: ambush({ options: { lines: { actions: 3 } } }) });
    const answer = night.bob.post(other("Pip"));
    await interrupt(night);
    expect(await night.table.run(answer)).toBe("unconfirmed");

    await night.join("Gamemaster");
    expect(await night.bob.send(other("Pip"))).toBe("ok");
    expect(night.bob.unit("Pip").budget.actions).toBe(2);
    expect(night.events("didOther")).toHaveLength(1);
  });

  it("plays on while the GM is on another scene, with no canvas", async () => {
    const night = await fight({ generation });
    await night.table.run(night.gm.game.scenes.get(idOf("Empty Field")).activate());
    expect(night.gm.game.scenes.current.name).toBe("Empty Field");
    await night.bob.play(move("Pip", "front"));
    expect(night.lineUnder("Pip")).toBe("allies front");
  });

  it("gives each of eight unlinked tokens its own HP, position and turn", async () => {
    const night = await fight({ generation });
    const { table, gm } = night;
    await table.run(gm.token("Goblin 2").actor.update({ "system.attributes.hp.value": 0 }));
    await gm.play(end("Pip"), move("Goblin 1", "rear"));

    const goblins = gm.battle.units.filter(({ side }) => side === "enemies");
    expect(goblins.filter(({ status }) => status === "down").map(({ name }) => name)).toEqual(["Goblin 2"]);
    expect(goblins.filter(({ budget }) => budget.actions === 0).map(({ name }) => name)).toEqual(["Goblin 1"]);
    expect(gm.awaited).toEqual(["Goblin 1"]);
    expect(new Set(goblins.map(({ name }) => `${gm.token(name).x} ${gm.token(name).y}`)).size).toBe(8);
  });

  it("refreshes and repeats nothing when the GM goes back a turn and forward again", async () => {
    const night = await fight({ generation });
    const { table, gm } = night;
    await gm.play(other("Pip"), end("Pip"), other("Goblin 1"));
    const [before, cards] = [gm.battle, night.cards.length];

    await table.run(gm.combat.previousTurn());
    expect(gm.awaited).toEqual(["Pip"]);
    expect(await night.bob.send(other("Pip"))).toBe("noActionsLeft");
    await table.run(gm.combat.nextTurn());
    expect(gm.battle).toEqual(before);
    expect(night.cards).toHaveLength(cards);
  });

  it("keeps large tokens, and forty on one line, within their zone and apart", async () => {
    const encounter = ambush();
    const rats = Array.from({ length: 40 }, (_, index) => `Rat ${index}`);
    for (const name of rats) enlist(encounter, name);
    enlist(encounter, "Ogre", { width: 2, height: 2 });
    enlist(encounter, "Dragon", { width: 3, height: 3 });
    const lines = { ...Object.fromEntries(rats.map((name) => [name, "far"])), Ogre: "front", Dragon: "front" };
    const { gm } = await fight({ generation, encounter, lines });

    const boxes = gm.battle.units.map(({ name, side, at }) => {
      const { x, y, width } = gm.token(name)._source;
      const depth = ["front", "rear", "far"].indexOf(at);
      const left = side === "enemies" ? 1800 + depth * 364 : 1800 - (depth + 1) * 364;
      const size = width * 100;
      expect([x >= left, x + size <= left + 364, y >= 400, y + size <= 2000], name).not.toContain(false);
      return { name, x, y, size };
    });
    const covers = (box, { x, y, size }) =>
      Math.abs(box.x + box.size / 2 - x - size / 2) < box.size / 2 &&
      Math.abs(box.y + box.size / 2 - y - size / 2) < box.size / 2;
    expect(boxes.filter((box) => boxes.some((rival) => rival !== box && covers(rival, box)))).toEqual([]);
  });

  it("lets the GM override a refusal with one click, and logs it", async () => {
    const night = await fight({ generation, windows: ["gm"] });
    const { table, gm } = night;
    await table.run(gm.token("Goblin 3").move({ x: 1930, y: 1700 }));
    expect(gm.text(".bz-refusal")).toContain("It is not Goblin 3's turn");
    expect(night.lineUnder("Goblin 3")).toBe("enemies rear");

    await gm.click("Override");
    expect(night.lineUnder("Goblin 3")).toBe("enemies front");
    await gm.click("Log");
    expect(gm.text("#battle-zones-log")).toContain("Allowed by the GM, against: It is not Goblin 3's turn");
  });
});

describe("at a real table, in the windows", () => {
  it("keeps spent actions spent when a player picks another unit, or reloads", async () => {
    const { bob } = await fight({ windows: ["bob"] });
    await bob.click(/^Other/);
    await bob.click("Do it");
    for (const name of ["Tamsin", "Pip"]) await bob.change(bob.panel.querySelector('[data-change="pick"]'), unit(name));
    expect(isRefused(bob.button(/^Other/))).toBe(true);
    await bob.client.reload();
    expect(bob.text()).toContain("Pip has no actions left");
    expect(await bob.send(other("Pip"))).toBe("noActionsLeft");
  });

  it("gives a hidden enemy away in no list, count, gap, card or refusal", async () => {
    const seenByBob = async (withLurker) => {
      const encounter = ambush();
      if (withLurker) enlist(encounter, "Lurker", { hidden: true }, { initiative: 19, hidden: true });
      const night = await fight({ encounter, windows: ["bob"], lines: { Lurker: "front" } });
      const { gm, bob } = night;
      await bob.click(/^Ranged spell/);
      const targets = bob.text();
      await bob.click("Unit sheet");
      await bob.play(end("Pip"));
      if (withLurker) {
        expect(bob.text()).not.toContain("Lurker");
        await gm.play(move("Lurker", "rear"), end("Lurker"));
        expect(await bob.send({ ...attack("Pip", "spell", "Lurker"), reaction: true })).toBe("noSuchTarget");
      }
      await bob.click("Log");
      const spots = bob.scene.tokens.filter(({ hidden }) => !hidden).map(({ name, x, y }) => [name, x, y]);
      const cards = night.cards.filter(({ whisper }) => whisper.length === 0).map(({ content }) => content);
      return { targets, windows: bob.text(".battle-zones"), spots, cards, told: bob.client.notifications };
    };
    const without = await seenByBob(false);
    expect(without.targets).toContain("Goblin 8");
    expect(without.windows).toContain("Pip ends the turn");
    expect(await seenByBob(true)).toEqual(without);
  });

  it("gives back the cost and the slip of a move that is undone", async () => {
    const night = await fight({ windows: ["gm"], lines: { Pip: "front", Brenna: "far" } });
    const before = night.gm.battle;
    await night.bob.play(move("Pip", "rear"));
    expect(night.lineUnder("Brenna")).toBe("allies rear");

    await night.gm.click("Undo");
    expect(night.bob.battle).toEqual(before);
    expect(["Pip", "Oswin", "Brenna"].map((name) => night.lineUnder(name))).toEqual(
      ["front", "rear", "far"].map((line) => `allies ${line}`),
    );
  });

  it("gives a side to neutral, secret and actorless tokens, and names the rows that it leaves out", async () => {
    const encounter = ambush();
    encounter.actors.push({ _id: idOf("Trap"), name: "Trap", type: "hazard" });
    enlist(encounter, "Merchant", { disposition: 0 });
    enlist(encounter, "Spy", { disposition: -2 });
    enlist(encounter, "Statue", { actorId: null });
    enlist(encounter, "Pit", { actorId: idOf("Trap") });
    encounter.combats[0].combatants.push(
      { name: "Lair action", initiative: 2 },
      { name: "Second wind", initiative: 2, sceneId: SCENE, tokenId: unit("Pip") },
    );
    const { gm } = await fight({ encounter, windows: ["gm"] });
    for (const name of ["Merchant", "Spy", "Statue", "Pit"]) {
      expect(gm.unit(name)).toMatchObject({ side: "enemies", status: "active", at: "rear" });
      await gm.openSheet(name);
    }
    expect(gm.text()).toMatch(/not on the board[^.]*: Lair action\./);
    expect(gm.unit("Pip").alsoActsAt).toHaveLength(1);
  });

  it("admits a unit that arrives in round 3 with no initiative, and asks the GM to roll", async () => {
    const night = await fight({ windows: ["gm"] });
    const { table, gm } = night;
    for (let round = 1; round < 3; round++) await table.run(gm.combat.nextRound());
    const token = { _id: unit("Wolf"), name: "Wolf", x: 700, y: 500, actorId: idOf("Goblin") };
    await table.run(gm.scene.createEmbeddedDocuments("Token", [token], { keepId: true }));
    await table.run(gm.combat.createEmbeddedDocuments("Combatant", [{ tokenId: unit("Wolf"), sceneId: SCENE }]));
    expect(night.lineUnder("Wolf")).toBe("enemies far");
    expect(gm.text()).toContain("One unit has no initiative yet.");

    gm.client.queueDice(19);
    await gm.click("Roll the rest");
    await gm.play(end("Pip"));
    expect([gm.awaited, night.tracker]).toEqual([["Wolf"], "3 Wolf"]);
  });
});
