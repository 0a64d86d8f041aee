import { Game } from "./game.mjs";

/** The middle of a square of the page's grid, named as on the Ground Grid. */
export const square = (name) => [(name.charCodeAt(0) - 65) * 70 + 35, (Number(name.slice(1)) - 1) * 70 + 35];

/** Points on the lines of the usual page, which is 2100 by 1400. */
export const LINE = {
  allies: { far: [250, 700], rear: [570, 700], front: [890, 700] },
  enemies: { front: [1210, 700], rear: [1530, 700], far: [1850, 700] },
};

/** Two adventurers and two goblins, in the tracker in no order. They to act as Brenna, Goblin, Cedric, Archer. */
export function ambush(options) {
  const game = new Game(options);
  game.place({ name: "Cedric", player: game.bob, initiative: "12", at: [105, 35], bar1_value: 9, bar1_max: 9 });
  game.place({ name: "Archer", initiative: 5, at: [175, 35], bar1_value: "5", bar1_max: "5" });
  game.place({ name: "Brenna", player: game.alice, initiative: 18, at: [35, 35], bar1_value: 21, bar1_max: 24 });
  game.place({ name: "Goblin", initiative: 14, at: [245, 35], bar1_value: 7, bar1_max: 7 });
  return game;
}

export function seatOnLines(game) {
  game.gm.click("Rear line");
  game.bob.click("Rear line");
  game.gm.click("Front line");
  game.alice.click("Front line");
  return game;
}

export function begin(game, rules = "Battle-Grid") {
  game.gm.say("!bz").follow(rules, "Start the fight");
  return game;
}

/** Round 1, Brenna's turn. Brenna and Goblin hold the fronts, and the others stand behind them. */
export const onTheLines = (options) => seatOnLines(begin(ambush(options)));

/** Three zones in a row, drawn as the game's engine draws rectangles, each with a text in it. */
export function drawShip(game) {
  const common = { _pageid: game.page.id, layer: "gmlayer" };
  return ["Bow", "Waist", "Stern"].flatMap((text, index) => {
    const [x, y] = [350 + index * 600, 500];
    const outline = JSON.stringify([
      ["M", 0, 0],
      ["L", 600, 0],
      ["L", 600, 700],
      ["L", 0, 700],
      ["L", 0, 0],
    ]);
    return [
      game.campaign.get("release") === "jumpgate"
        ? game.add("pathv2", { ...common, shape: "rec", x, y, points: "[[0,0],[600,700]]" }, text.toLowerCase())
        : game.add("path", { ...common, left: x, top: y, width: 600, height: 700, _path: outline }, text.toLowerCase()),
      game.add("text", { ...common, text, left: x, top: y, width: 80, height: 20 }),
    ];
  });
}

/** Round 1 aboard the ship. Brenna and Cedric are in the bow, Goblin in the waist and Archer in the stern. */
export function aboardShip(options) {
  const game = ambush(options);
  const { gm } = game;
  gm.say("!bz").follow("Gridless", "Page setup…", "Zones");
  gm.select(...drawShip(game))
    .click("Make zones of selected")
    .select();
  gm.follow(/^Link those that touch/, "Page setup…", "Start the fight").click(gm.button("Stern", "type=seat"));
  game.bob.click("Bow");
  gm.click(gm.button("Waist", "type=seat"));
  game.alice.click("Bow");
  return game;
}

/** An event that has been declared and deployed. Each unit is `[name, type, square, player?, ranks?]`, in order of initiative. */
export function groundEvent(unitsOf, prepare = () => {}, options = {}) {
  const game = new Game({ page: { width: 12, height: 10 }, ...options });
  const { gm } = game;
  const units = unitsOf(game);
  units.forEach(([name, , at, player], index) => game.place({ name, player, at: square(at), initiative: 100 - index }));
  gm.say("!bz").follow("Intrepid Ground Grid", "Page setup…");
  prepare(game);
  gm.click("Start the fight");
  for (const [name, type, , player, ranks = {}] of units) {
    if (player) player.follow(`Declare ${name}`, { Type: type, ...ranks }, "Send to the GM");
    else
      gm.select(name)
        .follow("Declare selected…", { Type: type, ...ranks }, "Set the ticked units")
        .select();
  }
  gm.click("Deploy all where they stand");
  if (units.some(([, , , player]) => player)) gm.click("Approve all");
  return game;
}
