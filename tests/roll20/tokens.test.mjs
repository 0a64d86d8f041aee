import { describe, expect, test } from "vitest";
import { ambush, begin, groundEvent, LINE, onTheLines, seatOnLines, square } from "./support/fights.mjs";

describe("a drag", () => {
  test("is a move, and the token is tidied into its line", () => {
    const game = onTheLines();
    game.place({ name: "Dara", player: game.alice, initiative: 1 });
    game.drag("Brenna", LINE.allies.rear);
    expect(game.alice.news()).toContain("Brenna moves to the rear line.");
    expect(game.unit("Brenna").budget.actions).toBe(0);
  });

  test.each([
    ["two lines", "Brenna", LINE.allies.far, "A Move goes one line."],
    ["onto the enemy's lines", "Brenna", LINE.enemies.front, "A unit cannot stand on the other side's lines."],
    ["off the board", "Brenna", [10, 10], "That is off the lines."],
    ["out of turn", "Cedric", LINE.allies.front, "It is not Cedric's turn."],
  ])("%s snaps back with the reason", (_name, unit, to, reason) => {
    const game = onTheLines();
    const [spot, { summary }] = [game.spot(unit), game];
    game.drag(unit, to);
    expect([game.spot(unit), game.summary]).toEqual([spot, summary]);
    expect((unit === "Brenna" ? game.alice : game.bob).last.text).toContain(reason);
    expect(game.gm.last.text).toContain(reason);
  });

  test("out of order during seating snaps back to where the token stood", () => {
    const game = begin(ambush());
    game.drag("Brenna", LINE.allies.front);
    expect(game.spot("Brenna")).toEqual([35, 35]);
  });

  test("of a token outside the fight is left alone", () => {
    const game = onTheLines();
    game.place({ name: "Tree" });
    game.drag("Tree", [500, 500]);
    expect(game.spot("Tree")).toEqual([500, 500]);
  });

  test("is judged along its waypoints", () => {
    const game = groundEvent(({ alice }) => [
      ["Wasp", "Groundspeeder", "A2", alice],
      ["Picket", "Infantry", "B2"],
    ]);
    game.drag("Wasp", square("C2"));
    expect(game.alice.last.text).toContain("Hostile infantry in B2 stops anything that enters.");
    game.drag("Wasp", square("B1"), square("C2"));
    expect([game.unit("Wasp").at, game.spot("Wasp")]).toEqual([[2, 1], square("C2")]);
  });
});

describe("the GM", () => {
  test("overrides a refusal, and undoes it with its cost", () => {
    const game = onTheLines();
    const spot = game.spot("Cedric");
    game.drag("Cedric", LINE.allies.far);
    game.gm.click("Override");
    expect(game.unit("Cedric")).toMatchObject({ at: "far", budget: { actions: 0 } });
    expect(game.alice.news()).toContain("Allowed by the GM, against: It is not Cedric's turn.");
    game.gm.click("Undo");
    expect([game.unit("Cedric").budget.actions, game.spot("Cedric")]).toEqual([1, spot]);
    game.gm.say("!bz").click("Redo");
    expect(game.unit("Cedric").at).toBe("far");
  });

  test.each([
    ["after a refused drag", (game) => (game.drag("Cedric", LINE.allies.far), game.gm.click("Place it there"))],
    [
      "from the sheet",
      ({ gm }) => gm.say("!bz").select("Cedric").follow("Selected token's sheet", "GM corrections…", "Far"),
    ],
    [
      "by dragging",
      (game) => {
        game.gm.say("!bz").follow("Units", "Cedric", "GM corrections…", "Place by dragging");
        game.drag("Cedric", LINE.allies.far);
        game.drag("Cedric", LINE.allies.front);
      },
    ],
  ])("places a unit for free %s", (_how, place) => {
    const game = onTheLines();
    place(game);
    expect(game.unit("Cedric")).toMatchObject({ at: "far", budget: { actions: 1 } });
  });

  test("acts for a player who is there, and is whispered the card of one who is not", () => {
    const game = onTheLines();
    const { gm, bob } = game;
    gm.say("!bz").click(gm.button("Goblin", "melee"));
    expect(gm.last.text).toBe("Brenna End turn Actions");
    expect(gm.click("Actions").last.text).toContain("Brenna has no actions left");
    gm.follow("End turn", "End turn");
    bob.connect(false);
    expect(gm.last.text).toMatch(/^Cedric Round 1/);
  });

  test("need not help a player who reloads, and is sent the card again", () => {
    const game = onTheLines();
    game.alice.connect(false).connect(true).news();
    game.wait(10_000);
    expect(game.alice.news()).toMatch(/^Brenna Round 1/);
  });

  test("answers a counterattack for anyone", () => {
    const game = groundEvent(({ alice }) => [
      ["Strider", "Heavy Walker", "B2"],
      ["Rook", "Infantry", "B2", alice],
      ["Far", "Tank", "D2", alice],
    ]);
    game.dice.push(1);
    game.gm.click(/^Far/);
    game.drag("Strider", square("B3"));
    game.gm.click("Let it pass");
    expect(game.unit("Strider").at).toEqual([1, 2]);
  });
});

