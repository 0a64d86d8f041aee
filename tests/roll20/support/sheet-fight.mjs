import { begin } from "./fights.mjs";
import { Game } from "./game.mjs";
import { hero, npc, npcAttack } from "./sheets.mjs";

const SWORD = { atkname: "Longsword", dmgtype: "Slashing" };
const BOW = { atkname: "Longbow", atkrange: "150/600" };
const BOLT = {
  atkname: "Fire Bolt",
  atkrange: "120 feet",
  spelllevel: "cantrip",
  spell: { spellcastingtime: "1 action" },
};

/** Each hero's line and attacks. */
const PARTY = {
  Brenna: ["Front line", SWORD, { atkname: "Javelin", atkrange: "30/120" }],
  Cedric: ["Front line", SWORD],
  Dara: ["Front line", { atkname: "Dagger", atkrange: "20/60" }, BOW],
  Edwin: ["Rear line", BOLT],
  Fay: ["Rear line", BOW],
};
const HEROES = Object.keys(PARTY);

export const SCIMITAR = npcAttack("Scimitar", "5 ft.", "1d6 + 2", "slashing");
export const SHORTBOW = npcAttack("Shortbow", "80/320 ft.", "1d6+2", "piercing", { attack_type: "Ranged" });
const MULTIATTACK = { name: "Multiattack", description: "The boss makes two attacks with its scimitar." };

export const personAwaited = (game) => game.people[HEROES.indexOf(game.awaiting[0])] ?? game.gm;

/** Five heroes against eight goblins and their boss, on the 2014 sheet, in round 1. No two heroes act in a row. */
export function fiveAgainstNineOnSheets(options) {
  const game = new Game(options);
  game.people = [game.alice, game.bob, ...["Carol", "Dan", "Eve"].map((name) => game.join(name))];
  HEROES.forEach((name, index) => {
    const attacks = PARTY[name].slice(1);
    game.place({ ...hero(game, name, game.people[index], { attacks, hp: 60 }), initiative: 30 - index * 3 });
  });
  const goblin = npc(game, "Goblin", { actions: [SCIMITAR, SHORTBOW] });
  const boss = npc(game, "Goblin Boss", { hp: 21, npc_ac: 17, actions: [MULTIATTACK, SCIMITAR] });
  game.npcs = [29, 28, 26, 25, 23, 22, 20, 19, 17].map((initiative, index) =>
    game.place({ ...(index < 8 ? goblin : boss), initiative }),
  );
  begin(game);
  while (game.battle.round === 0) personAwaited(game).click(PARTY[game.awaiting[0]]?.[0] ?? "Front line");
  return game;
}
