import { expect, test } from "vitest";
import { openLedger } from "../../src/authority/ledger";
import { readLog } from "../../src/authority/log";
import { packJson } from "../../src/roll20/chat/links";
import { seededRandom } from "../support/virtual-clock.mjs";
import { aboardShip, ambush, begin, groundEvent } from "./support/fights.mjs";

const event = (prepare) =>
  groundEvent(
    ({ alice, bob }) => [
      ["Brenna", "Infantry", "C3", alice],
      ["Goblin", "Heavy Walker", "D3"],
      ["Cedric", "Armored APC", "C3", bob],
      ["Archer", "Artillery", "F4"],
    ],
    prepare,
  );

const TURN_ORDERS = ["A side at a time", "Popcorn: each names the next", "Free: whoever takes the turn"];

function inTurnOrder(rules, turnOrder) {
  const game = ambush();
  game.gm.say("!bz").follow(rules, "Page setup…", "Options…", turnOrder, "Start the fight");
  return game;
}

const STARTS = [
  ...TURN_ORDERS.map((turnOrder) => [`lines (${turnOrder})`, () => inTurnOrder("Battle-Grid", turnOrder)]),
  ["circles by popcorn", () => inTurnOrder("Gridless", TURN_ORDERS[1])],
  ...TURN_ORDERS.slice(1).map((turnOrder) => [
    `ground (${turnOrder})`,
    () => event(({ gm }) => gm.follow("Options…", turnOrder)),
  ]),
  ["lines", () => begin(ambush())],
  ["circles", () => begin(ambush({ release: "jumpgate" }), "Gridless")],
  ["zones", aboardShip],
  ["ground", event],
  [
    "ground by sides, with facing",
    () => event(({ gm }) => gm.follow("Options…", "A side at a time", "Facing", "Retreat")),
  ],
];

/** These would end the fight, or ask for what only a person could answer. */
const isPlayable = ({ command }) =>
  /^!bz (do|list|act|prompt|here|units|sheet|correct) /.test(command) && !/\||withdraw|remove/.test(command);

test.each(STARTS)(
  "random clicks, drags, orders, terrain, conditions and restarts on %s never fault, and whoever is awaited has a button that works",
  (name, start) => {
    const random = seededRandom(name.length);
    const any = (items) => items[Math.floor(random() * items.length)];
    const game = start();
    const isGround = game.battle.rules === "ground";
    const people = [game.gm, game.alice, game.bob];
    game.dice.push(...Array.from({ length: 4000 }, () => 1 + Math.floor(random() * 20)));
    const click = (person) => {
      const button = any(person.inbox.slice(-3).flatMap(({ buttons }) => buttons.filter(isPlayable)));
      return button ? person.click(button) : person.say("!bz");
    };
    /** The GM opens a screen, and presses some of its controls. A question for a hazard or squares is answered. */
    const fiddle = (screen, keys) => {
      game.gm.say(`!bz screen ${packJson(JSON.stringify({ page: game.page.id, fight: 1, screen, draft: {} }))}`);
      const card = () => game.gm.inbox.findLast(({ html }) => html.includes(`screen=${screen},`))?.buttons ?? [];
      for (let count = 0; count < 2; count++) {
        const button = any(card().filter(({ command }) => keys.test(command) && !/@/.test(command)));
        const [, asked] = /\{((?:Hazard|Squares)[^|}]*)/.exec(button?.command) ?? [];
        const answer = asked?.startsWith("Hazard") ? "Fire, 1d6" : any(["D4", "E3", "C2-D2"]);
        if (button) game.gm.click(button, asked ? { [asked]: answer } : {});
      }
      const carryOut = card().find(({ label }) => label === "Carry it out");
      if (carryOut) game.gm.click(carryOut);
    };
    const setCondition = () => {
      const flag = { [any(["incapacitated", "immobile"])]: random() < 0.5 };
      const command = { type: "setCondition", units: [any(game.battle.units).id], ...flag };
      game.gm.say(`!bz do ${packJson(JSON.stringify({ fight: 1, command }))}`);
    };
    const moves = [
      () => fiddle("orders", /key=(?!carryOut|none)/),
      () => (isGround ? fiddle("event", /key=(block|clear|cover)/) : fiddle("terrain", /key=/)),
      setCondition,
      () => game.change(any(game.all("graphic")), { statusmarkers: any(["", "sleepy", "cobweb"]) }),
      ...Array(12).fill(() => click(any(people))),
      () => game.drag(any(game.all("graphic")).get("name"), [random() * game.page.get("width") * 70, random() * 700]),
      () => game.step(any([1, 1, -1])),
      () => (random() < 0.2 ? game.restart() : game.wait()),
    ];
    const logged = () => JSON.parse(game.state.BattleZones.battle.head).logged;

    const played = new Set();
    const notePlayed = () =>
      readLog(openLedger(game.state.BattleZones.battle).ledger).forEach(({ command }) => played.add(command?.type));

    // After the random moves, the GM's buttons alone must bring the fight to another round.
    for (let batch = 0; batch < 8 || (batch < 20 && game.summary.round < 2); batch++) {
      for (let count = 0; batch < 8 && count < 15; count++) any(moves)();
      notePlayed();
      const [id] = game.summary.awaiting;
      const before = logged();
      // Under free turns nobody may have the turn. The GM then takes one, or opens the next round.
      const isOnward = ({ command }) =>
        /type=approve/.test(command) ||
        (id
          ? command.includes(`unit=${id}`) && /type=(seat|endTurn|react|resume|retreat)/.test(command)
          : /type=(takeTurn|nextRound)/.test(command));
      game.gm.click(game.gm.say("!bz").last.buttons.findLast(isOnward));
      expect(logged()).toBeGreaterThan(before);
    }
    const wanted = isGround ? ["setBlocked"] : ["setTerrain", "setCondition"];
    expect([...played]).toEqual(expect.arrayContaining(["giveOrders", ...wanted]));
    expect(game.summary.round).toBeGreaterThan(1);
  },
);
