import { expect, test } from "vitest";
import { ambush, begin, groundEvent, seatOnLines } from "./support/fights.mjs";

const eventWith = (lurker) =>
  groundEvent(({ alice }) => [["Kestrel", "Infantry", "B2", alice], ["Mule", "Armored APC", "B2", alice], lurker]);
const openSheet = ({ gm }, name) => gm.say("!bz").select(name).click("Selected token's sheet").select();

test("a player is told the same, whoever is hidden and whatever it does", () => {
  const [first, second] = [
    [["Lurker", "Tank", "C2"], "A bomb is planted"],
    [["Stalker", "Infantry", "H8"], "The bridge is mined"],
  ].map(([lurker, text]) => {
    const game = eventWith(lurker);
    const { gm, alice } = game;
    alice.news();
    game.change(game.token(lurker[0]), { layer: "gmlayer" });
    alice.follow("End turn", "End turn");
    game.dice.push(20);
    gm.follow("Special action…", { "What happens on a success": text }, "Roll", "Undo");
    expect(gm.news()).toMatch(new RegExp(`The GM undoes: ${lurker[0]}'s special action succeeds.*${text}`));
    gm.click("End turn");
    alice.say("!bz").follow("Units", "Mule");
    return alice.news();
  });
  expect(first).toContain("Round 2 begins.");
  expect(first).not.toContain("undoes");
  expect(first).toBe(second);
});

test("a passenger's token goes to the GM layer with its carrier's, and comes back with it", () => {
  const game = eventWith(["Ram", "Tank", "H8"]);
  game.alice.click(game.alice.button("Mule", "embark"));
  for (const layer of ["gmlayer", "objects"]) {
    game.change(game.token("Mule"), { layer });
    expect(game.token("Kestrel").get("layer")).toBe(layer);
  }
});

test("the GM makes a note public with a button", () => {
  const game = eventWith(["Ram", "Tank", "H8"]);
  const sheet = () => game.alice.say("!bz").follow("Units", "Ram").last.text;
  openSheet(game, "Ram").fill({ "GM's note": "Out of fuel" });
  expect(sheet()).not.toContain("Out of fuel");
  openSheet(game, "Ram").follow("GM corrections…", "Every player can read the note");
  expect(sheet()).toContain("Out of fuel");
});

test("the GM makes a custom type public with a button", () => {
  const game = eventWith(["Ram", "Tank", "H8"]);
  const { gm } = game;
  gm.say("!bz").follow("The event…", "New custom type", { Name: "Titan" }, "Save");
  gm.follow("The event…", "Titan", /Players can see this type/, "Save");
  expect(game.battle.unitTypes).toMatchObject([{ id: "Titan", public: true }]);
});

test("orders and the closing card tell a player the same, whoever is hidden", () => {
  const [first, second] = [
    ["Lurker", "Tank", "L9"],
    ["Stalker", "Infantry", "K10"],
  ].map((lurker) => {
    const squads = [1, 2, 3, 4, 5].map((row) => [`Squad ${row}`, "Infantry", `L${row}`]);
    const game = groundEvent(({ alice }) => [...squads, lurker, ["Kestrel", "Infantry", "A2", alice]]);
    const { gm, alice } = game;
    game.change(game.token(lurker[0]), { layer: "gmlayer" });
    alice.news();
    game.dice.push(...Array(44).fill(2));
    gm.say("!bz").follow("Orders…", "Carry it out");
    alice.click("Every step and roll");
    gm.say("!bz").follow("End the fight…", "Success", "End it");
    return alice.news();
  });
  expect(first).toMatch(/Moves: 5\b.*Squad 5 moves.*It ends in success/s);
  expect(first).not.toContain("Lurker");
  expect(first).toBe(second);
});

test.each([
  ["has no nameplate", { showname: false }],
  ["shows its nameplate to the GM alone", { showplayers_name: false }],
])("an NPC that %s is named to the GM alone, until that changes", (_how, nameplate) => {
  const game = ambush();
  const { gm, alice } = game;
  for (const name of ["Goblin", "Archer", "Brenna"]) game.token(name).set(nameplate);
  seatOnLines(begin(game));
  alice.follow("End turn");
  expect(gm.news()).toContain("Goblin (Unknown 1)");
  gm.click("Rear line");
  expect(game.chat.filter(({ text }) => /Unknown 1\)? moves/.test(text))).toHaveLength(1);
  gm.click("End turn");
  alice.say("!bz").follow("Units", "Unknown 2");
  const labels = game.drawings.flatMap((thing) => (thing.get("_type") === "text" ? thing.get("text") : []));
  expect(labels).toEqual(expect.arrayContaining(["Unknown 1", "Unknown 2"]));
  const told = [alice.news(), ...labels].join("\n");
  expect(told).toContain("Brenna");
  expect(told).not.toMatch(/Goblin|Archer/);

  game.change(game.token("Goblin"), { showname: true, showplayers_name: true });
  expect(alice.say("!bz").click("Units").last.text).toMatch(/Goblin.*Unknown 2/);
  gm.click("Show their names");
  expect(alice.say("!bz").click("Units").last.text).toMatch(/Goblin.*Archer/);
});

test("the GM can tell nameless NPCs apart while they are hidden and still to be seated", () => {
  const game = ambush();
  for (const name of ["Goblin", "Archer"]) game.token(name).set({ showname: false, layer: "gmlayer" });
  const { text } = begin(game).gm.click("Order of choosing").last;
  expect(text).toContain("Goblin (Unknown)");
  expect(text.replace(/(Goblin|Archer) \(Unknown\)/g, "")).not.toContain("Unknown");
});