describe("on the lines", () => {
  /** The archer's status after each change to its token. */
  const archerAfter = (game, changes) =>
    changes.map((change) => {
      game.change(game.token("Archer"), change);
      game.wait();
      return game.unit("Archer").status;
    });

  test.each([
    [{ bar1_value: "0" }, "down"],
    [{ bar1_value: -3 }, "down"],
    [{ statusmarkers: "red,dead" }, "down"],
    [{ statusmarkers: "dead@2" }, "down"],
    [{ bar1_value: "" }, "active"],
    [{ bar1_value: "lots" }, "active"],
    [{ bar2_value: 0 }, "active"],
    [{ statusmarkers: "death-zone,undead::12" }, "active"],
  ])("a token with %j is %s", (changes, status) => {
    expect(archerAfter(onTheLines(), [changes])).toEqual([status]);
  });

  test("the GM picks the bar, and healing raises the fallen", () => {
    const game = ambush();
    game.gm.say("!bz").follow("Battle-Grid", "Page setup…", "Options…", "Bar 3", "Start the fight");
    seatOnLines(game);
    const statuses = archerAfter(game, [{ bar1_value: 0 }, { bar3_value: 0 }, { bar3_value: 2 }]);
    expect(statuses).toEqual(["active", "down", "active"]);
  });

  test("taking the dead marker off raises a unit, though its bar is still empty", () => {
    const changes = [{ bar1_value: 0, statusmarkers: "dead" }, { statusmarkers: "" }];
    expect(archerAfter(onTheLines(), changes)).toEqual(["down", "active"]);
  });

  test("an area's victims fall as one, so their side slips once", () => {
    const game = onTheLines();
    game.place({ name: "Wolf", initiative: 1 });
    game.alice.news();
    for (const name of ["Goblin", "Archer"]) {
      game.change(game.token(name), { bar1_value: 0 });
      game.wait(300);
    }
    game.wait();
    expect(game.alice.news()).toContain(
      "Goblin and Archer are down. Nobody holds the front: the Enemies slip two lines forward.",
    );
  });

  test("damage by another script is noticed before the next command is judged", () => {
    const game = onTheLines();
    game.token("Brenna").set({ bar1_value: 0 });
    game.alice.click(game.alice.button("Goblin", "melee"));
    expect(game.alice.news()).toContain("Brenna is down, and can only end the turn.");
  });

  test("an undo takes the dead marker off, and keeps the others", () => {
    const game = onTheLines();
    game.change(game.token("Goblin"), { statusmarkers: "red,dead" });
    game.wait();
    game.gm.click("Undo");
    game.wait();
    expect([game.unit("Goblin").status, game.unit("Archer").at, game.token("Goblin").get("statusmarkers")]).toEqual([
      "active",
      "rear",
      "red",
    ]);
  });
});

