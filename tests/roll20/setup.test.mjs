import { describe, expect, test } from "vitest";
import { aboardShip, ambush, begin, drawShip, groundEvent, onTheLines, square } from "./support/fights.mjs";
import { Game } from "./support/game.mjs";

const labelsOn = (game) => game.drawings.flatMap(({ values }) => values.text ?? []);

test("!bz opens a menu and !bz help explains, to the sender alone", () => {
  const { gm, alice, chat } = new Game();
  expect(gm.say("!bz").last.buttons.map(({ label }) => label)).toEqual([
    "Battle-Grid",
    "Gridless",
    "Intrepid Ground Grid",
    "Who is in (0)…",
    "The party is surprised",
    "The enemies are surprised",
    "Start the fight",
    "Page setup…",
    "Library",
    "Leave tokens out…",
    "Help",
  ]);
  expect(alice.say("!BZ ").last.text).toContain("No fight is running.");
  expect(gm.say("!bz help").last.text).toContain("Setting up.");
  expect(alice.say("!bz help").last.text).toMatch(/^(?!.*Setting up).*Your turn/);
  expect(chat.map(({ to }) => to)).toEqual([[gm.id], [gm.id], [alice.id], [gm.id], [alice.id]]);
});

test("until a page is enabled, nothing is drawn, and nothing but the greeting is said or stored", () => {
  const game = ambush({ isNew: true });
  game.drag("Brenna", [500, 500]);
  game.step();
  game.wait();
  const { game: records, battle } = game.state.BattleZones;
  expect([game.drawings, game.chat.length, records, battle]).toEqual([[], 1, { greeted: "true" }, {}]);
});

describe.each([
  ["classic", "path"],
  ["jumpgate", "pathv2"],
])("drawing on %s", (release, kind) => {
  const tree = (game) => game.place({ name: "Old oak", layer: "map", at: [700, 700] });

  test.each([
    ["lines", ({ gm }) => gm.follow("Battle-Grid", "Page setup…"), ["ALLIES", "Front", "Far"]],
    ["rings", ({ gm }) => gm.follow("Gridless", "Page setup…"), ["Close", "Near", "Very Far", "Away"]],
    [
      "cards",
      (game) =>
        game.gm
          .follow("Gridless", "Page setup…", "Landmarks")
          .select(tree(game))
          .follow("Make landmarks of selected", "Page setup…"),
      ["Old oak", "Close", "Near"],
    ],
    [
      "zones",
      (game) =>
        game.gm
          .follow("Gridless", "Page setup…", "Zones")
          .select(...drawShip(game))
          .follow("Make zones of selected", "Page setup…"),
      ["Bow", "Waist", "Stern"],
    ],
    ["squares", ({ gm }) => gm.follow("Intrepid Ground Grid", "Page setup…"), ["A", "AD", "20"]],
  ])("%s go on the map layer, and only they are removed", (_board, enable, labels) => {
    const game = new Game({ release });
    const mural = game.add("text", { _pageid: game.page.id, layer: "map", text: "The GM's own" });
    game.gm.say("!bz");
    enable(game);
    expect(labelsOn(game)).toEqual(expect.arrayContaining(labels));
    expect(new Set(game.drawings.map((thing) => thing.get("_type")))).toEqual(new Set([kind, "text"]));
    const { length } = game.drawings;
    game.restart();
    game.gm.click("Remove the drawing");
    expect(game.drawings).toEqual([mural]);
    game.gm.click("Draw it");
    expect(game.drawings).toHaveLength(length);
    game.gm.click("✓ Use Battle Zones on Forest road");
    expect(game.drawings).toEqual([mural]);
  });

  test("the board fits a selected object, and follows a resized page", () => {
    const game = new Game({ release });
    const centres = () => game.drawings.map(({ values }) => values.x ?? values.left);
    const map = game.place({ name: "Map", layer: "map", at: [1400, 700], width: 1000, height: 800 });
    game.gm.say("!bz").follow("Battle-Grid", "Page setup…").select(map).click("Fit to selected");
    expect(centres().every((x) => x > 900 && x < 1900)).toBe(true);
    game.gm.click("Whole page");
    game.change(game.page, { width: 10, snapping_increment: 0 });
    expect(Math.max(...centres())).toBeLessThan(700);
  });
});

test("a command redraws no more than it changes", () => {
  const game = onTheLines();
  const { created } = game;
  game.alice.click("End turn");
  expect(game.created).toBe(created);
});

