import { readFileSync } from "node:fs";
import { Linter } from "eslint";
import { describe, expect, test } from "vitest";
import { FORMAT } from "../../src/authority/migrations";
import { aboardShip, ambush, begin, groundEvent, onTheLines } from "./support/fights.mjs";
import { Game } from "./support/game.mjs";
import { SOURCE } from "./support/sandbox.mjs";

const readJson = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), "utf8"));

describe("the built script", () => {
  test("is ES2020 that names no global beyond the language's and Roll20's", () => {
    const host =
      "state on Campaign getObj findObjs createObj toFront playerIsGM randomInteger sendChat log setTimeout clearTimeout";
    const globals = Object.fromEntries(host.split(" ").map((name) => [name, "readonly"]));
    const config = {
      languageOptions: { ecmaVersion: 2020, sourceType: "script", globals },
      rules: { "no-undef": "error" },
    };
    expect(
      new Linter().verify(SOURCE, config, { allowInlineConfig: false }).filter(({ severity }) => severity === 2),
    ).toEqual([]);
  });

  test("is readable ASCII, with no entity for the Mod editor to decode", () => {
    expect(SOURCE).not.toMatch(/[^\n\t -~]|&#?\w+;/);
    expect(SOURCE).toContain("function judgeDrag(session, fight, token, origin) {");
    expect(SOURCE.split("\n").filter((line) => line.length > 600)).toEqual([]);
  });

  test("adds nothing to the context that all scripts share", () => {
    expect(onTheLines().globalNames).toHaveLength(13);
  });

  test("has a script.json of the same version, which names its conflicts", () => {
    const { version } = readJson("../../package.json");
    expect(readJson("../../dist/roll20/script.json")).toMatchObject({
      name: "BattleZones",
      script: "BattleZones.js",
      version,
      conflicts: expect.arrayContaining(["TurnMarker1", "CombatMaster"]),
    });
    expect(SOURCE.startsWith(`// Battle Zones ${version} `)).toBe(true);
  });
});

describe("state", () => {
  test("survives a restart in mid-seating, with its undo steps, and sends the buttons again", () => {
    const game = begin(ambush());
    game.gm.click("Rear line");
    game.bob.news();
    game.restart();
    expect(game.bob.news()).toContain("Choose a position");
    game.bob.click("Far line");
    game.restart();
    game.gm.follow("Undo", "Undo");
    expect(game.awaiting).toEqual(["Archer"]);
  });

  test("is one versioned key, and stays bounded however long the fight", () => {
    const game = onTheLines();
    const sizeAfter = (turns) => {
      for (let turn = 0; turn < turns; turn++) game.step();
      return JSON.stringify(game.state).length;
    };
    const [early, late] = [sizeAfter(60), sizeAfter(240)];
    expect(Object.keys(game.state)).toEqual(["BattleZones"]);
    expect([game.state.BattleZones.format, game.summary.round]).toEqual([FORMAT, 76]);
    expect(late).toBeLessThan(Math.min(early * 1.03, 50_000));
  });

  test("takes at most 300 units", () => {
    const game = onTheLines();
    const rats = Array.from({ length: 297 }, (_, index) => game.place({ name: `Rat ${index}` }));
    game.rows = [...game.rows, ...rats.map(({ id }) => ({ id, pr: 1 }))];
    expect(game.battle.units).toHaveLength(300);
    expect(game.gm.news()).toContain("Rat 296 is in the tracker but cannot join. A battle holds at most 300 units.");
  });

  test("forgets deleted pages and tokens, and leaves other scripts' keys alone", () => {
    const game = groundEvent(() => [["Boss", "Tank", "A1"]], undefined, { state: { Other: { kept: true } } });
    game.gm.say("!bz").follow("End the fight…", "End it");
    for (const thing of [game.page, game.token("Boss")]) thing.remove();
    game.restart();
    expect(game.state).toEqual({
      Other: { kept: true },
      BattleZones: {
        format: FORMAT,
        game: {
          fights: "1",
          greeted: "true",
          tokenActions: "true",
          lastRules: expect.any(String),
          ending: expect.any(String),
        },
        battle: {},
      },
    });
  });

  test.each([
    ["is newer", (store) => ({ ...store, format: 99 }), "newer Battle Zones (format 99)"],
    ["is no object", () => "junk", "damaged"],
    ["has a damaged battle", (store) => ({ ...store, battle: { ...store.battle, order: "[1" } }), 'damaged at "order"'],
    [
      "has a damaged setup",
      (store) => ({ ...store, game: Object.fromEntries(Object.keys(store.game).map((key) => [key, "{"])) }),
      'damaged at "setup"',
    ],
  ])("that %s is reported and left as it is, until the GM discards it", (how, spoil, reason) => {
    const game = onTheLines();
    const state = { BattleZones: spoil(game.state.BattleZones) };
    game.restart(state);
    game.alice.click("End turn");
    game.drag("Brenna", [35, 35]);
    game.gm.click("Start the fight").say("!bz");
    expect([game.alice.last.text, game.gm.last.text]).toEqual([
      expect.stringContaining(reason),
      expect.stringContaining(reason),
    ]);
    expect(game.state).toEqual(state);
    game.gm.follow("Start afresh…", "Discard it", /Battle-Grid/, "Start the fight");
    // Where the setup went too, the page is new, and the archer seats itself.
    expect(game.awaiting).toEqual([how === "has a damaged battle" ? "Archer" : "Cedric"]);
  });

  test("of a fight whose page has been deleted can be discarded", () => {
    const game = aboardShip();
    game.page.remove();
    game.campaign.set({ playerpageid: game.add("page", { name: "Inn" }).id });
    expect(game.gm.say("!bz").last.text).toContain("That page no longer exists.");
    expect(game.gm.follow("Start afresh…", "Discard it").last.text).toContain("Inn");
  });

  describe.each(Array.from({ length: FORMAT }, (_, index) => index + 1))("as format %i stored it", (format) => {
    function reopen(rules) {
      const { state, campaign, things } = readJson(`fixtures/format-${format}-${rules}.json`);
      const game = new Game();
      for (const { _type, _id, ...values } of things) game.add(_type, values, _id);
      game.campaign.set(campaign);
      game.restart(state);
      return game;
    }

    test("opens on the lines, and can be undone", () => {
      const game = reopen("lines");
      expect([game.awaiting, game.unit("Goblin").status, game.unit("Archer").at]).toEqual([
        ["Brenna"],
        "down",
        "front",
      ]);
      game.gm.say("!bz").click("Undo");
      const { format: saved, battle } = game.state.BattleZones;
      const { format: written, logged } = JSON.parse(battle.head);
      expect([saved, written]).toEqual([FORMAT, FORMAT]);
      if (format >= 3) return expect([game.unit("Archer").at, game.unit("Goblin").status]).toEqual(["rear", "active"]);
      // These steps hold no HP. The undo stands the goblin up and the archer back, and at 0 HP both happen again.
      const events = Array.from({ length: logged }, (_, number) => JSON.parse(battle[`log_${number}`]).events).flat();
      const types = events.map(({ type }) => type);
      expect(types.slice(types.indexOf("undone"))).toEqual(["undone", "hpKept", "fell", "slipped"]);
    });

    test("opens at a parting attack", () => {
      const game = reopen("gridless");
      const drawn = game.drawings.length;
      game.alice.click("Let it go");
      // A board whose look has changed is drawn anew, in place of the old one.
      expect([game.unit("Goblin").at, game.drawings.length < drawn + 20]).toEqual(["stern", true]);
    });

    test("opens an event, and gives its bars back", () => {
      const game = reopen("ground");
      expect(game.unit("Rook")).toMatchObject({ type: "walker", attack: 2 });
      game.gm.say("!bz").follow("End the fight…", "End it");
      expect(game.token("Rook").get("bar1_value")).toBe(40);
    });
  });
});