describe("on the Ground Grid", () => {
  const duel = (prepare) =>
    groundEvent(
      ({ alice }) => [
        ["Rook", "Tank", "A1", alice],
        ["Wasp", "Groundspeeder", "B1"],
      ],
      prepare,
    );

  test("HP is shown on a bar, and the destroyed are marked until an undo", () => {
    const game = duel();
    expect(game.token("Wasp").values).toMatchObject({ bar1_value: 1, bar1_max: 1, showplayers_bar1: true });
    game.dice.push(8);
    game.alice.click(/^Wasp/);
    expect(game.token("Wasp").values).toMatchObject({ bar1_value: 0, statusmarkers: "dead" });
    game.gm.click("Undo");
    expect(game.token("Wasp").values).toMatchObject({ bar1_value: 1, statusmarkers: "" });
    game.gm.say("!bz").follow("Redo", "End the fight…", "End it");
    expect(game.token("Wasp").get("statusmarkers")).toBe("");
  });

  test("a linked bar is borrowed without touching the character's sheet", () => {
    let attribute;
    const game = duel((game) => {
      attribute = game.add("attribute", { name: "hp" });
      game.token("Rook").set({ bar1_link: attribute.id, bar1_value: 40, bar1_max: 52 });
    });
    expect([game.token("Rook").get("bar1_value"), attribute.get("current")]).toEqual([3, 40]);
    game.gm.say("!bz").follow("End the fight…", "End it");
    expect(game.token("Rook").values).toMatchObject({
      bar1_link: attribute.id,
      bar1_value: 40,
      bar1_max: 52,
      showplayers_bar1: false,
    });
  });

  test("a player's bar cannot be edited without the GM, while an NPC's corrects it", () => {
    const game = duel();
    game.change(game.token("Rook"), { bar1_value: "9" });
    game.change(game.token("Wasp"), { bar1_value: "2" });
    game.wait();
    expect([game.unit("Rook").hp, game.token("Rook").get("bar1_value"), game.unit("Wasp").hp]).toEqual([3, 3, 2]);
    game.gm.click("Set HP to 9");
    expect(game.token("Rook").get("bar1_value")).toBe(9);
  });

  test("a heading is shown by the token's rotation", () => {
    const game = groundEvent(
      () => [["Hauler", "Armored APC", "A5"]],
      ({ gm }) => gm.follow("Options…", "Facing"),
    );
    expect(game.token("Hauler").get("rotation")).toBe(90);
    game.gm.follow("Turn…", "north");
    expect(game.token("Hauler").get("rotation")).toBe(0);
  });
});

describe("a token on the GM layer", () => {
  const seenBy = (person) => JSON.stringify(person.inbox.map(({ html }) => html));

  test.each(["Battle-Grid", "Gridless", "Intrepid Ground Grid"])(
    "is in nothing that a player is shown under %s",
    (rules) => {
      const game = ambush();
      const { gm, alice } = game;
      const lurker = game.place({ name: "Lurker", initiative: 16, layer: "gmlayer", at: square("B2") });
      begin(game, rules);
      if (rules === "Intrepid Ground Grid") gm.follow("Deploy all where they stand", "Approve all");
      while (game.summary.round === 0) {
        const [id] = game.summary.awaiting;
        if (!gm.last.buttons.some(({ command }) => command.includes("type=seat"))) gm.click("Act for them");
        gm.click(gm.button(/./, `type=seat,unit=${id}`));
      }
      alice.say("!bz");
      for (const button of alice.last.buttons.filter(({ command }) => /^!bz (list|sheet|units|log)/.test(command)))
        alice.click(button);
      alice.click("End turn");
      expect(game.awaiting).toEqual(["Lurker"]);
      gm.click("End turn");
      alice.click("Log");
      expect(seenBy(alice) + JSON.stringify(game.drawings.map(({ values }) => values))).not.toMatch(
        new RegExp(`Lurker|${lurker.id}`),
      );
      expect([seenBy(gm).includes("Lurker"), lurker.get("layer")]).toEqual([true, "gmlayer"]);
    },
  );

  test("is refused as a target just as a token outside the fight is", () => {
    const game = onTheLines();
    const { alice } = game;
    const tokens = [game.place({ name: "Lurker", initiative: 1, layer: "gmlayer" }), game.place({ name: "Tree" })];
    alice.click("Ranged spell…");
    const [hidden, stranger] = tokens.map((Target) => alice.click("Pick on the map", { Target }).last.html);
    expect(hidden).toBe(stranger);
    alice.click("Pick on the map", { Target: game.token("Archer") });
    expect(alice.news()).toContain("Brenna uses a ranged spell on Archer.");
  });

  test("is revealed by changing its layer, and goes back on an undo", () => {
    const game = onTheLines();
    const lurker = game.place({ name: "Lurker", initiative: 1, layer: "gmlayer" });
    game.change(lurker, { layer: "objects" });
    expect(game.alice.news()).toContain("Lurker is revealed.");
    game.gm.click("Undo");
    expect([game.unit("Lurker").hidden, lurker.get("layer")]).toEqual([true, "gmlayer"]);
  });
});
