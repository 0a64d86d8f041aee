import { begin } from "./fights.mjs";
import { Game } from "./game.mjs";

const HEROES = ["Brenna", "Cedric", "Dara", "Edwin", "Fay"];

/** Five heroes against eight goblins and their boss, all on the front lines. No two heroes act in a row. */
export function fiveAgainstNine(options, npcLooks = {}) {
  const game = new Game(options);
  game.people = [game.alice, game.bob, ...["Carol", "Dan", "Eve"].map((name) => game.join(name))];
  HEROES.forEach((name, index) =>
    game.place({ name, player: game.people[index], initiative: 30 - index * 3, bar1_value: 30, bar1_max: 30 }),
  );
  game.npcs = [29, 28, 26, 25, 23, 22, 20, 19, 17].map((initiative, index) =>
    game.place({ name: index < 8 ? "Goblin" : "Goblin Boss", initiative, bar1_value: 7, bar1_max: 7, ...npcLooks }),
  );
  begin(game);
  while (game.battle.round === 0) personAwaited(game).click("Front line");
  return game;
}

export const personAwaited = (game) => game.people[HEROES.indexOf(game.awaiting[0])] ?? game.gm;

/** A hero attacks and ends the turn, and an NPC attacks until its turn is over. Returns what the GM was shown, and how often they clicked. */
export function playRound(game) {
  const { round } = game.battle;
  const start = game.gm.inbox.length;
  let clicks = 0;
  while (game.battle.round === round) {
    const person = personAwaited(game);
    const click = (button) => {
      person.click(button);
      if (person === game.gm) clicks++;
    };
    click(person.button(/./, "type=attack"));
    if (person !== game.gm) click("End turn");
  }
  return { messages: game.gm.inbox.slice(start), clicks };
}
