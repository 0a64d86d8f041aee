import { describe, expect, test } from "vitest";
import { readSheet } from "../../src/roll20/sheets/dnd-2014";
import { begin, drawShip } from "./support/fights.mjs";
import { Game } from "./support/game.mjs";
import { SCIMITAR, SHORTBOW } from "./support/sheet-fight.mjs";
import { attributeOf, hero, npc, npcAttack, rollOnSheet, stranger } from "./support/sheets.mjs";

const SWORD = { atkname: "Longsword (One-Handed)" };
const BOW = { atkname: "Longbow", atkrange: "150/600" };
const FLAME = {
  ...{ atkname: "Sacred Flame", atkrange: "60 feet", atkflag: "0", saveflag: "{{save=1}}", spelllevel: "cantrip" },
  spell: { spellcastingtime: "1 action" },
};
const SNEAK = { atkname: "Sneak Attack", atkflag: "0" };

/** Brenna's turn. She and Goblin hold the fronts, and Archer stands behind. */
function duel({ brenna = {}, goblin = {}, heroOf = hero, lines = ["Front line", "Front line", "Rear line"] } = {}) {
  const game = new Game();
  const attacks = [SWORD, BOW, FLAME, SNEAK];
  game.place({ ...heroOf(game, "Brenna", game.alice, { attacks, ...brenna }), initiative: 20 });
  game.place({ ...npc(game, "Goblin", { actions: [SCIMITAR, SHORTBOW], ...goblin }), initiative: 15 });
  game.place({ ...npc(game, "Archer", { actions: [SHORTBOW] }), initiative: 10 });
  begin(game).gm.follow(lines[2], lines[1]);
  game.alice.click(lines[0]);
  return game;
}

const hpOf = (game, name) => Number(game.token(name).get("bar1_value"));
const attacksLogged = (game) =>
  JSON.stringify(game.state.BattleZones.battle).split(String.raw`"type\":\"attacked`).length - 1;

function throwDice(game, ...faces) {
  game.rollDie = () => faces.shift() ?? 1;
}

function order(game, name) {
  game.gm.select(name).say("!bz").follow("Orders…", "Selected tokens", "Carry it out").select();
}

describe("reach on the 2014 sheet", () => {
  function usesOf(section, fields, more = {}) {
    const named = Object.entries(fields).map(([field, value]) => [`repeating_${section}_-Ab1_${field}`, value]);
    const all = [...named, ...Object.entries({ npc: section === "attack" ? "0" : "1", ...more })];
    const [{ uses }] = readSheet(new Map(all.map(([name, value]) => [name.toLowerCase(), { name, value }]))).attacks;
    return uses
      ?.map((use) =>
        [use.kind, use.range, use.area && "area", use.timing === "bonus" && "bonus"].filter(Boolean).join(" "),
      )
      .join();
  }

  test.each([
    ["Glaive", "10 ft", "melee"],
    ["Club", "", "melee"],
    ["Handaxe", "20/60", "melee,thrown"],
    ["Dart", "20/60", "thrown"],
    ["Hand Crossbow", "30/120", "ranged"],
    ["Arc long", "45 m / 180 m", "ranged"],
  ])("a hero's %s of range '%s' is %s", (atkname, atkrange, expected) =>
    expect(usesOf("attack", { atkname, atkrange })).toBe(expected),
  );

  test.each([
    ["Touch", {}, "touch"],
    ["Self (15-foot cone)", {}, "touch area"],
    ["150 feet", { target: "Each creature in a 20-foot-radius sphere" }, "spell far area"],
    ["60 feet", { castingtime: "1 bonus action" }, "spell far bonus"],
    ["1 mile", {}, "spell veryFar"],
    ["Special", {}, ""],
  ])("a spell of range '%s' and %o is '%s'", (atkrange, spell, expected) => {
    const row = Object.entries(spell).map(([field, value]) => [`repeating_spell-1_-Xy2_spell${field}`, value]);
    const fields = { atkname: "Spell", atkflag: "0", atkrange, spelllevel: "1", spellid: "-xy2" };
    expect(usesOf("attack", fields, Object.fromEntries(row))).toBe(expected);
  });

  test.each([
    [{ attack_flag: "on", attack_range: "50 ft." }, "melee"],
    [{ attack_flag: "on", attack_type: "Melee", attack_range: "5 ft. or range 20/60 ft." }, "melee,thrown"],
    [{ attack_flag: "on", attack_type: "Ranged", attack_range: "60/240 ft." }, "ranged"],
    [{ attack_flag: "0", description: "It exhales fire in a 60-foot cone." }, "spell far area"],
    [{ description: "One creature within 30 feet must save." }, "spell near"],
    [{ description: "Each creature within 120 ft. must save." }, "spell far area"],
    [{ description: "It turns invisible." }, "self"],
  ])("an NPC's action %o is %s", (fields, expected) =>
    expect(usesOf("npcaction", { name: "It", ...fields })).toBe(expected),
  );
});

