import { expect, test } from "vitest";
import { seededRandom } from "../support/virtual-clock.mjs";
import { COUNTER, down, rotated, TrackedGame, up } from "./support/tracker.mjs";

const ROUNDS = 4;
const MAX_MOVES = 200;
const FIGHTS = [
  ["initiative", "Battle-Grid", 7],
  ["initiative", "Gridless", 8],
  ["initiative", "Intrepid Ground Grid", 9],
  ["sides", "Battle-Grid", 10],
  ["sides", "Intrepid Ground Grid", 11],
  ["popcorn", "Gridless", 12],
  ["popcorn", "Intrepid Ground Grid", 13],
  ["free", "Battle-Grid", 14],
];
const LAIR = { id: -1, custom: "Lair", pr: 10 };

function started(turnOrder, rules) {
  const game = new TrackedGame().addRow("Ogre", 8);
  game.enter("Round 0", -1, { layer: "gmlayer", bar1_value: "" });
  game.rows = [...game.rows, LAIR, COUNTER];
  return game.begin(turnOrder, rules);
}

/** What other hands do to the tracker. None of it may move the round, or take anyone's turn. */
function meddlings(game, random) {
  const isFighter = ({ id }) => game.battle.units.some((unit) => unit.id === id);
  const roll = (row) => (isFighter(row) ? { ...row, pr: 1 + Math.floor(random() * 20) } : row);
  const sort = (rows) => (random() < 0.5 ? down(rows) : up(rows));
  const sortByHand = () => {
    const { rows } = game;
    const sorted = sort(rows);
    // Nothing tells a sort that turns the tracker by one row from a step.
    const ids = (each) => String(each.map(({ id, pr }) => [id, pr]));
    if (![1, -1].some((by) => ids(rotated(rows, by)) === ids(sorted))) game.rows = sorted;
  };
  const rollOne = () => {
    const place = Math.floor(random() * game.rows.length);
    game.rows = game.rows.map((row, index) => (index === place ? roll(row) : row));
  };
  return [
    sortByHand,
    rollOne,
    () => game.byScript("!group-init --sort", sort(game.rows)),
    () => game.byScript("!group-init --reroll", sort(game.rows.map(roll))),
    () => game.restart(),
  ];
}

/** The ways to end one turn. A script's step goes on past the rows of those who do not fight. */
function onwards(game) {
  const fights = ({ id }) => game.battle.units.some((unit) => unit.id === id);
  const stepByHand = () => {
    while (!fights(game.rows[0])) game.step();
    game.step();
  };
  const stepByScript = () => {
    const places = game.rows.flatMap((row, place) => (fights(row) ? [place] : []));
    game.byScript("!eot", rotated(game.rows, places[1]));
  };
  return [stepByHand, stepByScript, () => (game.awaiting.length > 0 ? game.endTurn() : stepByHand())];
}

test.each(FIGHTS)(
  "under %s on %s, a tracker that others sort and step never stalls, and loses no turn",
  (turnOrder, rules, seed) => {
    const random = seededRandom(seed);
    const any = (items) => items[Math.floor(random() * items.length)];
    const game = started(turnOrder, rules);
    const had = [];
    for (let move = 0; move < MAX_MOVES && game.battle.round <= ROUNDS; move++) {
      const { round } = game.battle;
      if (random() < 0.4) {
        any(meddlings(game, random))();
        expect(game.battle.round).toBe(round);
      } else {
        had.push(`${round} ${game.awaiting[0]}`);
        any(onwards(game))();
        expect([round, round + 1]).toContain(game.battle.round);
      }
      const top = game.tracker.find((name) => /^(Anwen|Ogre|Bryn|Wolf)$/.test(name));
      if (turnOrder !== "free" || game.awaiting.length > 0) expect(top).toBe(game.awaiting[0]);
      expect(game.rows).toHaveLength(8);
      expect(game.rows).toContainEqual(LAIR);
    }
    expect(game.battle.round).toBe(ROUNDS + 1);
    if (turnOrder === "free") return;
    const names = ["Anwen", "Bryn", "Ogre", ...(turnOrder === "initiative" ? ["Ogre"] : []), "Wolf"];
    const due = Array.from({ length: ROUNDS }, (_, index) => names.map((name) => `${index + 1} ${name}`));
    expect(had.sort()).toEqual(due.flat());
  },
);