test("options are set by buttons, checked, and copied into the battle", () => {
  const game = ambush();
  const { gm } = game;
  gm.say("!bz").follow("Gridless", "Page setup…", "Options…", "Further attacks are free");
  expect(gm.click(/^Actions a turn/, { "Actions a turn": "two" }).last.text).toContain('"two" is not a number.');
  gm.click(/^Actions a turn/, { "Actions a turn": 3 }).click(/^Penalty/, { "Penalty at extreme range": "-2" });
  gm.click(/^Longest shot/, { "Longest shot in zones": 2 }).click(/^Longest shot/, { "Longest shot in zones": "" });
  gm.click("Start the fight").click(/^Actions a turn/, { "Actions a turn": 5 });
  expect(game.battle.options).toMatchObject({ actions: 3, repeatAttacks: true, extremePenalty: "-2", maxZones: null });
  game.alice.say("!bz").click("Rules");
  expect(game.alice.last.text).toContain("Rules in force Gridless");
});

test("a board that cannot be played on says why", () => {
  const hexes = begin(ambush({ page: { grid_type: "hex" } }), "Intrepid Ground Grid");
  expect(hexes.gm.last.text).toContain("needs a square grid");
  const empty = ambush();
  empty.gm.say("!bz").follow("Gridless", "Page setup…", "Zones", "Make zones of selected");
  expect(empty.gm.last.text).toContain("Select one or more shapes");
  expect(empty.gm.click("Start the fight").last.text).toContain("The layout has no zones.");
});

describe("zones", () => {
  const layoutIn = ({ state }) =>
    JSON.parse(Object.entries(state.BattleZones.game).find(([key]) => key.startsWith("setup_"))[1]).layouts.gridless;

  test.each([
    [
      "a turned graphic",
      "graphic",
      { left: 500, top: 400, width: 200, height: 100, rotation: 90 },
      [450, 300, 550, 500],
    ],
    [
      "a scaled polygon",
      "path",
      { left: 500, top: 400, width: 100, height: 100, scaleX: 2, _path: '[["M",0,0],["L",100,0],["L",50,100]]' },
      [400, 350, 600, 450],
    ],
    [
      "a classic ellipse",
      "path",
      { left: 500, top: 400, width: 200, height: 100, _path: '[["M",0,50],["C",0,22,45,0,100,0]]' },
      [400, 350, 600, 450],
    ],
    [
      "a Jumpgate ellipse",
      "pathv2",
      { x: 500, y: 400, shape: "eli", points: "[[0,0],[200,100]]" },
      [400, 350, 600, 450],
    ],
    [
      "a Jumpgate polygon",
      "pathv2",
      { x: 500, y: 400, shape: "pol", points: "[[-50,-50],[50,-50],[0,50]]" },
      [450, 350, 550, 450],
    ],
  ])("one is made from %s", (_shape, type, properties, bounds) => {
    const game = new Game();
    const line = game.add("pathv2", { _pageid: game.page.id, shape: "pol", points: "[[0,0],[90,0]]" });
    game.gm
      .say("!bz")
      .follow("Gridless", "Page setup…", "Zones")
      .select(game.add(type, { _pageid: game.page.id, ...properties }), line);
    game.gm.follow("Make zones of selected", "Make zones of selected");
    const { zones } = layoutIn(game);
    const extent = (pick) => ["x", "y"].map((axis) => pick(...zones[0].points.map((point) => point[axis])));
    expect([zones.map(({ name }) => name), [...extent(Math.min), ...extent(Math.max)]]).toEqual([["Zone 1"], bounds]);
  });

  test("are linked, given traits and renamed by buttons, in mid-fight too", () => {
    const game = aboardShip();
    const { gm } = game;
    gm.say("!bz").follow("Edit the layout", "Bow", "Link to Stern");
    gm.click(gm.button("One way", "stern")).click("Reverse").click(gm.button("Door", "waist"));
    gm.follow("Rename or delete…", ["Name of Bow…", { "Name of Bow": "Prow" }]);
    expect(game.battle.board.links).toMatchObject([
      { between: ["bow", "waist"], door: true },
      { between: ["waist", "stern"] },
      { between: ["stern", "bow"], oneWay: true },
    ]);
    gm.click("Open: Prow – Waist").click(gm.button("Unlink", "stern"));
    expect(game.battle.board.links).toMatchObject([{ open: true }, {}]);
    expect(labelsOn(game)).toContain("Prow");
  });

  test("deleting an occupied one loses no unit, and the method is locked", () => {
    const game = aboardShip();

    game.gm.say("!bz").follow("Edit the layout", "Rename or delete…", "Delete Stern", "Circles");
    expect([game.unit("Archer").at, game.gm.last.text]).toEqual(["waist", expect.stringContaining("cannot change")]);
  });
});