describe("a character's buttons", () => {
  test("one click on a target is charged once, rolled by the sheet, and undone with its damage", () => {
    const game = duel();
    const { alice, gm } = game;
    expect(alice.last.text).toMatch(
      /Longsword \(One-Handed\) Goblin .*Longbow Goblin Archer Sacred Flame Goblin Archer/,
    );
    expect(alice.last.text).not.toMatch(/Sneak|Melee/);
    alice.click(alice.button("Archer", "Longbow"));
    rollOnSheet(alice, "Brenna", "Longbow", "_dmg");
    expect([game.rolls.map(({ rolltemplate }) => rolltemplate), attacksLogged(game)]).toEqual([["atk", "dmg"], 1]);
    expect(gm.news()).toMatch(/Brenna.*Archer.*Longbow|Brenna.*Longbow.*Archer/);
    game.change(game.token("Archer"), { bar1_value: 0 });
    game.wait();
    gm.say("!bz").click("Undo");
    expect([hpOf(game, "Archer"), game.unit("Brenna").budget.actions]).toEqual([7, 1]);
  });

  test("a target out of reach rolls nothing until the GM has allowed it", () => {
    const game = duel();
    const { alice, gm } = game;
    alice.click(alice.button("Others…", "Longsword")).follow("Archer", "Ask the GM");
    expect(game.rolls).toBeUndefined();
    gm.click(/^Allow/);
    alice.click("Roll Longsword (One-Handed)");
    expect([game.rolls.length, attacksLogged(game)]).toEqual([1, 1]);
  });

  test("the roll of an old button that is refused is not charged", () => {
    const game = duel();
    const button = game.alice.button("Goblin", "Longbow");
    game.alice.click("End turn").click(button);
    expect([attacksLogged(game), game.unit("Brenna").budget.reaction]).toEqual([0, true]);
  });

  test("an area spell is cast at the units that are ticked, in one roll", () => {
    const spell = { spelltarget: "Each creature in a 20-foot-radius sphere" };
    const game = duel({ brenna: { attacks: [{ ...FLAME, atkname: "Fireball", spelllevel: "3", spell }] } });
    game.alice.click("Fireball…");
    game.alice.click(game.alice.button(/…$/, "caught")).follow("Goblin", "Archer");
    game.alice.click(game.alice.last.buttons.at(-1));
    expect([game.rolls.length, attacksLogged(game)]).toEqual([1, 1]);
    expect(game.gm.news()).toMatch(/Fireball on Goblin(,| and) Archer/);
  });

  test("a hidden unit's roll is whispered", () => {
    const game = duel();
    game.change(game.token("Goblin"), { layer: "gmlayer" });
    game.alice.click("End turn");
    game.gm.click(game.gm.button("Brenna", "Shortbow"));
    expect([game.rolls.map(({ type }) => type), attacksLogged(game)]).toEqual([["whisper"], 1]);
  });

  test("an attack's name stays text", () => {
    const atkname = "[[1d6]] @{x|y} %{a|b} ?{q}\n/w gm <b>: #m";
    const game = duel({ brenna: { attacks: [{ atkname }] } });
    game.alice.click("Goblin");
    expect([game.rolls.length, attacksLogged(game)]).toEqual([1, 1]);
  });

  test("another sheet's token actions are buttons, and the GM gives each a reach once", () => {
    const abilities = { "Great-Axe": "%{selected|x}", Init: "/r 1d20", "Bad}[[1]]": "/r 1", Turn: "!bz turn" };
    const game = duel({ heroOf: (...given) => stranger(...given.slice(0, 3), abilities) });
    const { alice, gm } = game;
    expect(alice.button(/^Bad/).command).not.toContain("\r");
    rollOnSheet(alice, "Brenna", "Init");
    expect(attacksLogged(game)).toBe(0);
    gm.select("Brenna").say("!bz").follow("Selected token's sheet", "Reach of attacks…");
    gm.click(gm.button(/^Reach:/, "Axe"), { Reach: "Melee" });
    gm.click(gm.button(/^Reach:/, "Init"), { Reach: "Never check it" });
    game.restart();
    expect(alice.last.text).toMatch(/Great-Axe Goblin/);
    expect(alice.last.text).not.toMatch(/Init|Melee/);
    alice.click(alice.button("Goblin", "Axe"));
    expect([game.rolls.length, attacksLogged(game)]).toEqual([2, 1]);
    rollOnSheet(alice, "Brenna", "Great-Axe");
    expect(attacksLogged(game)).toBe(2);
  });
});

