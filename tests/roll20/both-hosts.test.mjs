import { expect, test } from "vitest";
import { idOf, readyEncounter, startHeadless } from "../support/headless.mjs";
import { drawShip, square } from "./support/fights.mjs";
import { Game } from "./support/game.mjs";

// Each step is `[who, the command on Foundry, the clicks on Roll20, dice]`. A step of `fell` takes a unit to 0 HP.

const [brenna, pip, goblin, archer] = ["Brenna", "Pip", "Goblin", "Archer"].map(idOf);
const UNITS = [
  { name: "Brenna", player: "alice", initiative: 18, at: "C3" },
  { name: "Goblin", initiative: 14, at: "D3" },
  { name: "Pip", player: "bob", initiative: 14, at: "F5" },
  { name: "Archer", initiative: 5, at: "K9" },
];

const on = (label, part, answers) => (person) => person.click(person.button(label, part), answers);
const ends = (who, unit) => [who, { type: "endTurn", unit }, ["End turn"]];
const seats = (who, unit, at, label) => [who, { type: "seat", unit, at }, [on(label, `unit=${unit}`)]];
const attack = (unit, kind, target) => ({ type: "attack", unit, kind, targets: [target] });
const selecting =
  (...names) =>
  (person) =>
    person.select(...names);
const menu = (person) => person.say("!bz");

const box = (id, index) => ({ id, name: id, x: index * 30, y: 5, width: 30, height: 60 });
const SHIP = {
  method: "zones",
  zones: ["bow", "waist", "stern"].map(box),
  links: [{ between: ["bow", "waist"] }, { between: ["waist", "stern"], barrier: true }],
};

const FIGHTS = {
  lines: {
    prepare: ({ gm }) => gm.follow("Battle-Grid", "Page setup…"),
    steps: [
      seats("gm", archer, "far", "Far line"),
      seats("bob", pip, "rear", "Rear line"),
      seats("gm", goblin, "front", "Front line"),
      seats("alice", brenna, "front", "Front line"),
      ["alice", attack(brenna, "melee", goblin), [on("Goblin", "melee")]],
      { fell: "Goblin" },
      ends("alice", brenna),
      ["bob", { type: "move", unit: pip, to: "far" }, [on("Far line", "move")]],
      ["gm", { type: "undo" }, ["Undo"]],
      ["bob", { type: "move", unit: pip, to: "front" }, [on("Front line", "move")]],
      ends("bob", pip),
      ["gm", { type: "flee", unit: archer, override: true }, ["Flee", "Override"]],
    ],
    ending: {
      round: 2,
      awaiting: [brenna],
      units: { [goblin]: { status: "down" }, [archer]: { status: "gone" }, [pip]: { at: "front" } },
    },
  },

  gridless: {
    layout: SHIP,
    prepare(game) {
      game.gm.follow("Gridless", "Page setup…", "Zones").select(...drawShip(game));
      game.gm.follow("Make zones of selected", /^Link those/, "Stern", "Barrier");
    },
    steps: [
      seats("gm", archer, "stern", "Stern"),
      seats("bob", pip, "bow", "Bow"),
      seats("gm", goblin, "waist", "Waist"),
      seats("alice", brenna, "bow", "Bow"),
      ["alice", { type: "move", unit: brenna, closeTo: goblin }, [on("Goblin", "closeTo")]],
      ["alice", attack(brenna, "melee", goblin), [on(/^Goblin/, "melee")]],
      ends("alice", brenna),
      ["gm", { type: "move", unit: goblin, to: "stern" }, ["Move…", "Stern"]],
      ["alice", { type: "react", unit: brenna, take: true }, ["Attack"]],
      ["gm", { type: "resume", unit: goblin }, ["Finish the move"]],
      ends("gm", goblin),
      ["bob", attack(pip, "ranged", archer), [on(/^Archer/, "ranged")]],
      { fell: "Archer" },
      [
        "gm",
        { type: "chase", pursuers: [brenna, pip], quarry: [goblin] },
        [menu, selecting("Brenna", "Pip"), "Start a chase", selecting("Goblin"), "Start a chase"],
      ],
      ["gm", { type: "contest", winner: "pursuers" }, ["Pursuers win"]],
    ],
    ending: {
      round: 1,
      chase: { lead: 1 },
      units: { [goblin]: { at: "stern" }, [archer]: { status: "down" }, [brenna]: { at: "waist" } },
    },
  },

  ground: {
    prepare: ({ gm }) => gm.follow("Intrepid Ground Grid", "Page setup…"),
    steps: [
      [
        "alice",
        { type: "declare", unit: brenna, masteries: { combat: 3 } },
        ["Declare Brenna", { Combat: 3 }, "Send to the GM"],
      ],
      [
        "bob",
        { type: "declare", unit: pip, unitType: "groundspeeder" },
        ["Declare Pip", { Type: "Groundspeeder" }, "Send to the GM"],
      ],
      [
        "gm",
        { type: "assign", units: [goblin], unitType: "heavyWalker" },
        [selecting("Goblin"), "Declare selected…", { Type: "Heavy Walker" }, "Set the ticked units"],
      ],
      [
        "gm",
        { type: "assign", units: [archer], unitType: "artillery" },
        [selecting("Archer"), "Declare selected…", { Type: "Artillery" }, "Set the ticked units"],
      ],
      seats("gm", archer, [10, 8], "Deploy where it stands"),
      seats("bob", pip, [5, 4], "Deploy where it stands"),
      seats("gm", goblin, [3, 2], "Deploy where it stands"),
      seats("alice", brenna, [2, 2], "Deploy where it stands"),
      ["gm", { type: "approve" }, ["Approve all"]],
      ["alice", { type: "move", unit: brenna, to: [3, 2] }, [on("G", "D3")]],
      ["alice", { type: "attack", unit: brenna, targets: [goblin] }, [/^Goblin/], 6],
      ends("alice", brenna),
      ["gm", { type: "attack", unit: goblin, targets: [pip] }, [/^Pip/], 7],
      ["gm", { type: "move", unit: goblin, to: [4, 2] }, [on("!", "E3")]],
      ["alice", { type: "react", unit: brenna, take: true }, ["Counterattack"], 19],
      ends("gm", goblin),
      [
        "bob",
        { type: "requestSpecial", unit: pip, text: "Smoke" },
        [["Special action…", { "What do you attempt": "Smoke" }]],
      ],
      [
        "gm",
        { type: "special", unit: pip, dc: 10, effect: { type: "block", squares: [[9, 8]] } },
        ["Set the terms for Pip", "Block squares", { "Squares (such as C4 D5-E8)": "j9" }, "Roll"],
        10,
      ],
      ends("bob", pip),
      ["gm", { type: "attack", unit: archer, square: [5, 4] }, ["Shell a square…", "F5"], 8],
      ends("gm", archer),
    ],
    ending: { round: 2, units: { [goblin]: { hp: 2, at: [4, 2] }, [pip]: { type: "solo" }, [brenna]: { attack: 2 } } },
  },
};