describe("a Ground Grid event", () => {
  test("keeps declarations, types, objectives and blocked squares for the next one", () => {
    const game = groundEvent(({ alice }) => [
      ["Rook", "Walker", "A1", alice, { Piloting: 3 }],
      ["Boss", "Tank", "D1"],
    ]);
    const { gm, alice } = game;
    gm.click("Undo").click("The event…");
    gm.follow("New custom type", { Name: "Colossus", Class: "Vehicle", HP: 12 }, /Wades/, "Save");
    gm.follow("The event…", "Walker", { Movement: 3 }, "Save", "The event…");
    gm.click("New objective…", { Objective: "Hold", Goal: 2 });
    gm.click("Block squares…", { "Squares (such as C4 D5-E8)": "B1 - B2" });
    expect(JSON.stringify(alice.say("!bz").click("Declare Rook").last)).not.toContain("Colossus");
    gm.select("Boss").follow("Declare selected…", { Type: "Colossus" }, "Set the ticked units");
    gm.follow("Approve all", "Allies +1").say("!bz").follow("End the fight…", "End it", "Start the fight");
    expect(game.unit("Rook")).toMatchObject({ type: "walker", move: 5, approved: false });
    expect([game.unit("Boss").hp, game.battle.board.blocked, game.summary.objectives]).toEqual([
      12,
      [
        [1, 0],
        [1, 1],
      ],
      [{ name: "Hold", goal: 2, progress: {} }],
    ]);
  });

  test("locks declarations at round one, and lets a player consent", () => {
    const game = groundEvent(({ alice }) => [["Rook", "Infantry", "A1", alice]]);
    game.alice.follow("Sheet", "Declaration", { Type: "Tank" }, "Send to the GM");
    expect(game.alice.last.text).toContain("Declarations locked");
    game.alice.follow("Sheet", "I consent to fight other players");
    expect(game.unit("Rook")).toMatchObject({ type: "infantry", consent: true });
  });

  test("asks before a blast that would hit friends", () => {
    const game = groundEvent(({ alice }) => [
      ["Battery", "Artillery", "A1"],
      ["Rook", "Infantry", "C1", alice],
      ["Picket", "Infantry", "C1"],
    ]);
    game.gm.follow("Shell a square…", "C1");
    expect(game.gm.last.text).toContain("would also hit friends: Picket");
    game.dice.push(15);
    game.gm.click("Fire anyway");
    expect([game.unit("Rook").hp, game.unit("Picket").hp]).toEqual([3, 3]);
  });

  test("has a ride, a repair and a retreat by buttons", () => {
    const units = ({ alice }) => [
      ["Rook", "Solo", "A1", alice],
      ["Hauler", "Armored APC", "A1", alice],
      ["Picket", "Infantry", "D1"],
    ];
    const game = groundEvent(units, ({ gm }) => gm.follow("Options…", "Retreat"));
    const { gm, alice } = game;
    alice.click(alice.button("Hauler", "embark")).click("End turn");
    game.drag("Hauler", square("C1"));
    expect(game.unit("Rook").at).toEqual([2, 0]);
    alice.click("End turn");
    game.dice.push(20, 10, 20);
    gm.click(/^Hauler/).click("End turn");
    alice.follow("Disembark", ["Special action…", { "What do you attempt": "Patch it" }]);
    gm.follow("Set the terms for Rook", "Heal or repair", { "Targets, nearest first": game.token("Hauler") }, "Roll");
    expect(game.unit("Hauler").hp).toBe(3);
    alice.follow("End turn", "End turn");
    gm.click(/^Rook/);
    alice.click(alice.button(/^$/, "A3"));
    expect([game.unit("Rook").at, game.awaiting]).toEqual([[0, 2], ["Picket"]]);
  });
});

describe("a crowd", () => {
  test("of forty targets makes a short card and a list in pages", () => {
    const game = ambush();
    const { gm, alice, bob } = game;
    for (let count = 1; count <= 38; count++) game.place({ name: `Rat ${count}`, initiative: 1 });
    begin(game).gm.click(gm.button("Front", "presetSeat"));
    bob.click("Rear line");
    alice.click("Front line");
    expect(alice.last.buttons.length).toBeLessThan(22);
    alice.click(alice.button("36 more…", "melee")).follow("Next ›", "Next ›", "Next ›", "Rat 38");
    expect(bob.news()).toContain("melee attack on Rat 38");
    expect(new Set(game.all("graphic").map(({ values }) => `${values.left} ${values.top}`)).size).toBe(42);
  });
});