describe("a roll from the sheet", () => {
  test.each([
    ["Longbow", {}, 1],
    ["Longbow", { dtype: "full" }, 1],
    ["Sacred Flame", {}, 1],
    ["Sneak Attack", {}, 0],
  ])("of %s with %o is charged %i time(s)", (name, brenna, count) => {
    const game = duel({ brenna });
    rollOnSheet(game.alice, "Brenna", name);
    expect([attacksLogged(game), game.unit("Brenna").budget.actions]).toEqual([count, 1 - count]);
  });

  test("owns the damage that follows", () => {
    const game = duel();
    rollOnSheet(game.alice, "Brenna", "Longbow");
    game.change(game.token("Archer"), { bar1_value: 2 });
    game.wait();
    game.gm.say("!bz").click("Undo");
    expect([hpOf(game, "Archer"), game.unit("Brenna").budget.actions]).toEqual([7, 1]);
  });

  test("gets a note when it is out of reach, or out of turn", () => {
    const game = duel({ lines: ["Far line", "Front line", "Rear line"] });
    const { alice, gm } = game;
    gm.say("!bz").news();
    rollOnSheet(gm, "Archer", "Shortbow");
    expect(gm.news()).toMatch(/Reaction: Archer uses Shortbow/);
    alice.click("End turn").news();
    rollOnSheet(alice, "Brenna", "Sacred Flame");
    expect(alice.news()).toMatch(/turn/);
    const behind = duel({ goblin: { npc_name_flag: "0" }, lines: ["Front line", "Rear line", "Front line"] });
    behind.alice.click("End turn").news();
    rollOnSheet(behind.gm, "Goblin", "Scimitar");
    expect(behind.alice.news()).toMatch(/front line/i);
    expect(behind.unit("Goblin").budget.actions).toBe(0);
  });

  test("is not charged to a unit that the roller does not control, and gives no hidden unit away", () => {
    const game = duel();
    rollOnSheet(game.bob, "Brenna", "Longbow");
    expect(attacksLogged(game)).toBe(0);
    game.change(game.token("Archer"), { layer: "gmlayer" });
    game.alice.news();
    rollOnSheet(game.gm, "Archer", "Shortbow");
    expect(attacksLogged(game)).toBe(1);
    expect(game.alice.news()).not.toMatch(/Archer|Shortbow/);
  });
});

