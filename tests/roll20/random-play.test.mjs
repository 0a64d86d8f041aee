import { expect, test } from "vitest";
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

const STARTS = [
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
  "random clicks, drags and restarts on %s never fault, and whoever is awaited has a button that works",
  (_name, start) => {
    const random = seededRandom(11);
    const any = (items) => items[Math.floor(random() * items.length)];
    const game = start();
    const people = [game.gm, game.alice, game.bob];
    game.dice.push(...Array.from({ length: 400 }, () => 1 + Math.floor(random() * 20)));
    const click = (person) => {
      const button = any(person.inbox.slice(-3).flatMap(({ buttons }) => buttons.filter(isPlayable)));
      return button ? person.click(button) : person.say("!bz");
    };
    const moves = [
      ...Array(12).fill(() => click(any(people))),
      () => game.drag(any(game.all("graphic")).get("name"), [random() * game.page.get("width") * 70, random() * 700]),
      () => game.step(any([1, 1, -1])),
      () => (random() < 0.2 ? game.restart() : game.wait()),
    ];
    const logged = () => JSON.parse(game.state.BattleZones.battle.head).logged;

    for (let batch = 0; batch < 8; batch++) {
      for (let count = 0; count < 20; count++) any(moves)();
      const [id] = game.summary.awaiting;
      const before = logged();
      const onward = game.gm
        .say("!bz")
        .last.buttons.find(({ command }) =>
          new RegExp(
            `unit=${id}.*type=(seat|endTurn|react|resume|retreat)|type=(seat|endTurn|react|resume|retreat).*unit=${id}`,
          ).test(command),
        );
      game.gm.click(onward);
      expect(logged()).toBeGreaterThan(before);
    }
    expect(game.summary.round).toBeGreaterThan(1);
  },
);