function playOnRoll20(rules, { prepare, steps }) {
  const game = new Game({ release: "jumpgate", page: rules === "ground" ? { width: 12, height: 10 } : {} });
  for (const { name, player, initiative, at } of UNITS)
    game.place({ name, id: idOf(name), player: game[player], initiative, at: square(at) });
  game.gm.say("!bz");
  prepare(game);
  game.gm.click("Start the fight");
  for (const step of steps) {
    if (step.fell) game.change(game.token(step.fell), { bar1_value: 0 });
    const [who, , clicks = [], ...dice] = step.fell ? [] : step;
    game.dice.push(...dice);
    for (const click of clicks) void (typeof click === "function" ? click(game[who]) : game[who].follow(click));
    game.wait();
  }
  expect(game.dice).toEqual([]);
  return game.summary;
}

function encounterFor(rules, layout) {
  const { users, ...encounter } = readyEncounter("lines");
  const sceneId = idOf("Field");
  const actors = UNITS.map(({ name, player }) => ({
    _id: idOf(`a${name}`),
    name,
    type: player ? "character" : "npc",
    system: { attributes: { hp: { value: 9, max: 9 } } },
    ownership: player ? { [idOf(player === "alice" ? "Alice" : "Bob")]: 3 } : {},
  }));
  const tokens = UNITS.map(({ name }) => ({
    _id: idOf(name),
    name,
    x: 0,
    y: 0,
    actorId: idOf(`a${name}`),
    actorLink: true,
  }));
  const combatants = UNITS.map(({ name, initiative }, index) => ({
    _id: idOf(`c${index}`),
    sceneId,
    tokenId: idOf(name),
    actorId: idOf(`a${name}`),
    initiative,
  }));
  const setup = JSON.stringify({ format: 2, enabled: true, skipDownNpcs: true, rules, layouts: { [rules]: layout } });
  const scene = {
    _id: sceneId,
    name: "Field",
    active: true,
    width: 1200,
    height: 1000,
    padding: 0,
    grid: { size: 100 },
    tokens,
  };
  return {
    ...encounter,
    users: users.map(({ character, ...user }) => user),
    actors,
    scenes: [{ ...scene, flags: { "battle-zones": { setup } } }],
    combats: [{ _id: idOf("Fight"), active: true, combatants }],
  };
}

async function playOnFoundry(rules, { layout, steps }) {
  const table = startHeadless({ encounter: encounterFor(rules, layout) });
  const tabs = { gm: await table.join("Gamemaster"), alice: await table.join("Alice"), bob: await table.join("Bob") };
  const apiOf = (tab) => tab.game.modules.get("battle-zones").api;
  await table.run(tabs.gm.game.combat.startCombat());
  for (const step of steps) {
    if (step.fell) {
      await table.run(tabs.gm.game.actors.get(idOf(`a${step.fell}`)).update({ "system.attributes.hp.value": 0 }));
      continue;
    }
    const [who, command, , ...dice] = step;
    tabs.gm.queueDice(...dice);
    const answer = await tabs[who].evaluate((given) => game.modules.get("battle-zones").api.submit(given), command);
    expect(answer, JSON.stringify(command)).toEqual({ ok: true });
  }
  const { engine, getBattle } = apiOf(tabs.gm);
  const summary = JSON.parse(JSON.stringify(engine.summarize(getBattle())));
  table.close();
  expect(table.errors).toEqual([]);
  return summary;
}

test.each(Object.entries(FIGHTS))(
  "the same %s fight ends in the same summary on Roll20 and on Foundry",
  async (rules, fight) => {
    const summary = playOnRoll20(rules, fight);
    expect(summary).toMatchObject(fight.ending);
    expect(await playOnFoundry(rules, fight)).toEqual(summary);
  },
);
