import { describe, expect, test } from "vitest";
import { aboardShip, ambush, begin, groundEvent, LINE, square } from "./support/fights.mjs";

describe.each(["classic", "jumpgate"])("a whole fight by its own buttons, on %s", (release) => {
  test("Battle-Grid", () => {
    const game = begin(ambush({ release }));
    const { gm, alice, bob } = game;
    expect(alice.news()).toContain("Order of choosing: Archer, Cedric, Goblin, Brenna");
    gm.click(gm.button("Rear", "presetSeat"));
    expect(game.awaiting).toEqual(["Cedric"]);
    game.drag("Cedric", LINE.allies.rear);
    alice.click("Front line");
    expect(alice.news()).toContain("the Enemies slip one line forward");
    expect(game.tracker).toEqual(["Brenna", "Goblin", "Cedric", "Archer"]);

    alice.click(alice.button("Goblin", "melee"));
    expect(bob.news()).toContain("Brenna uses a melee attack on Goblin.");
    game.change(game.token("Goblin"), { bar1_value: "0" });
    game.wait();
    expect(game.unit("Goblin").status).toBe("down");
    game.restart();
    alice.click("End turn");
    bob.follow("Ranged spell…", "Archer", "End turn");
    expect(alice.news()).toContain("Cedric uses a ranged spell on Archer.");
    gm.click(gm.button("Cedric", "ranged")).click("End turn");
    expect(game.summary).toMatchObject({ round: 2 });

    game.change(game.token("Archer"), { statusmarkers: "dead" });
    game.wait();
    expect(gm.last.text).toContain("The Enemies have nobody left standing.");
    gm.follow("End the fight…", "End it and put tokens back");
    expect(game.spot("Brenna")).toEqual([35, 35]);
    expect(game.state.BattleZones.battle).toEqual({});
  });

  test("Gridless", () => {
    const game = aboardShip({ release });
    const { gm, alice, bob } = game;
    expect(alice.last.text).toMatch(/HP 21 of 24.*Near: Goblin.*Far: Archer/);
    alice.click(alice.button("Goblin", "closeTo"));
    alice.click(alice.button(/^Goblin/, "melee")).click("End turn");
    expect(game.unit("Brenna")).toMatchObject({ at: "waist", engaged: true });

    game.drag("Goblin", [1550, 300]);
    expect(game.awaiting).toEqual(["Brenna"]);
    game.restart();
    alice.click("Attack");
    expect(bob.news()).toContain("Brenna makes a parting attack on Goblin.");
    gm.click("Finish the move");
    expect(game.unit("Goblin").at).toBe("stern");
    expect(game.spot("Goblin")[0]).toBeGreaterThan(1250);

    gm.click("End turn").say("!bz");
    gm.select("Brenna", "Cedric").click("Start a chase");
    gm.select("Goblin", "Archer").click("Start a chase").select();
    gm.follow("Quarry wins", "Tie", "Quarry wins");
    expect(bob.news()).toContain("Chase: the lead is -2");
    gm.click("Quarry wins");
    expect(game.summary.chase).toBeNull();
    expect([game.unit("Goblin").at, game.unit("Archer").at]).toEqual(["away", "away"]);
    gm.follow("End the fight…", "End it");
    expect(alice.last.text).toMatch(/^The fight is over.*Casualties/s);
  });

  test("Intrepid Ground Grid", () => {
    const game = groundEvent(
      ({ alice, bob }) => [
        ["Rook", "Infantry", "C3", alice, { Combat: 3 }],
        ["Strider", "Heavy Walker", "D3"],
        ["Wasp", "Groundspeeder", "F5", bob, { Piloting: 1, Engineering: 4 }],
        ["Battery", "Artillery", "K9"],
      ],
      undefined,
      { release },
    );
    const { gm, alice, bob } = game;
    expect(alice.last.text).toMatch(/Infantry.*HP.*Range 0–1.*Attack \+2 \(\+2, Combat 3\).*Masteries: Combat 3/);
    alice.click(alice.button("S", "D3"));
    game.dice.push(6);
    alice.click(/^Strider/).click("End turn");
    expect(bob.news()).toMatch(/Rook hits Strider.*d20 \(6\) \+ 2 = 8.*DC 8/);
    expect(game.token("Strider").values).toMatchObject({ bar1_value: 3, bar1_max: 4 });

    game.dice.push(2, 20);
    gm.click(/^Wasp/);
    game.drag("Strider", square("E3"));
    expect(game.awaiting).toEqual(["Rook"]);
    alice.click("Counterattack");
    expect(game.unit("Strider")).toMatchObject({ at: [4, 2], hp: 2 });
    gm.click("End turn");

    bob.click("Special action…", { "What do you attempt": "Jam | scramble its guns" });
    expect(gm.news()).toContain("Jam | scramble its guns");
    game.dice.push(8);
    const terms = { DC: 12, Mastery: "Engineering 4", Effect: "Raise or lower a figure", Figure: "Attack", By: -2 };
    gm.follow("Set the terms for Wasp", { ...terms, "Targets, nearest first": game.token("Strider") }, "Roll");
    expect(game.unit("Strider").attack).toBe(-2);
    bob.click("End turn");

    game.restart();
    game.dice.push(15);
    gm.follow("Shell a square…", "F5");
    expect(game.unit("Wasp")).toMatchObject({ type: "solo", hp: 1 });
    expect(alice.news()).toContain("Wasp ejects in F5");
    gm.say("!bz").follow("End the fight…", "End it");
    expect(game.token("Strider").values).toMatchObject({ bar1_value: "", bar1_max: "" });
  });
});