describe("an ordered NPC", () => {
  const BITE = npcAttack("Bite", "5 ft.", "1d8 + 2", "Piercing", { attack_damage2: "1d6", attack_damagetype2: "fire" });
  const CLAW = npcAttack("Claw", "5 ft.", "2d4-1", "slashing");
  const MULTIATTACK = {
    name: "Multiattack",
    description: "It makes three attacks: one with its bite and two with its claws.",
  };

  test("rolls its Multiattack, and its hits wait for Apply, take temporary HP first, and are undone together", () => {
    const game = duel({ brenna: { hp_temp: 5 }, goblin: { actions: [MULTIATTACK, BITE, CLAW] } });
    const { gm, alice } = game;
    const temp = attributeOf(game, game.token("Brenna").get("represents"), "hp_temp");
    order(game, "Goblin");
    throwDice(game, ...[20, 3, 4, 5, 6], ...[10], ...[11, 2, 2]);
    alice.click("End turn");
    expect(alice.news()).toMatch(/20 \+ 4 = 24, 9 piercing \+ 11 fire.*10 \+ 4 = 14.*11 \+ 4 = 15, 3 slashing/s);
    expect([hpOf(game, "Brenna"), game.awaiting]).toEqual([30, ["Archer"]]);
    const apply = gm.button("Apply");
    game.restart();
    gm.click(apply).click(apply);
    expect([hpOf(game, "Brenna"), temp.get("current")]).toEqual([12, 0]);
    gm.say("!bz").click("Undo");
    expect([hpOf(game, "Brenna"), temp.get("current"), game.awaiting]).toEqual([30, 5, ["Goblin"]]);
  });

  test("deals nothing for a hit that is skipped, and tells the GM of one that the fight's end leaves", () => {
    const game = duel({ goblin: { actions: [MULTIATTACK, BITE, CLAW] } });
    order(game, "Goblin");
    throwDice(game, ...[15, 3, 4], ...[15, 4, 4]);
    game.alice.click("End turn");
    game.gm.click("Skip").say("!bz").click("End the fight…").news();
    expect(game.gm.click("End it").news()).toMatch(
      /Apply by hand any that count. Brenna: Claw from Goblin \(15 \+ 4 = 19, 7 slashing\)/,
    );
    expect(hpOf(game, "Brenna")).toBe(30);
  });

  const PHYSICAL = "cold; bludgeoning, piercing, and slashing from nonmagical attacks";
  const MAGIC = [{ name: "Magic Weapons", description: "Its weapon attacks are magical." }];
  test.each([
    [{}, [], 11],
    [{ npc_resistances: PHYSICAL }, [], 7],
    [{ npc_resistances: PHYSICAL }, MAGIC, 11],
    [{ npc_immunities: "Fire, Poison" }, [], 7],
    [{ npc_vulnerabilities: "fire" }, [], 15],
  ])("hurts an NPC with %o at once, with the traits %j by %i", (defences, traits, damage) => {
    const heroOf = (game, name) => npc(game, name, { hp: 30, actions: [CLAW], npc_ac: "13 (hide)", ...defences });
    const game = new Game();
    game.place({ ...heroOf(game, "Bear"), initiative: 5 });
    game.place({ ...npc(game, "Hound", { actions: [BITE], traits }), initiative: 9 });
    begin(game).gm.select("Bear").click("Allies").select().follow("Front line", "Front line");
    throwDice(game, 9, 5, 4);
    order(game, "Hound");
    expect(hpOf(game, "Bear")).toBe(30 - damage);
    game.gm.say("!bz").click("Undo");
    expect(hpOf(game, "Bear")).toBe(30);
  });

  test("gets no card while it waits for damage that has just been typed", () => {
    const game = duel();
    order(game, "Goblin");
    throwDice(game, 2);
    game.change(game.token("Goblin"), { bar1_value: 5 });
    game.gm.news();
    game.alice.click("End turn");
    expect(game.gm.news()).not.toContain("Scimitar");
    game.wait();
    expect(game.gm.news()).toContain("Goblin misses Brenna");
  });

  test("plays a side too large for one go to its end", () => {
    const game = new Game();
    const actions = [{ name: "Multiattack", description: "It makes nine claw attacks." }, CLAW];
    const swarm = npc(game, "Swarm", { actions });
    for (let count = 0; count < 9; count++) game.place({ ...swarm, initiative: 5 });
    game.place({ ...hero(game, "Brenna", game.alice, { attacks: [SWORD] }), initiative: 1 });
    begin(game).alice.click("Front line");
    let rolled = 0;
    game.rollDie = () => (rolled++, 2);
    while (game.battle.round === 0) game.gm.click("Front line");
    game.gm.say("!bz").follow("Orders…", "Carry it out");
    game.wait();
    expect([rolled, game.awaiting]).toEqual([81, ["Brenna"]]);
  });

  test("leaves damage that is more than dice to the sheet", () => {
    const game = duel({ goblin: { actions: [npcAttack("Slam", "5 ft.", "1d6+@{strength_mod}", "")] } });
    order(game, "Goblin");
    game.alice.click("End turn");
    expect(game.gm.news()).toContain("more than dice and numbers");
    game.gm.click("Roll it");
    expect([game.rolls.length, attacksLogged(game), game.awaiting]).toEqual([1, 1, ["Archer"]]);
  });
});

test("a parting attack is rolled once, by its weapon's button or after the plain one", () => {
  for (const take of [
    (alice) => alice.click(/^Longsword/),
    (alice) => rollOnSheet(alice.click("Attack"), "Brenna", SWORD.atkname),
  ]) {
    const game = new Game();
    const { gm, alice } = game;
    game.place({ ...hero(game, "Brenna", alice, { attacks: [SWORD] }), initiative: 20 });
    game.place({ ...npc(game, "Goblin", { actions: [SCIMITAR] }), initiative: 15 });
    gm.say("!bz").follow("Gridless", "Page setup…", "Zones");
    gm.select(...drawShip(game))
      .click("Make zones of selected")
      .select();
    gm.follow(/^Link those that touch/, "Page setup…", "Start the fight").click(gm.button("Bow", "type=seat"));
    alice.click("Bow").click(alice.button("Goblin", "closeTo")).click("End turn");
    game.drag("Goblin", [950, 300]);
    take(alice);
    expect([game.rolls.length, attacksLogged(game), game.unit("Brenna").budget.owed]).toEqual([1, 0, 1]);
  }
});
