import { expect, test } from "vitest";
import { seededRandom } from "../support/virtual-clock.mjs";
import { decode } from "./support/chat.mjs";
import { onTheLines } from "./support/fights.mjs";
import { Game } from "./support/game.mjs";

const MAX_MESSAGE = 20_000;
const MAX_STATE = 750_000;

/** Two hundred tokens, every other one a player's, with ids as long as Roll20's. */
function crowd(rules, ...setUp) {
  const game = new Game({ page: { width: 24, height: 20 } });
  const tokens = Array.from({ length: 200 }, (_, index) => {
    const at = [35 + 70 * ((index % 2) * 7 + 6 + Math.floor(index / 40)), 35 + 70 * ((index >> 1) % 20)];
    const player = index % 2 ? undefined : game.alice;
    const id = `-O${String(index).padStart(18, "x")}`;
    return game.place({ name: `Trooper ${index}`, id, player, at, bar1_value: 9 });
  });
  game.rows = tokens.map(({ id }, index) => ({ id, pr: 200 - index, custom: "", _pageid: game.page.id }));
  const random = seededRandom(5);
  game.dice.push(...Array.from({ length: 20_000 }, () => 1 + Math.floor(random() * 20)));
  game.gm.say("!bz").follow(rules, "Page setup…", ...setUp, "Start the fight");
  return Object.assign(game, { tokens });
}

/** Opens each kind of card that the person's menu leads to, without playing. */
function browse(person, seen = new Set()) {
  const kindOf = ({ command }) => command.replace(/-O\w+|,?pageNumber=\d+|kept=\w+/g, "");
  const opens = ({ command }) =>
    /^!bz (list|choices|act|units|sheet|selected|correct|screen) /.test(command) &&
    !/\||value=|key=(?!units|orders|selected|terrain|event)/.test(command);
  for (const button of person.last.buttons.filter(opens)) {
    if (seen.has(kindOf(button))) continue;
    seen.add(kindOf(button));
    browse(person.click(button), seen);
  }
}

function browseAll({ gm, alice, tokens }) {
  browse(gm.select(...tokens).say("!bz"));
  browse(alice.say("!bz"));
  gm.select();
}

const oversized = ({ chat }) => [
  ...new Set(
    chat
      .filter(({ html }) => html.length > MAX_MESSAGE)
      .map(({ html, text }) => `${html.length} ${text.slice(0, 150)}`),
  ),
];

const orderAll = ({ gm, tokens }) =>
  gm
    .select(...tokens)
    .say("!bz")
    .follow("Orders…", "Selected tokens", "Carry it out")
    .select();

/** Ends the fight, and reads the attacks in its report. */
function reported(game) {
  game.gm.say("!bz").follow("End the fight…", "End it", "After-action report…", "Keep it in the journal");
  const notes = decode(game.all("handout")[0].get("notes"));
  const rows = notes.split("<table")[1].split("</table>")[0].split("<tr").slice(2);
  const attacks = rows.reduce((sum, row) => sum + parseInt(row.split(/<td[^>]*>/)[3]), 0);
  return { notes, attacks, isWhole: !notes.includes("too long") };
}

test.each(["Battle-Grid", "Gridless"])(
  "no message of a %s fight of 200 units is oversized",
  (rules) => {
    const game = crowd(rules, "Options…", "A side at a time");
    browseAll(game);
    orderAll(game);
    expect(game.summary.round).toBe(1);
    browseAll(game);
    expect(oversized(game)).toEqual([]);
  },
  120_000,
);

test("an event of 200 units keeps its messages and its state small, its last undo, and its report's figures", () => {
  const game = crowd("Intrepid Ground Grid", "Options…", "A side at a time");
  const { gm, tokens } = game;
  browseAll(game);
  gm.select(...tokens)
    .follow("Declare selected…", { Type: "Tank" }, { HP: "30" }, "Set the ticked units")
    .select();
  expect(game.battle.units.every(({ type, hp }) => type === "tank" && hp === 30)).toBe(true);
  gm.follow("Post the opening notice", "Deploy all where they stand");
  browseAll(game);
  const lengths = Array.from({ length: 6 }, () => (orderAll(game), JSON.stringify(game.state).length));
  expect(Math.max(...lengths)).toBeLessThanOrEqual(MAX_STATE);
  const { battle } = game;
  const tallies = game.bob.news().matchAll(/Attacks: (\d+)/gi);
  const attacks = [...tallies].reduce((sum, [, count]) => sum + Number(count), 0);
  expect(attacks).toBeGreaterThan(300);
  orderAll(game).say("!bz").click("Undo");
  expect(game.battle).toEqual(battle);

  expect(reported(game)).toMatchObject({ attacks, isWhole: true });
  expect(oversized(game)).toEqual([]);
}, 120_000);

test("a roster of 200 is paged, and enlisted whole", () => {
  const game = new Game();
  const rows = Array.from({ length: 200 }, (_, index) => `Trooper ${index},Tank,Side ${index % 2},Signer ${index}`);
  const model = game.place({ name: "Model", imgsrc: "https://files.d20.io/images/1/abc/med.png" });
  game.add("handout", { name: "Battle Zones roster", notes: ["name,type,side,player", ...rows].join("<br>") });
  game.gm.say("!bz").follow("Intrepid Ground Grid", "Page setup…", "Import a roster…");
  game.wait();
  expect(game.gm.click(/^Next/).last.text).toContain("Trooper 6");
  game.gm.select(model).click("Enlist 200 units").select().say("!bz").click("Start the fight");
  expect(game.battle.units.filter(({ type }) => type === "tank")).toHaveLength(200);
  expect(oversized(game)).toEqual([]);
});

test("a button whose long draft a restart has lost does nothing, and says why", () => {
  const game = crowd("Intrepid Ground Grid");
  game.gm.select(...game.tokens).follow("Declare selected…", { Type: "Tank" });
  game.restart();
  expect(game.gm.click("Set the ticked units").news()).toMatch(/has restarted.*nothing was done/);
  expect(game.unit("Trooper 0").type).toBe("infantry");
});

test("where the GM's preparations leave little room, the report says from which round it counts", () => {
  const game = onTheLines();
  game.change(game.token("Archer"), { bar1_value: 0 });
  game.wait();
  const { state } = game;
  state.BattleZones.game.padding = "x".repeat(MAX_STATE - 50_000 - JSON.stringify(state).length - 1000);
  game.restart(state);
  for (let round = 1; round <= 60; round++) {
    game.alice.click(game.alice.say("!bz").button("Goblin", "type=attack"));
    while (game.battle.round === round) game.step();
  }
  expect(game.state.BattleZones.game.padding).toBe(state.BattleZones.game.padding);
  const { notes, attacks } = reported(game);
  const from = Number(/count from round (\d+)/.exec(notes)[1]);
  expect([from > 1, from < 60, attacks]).toEqual([true, true, 61 - from]);
  expect(notes).toContain("1 of 2 down or out (Archer)");
});
