import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { packJson, unpackJson } from "../../src/roll20/chat/links";
import { interpret } from "./support/chat.mjs";
import { aboardShip, ambush, begin, groundEvent, LINE, onTheLines, seatOnLines } from "./support/fights.mjs";

const HOSTILE = [
  "[[1d20]]",
  "[[1d]",
  "@{selected|hp} %{Boss|attack} #macro &{template:default}",
  "[Free gold](!bz do)",
  '<a href="!bz afresh">x</a></div>',
  '" onclick="x',
  "Bob\n/em waves\r!bz afresh\u2028/roll 1d6",
  "?{Prompt|a,b}|**bold**",
  "&#91;&#91;1d6&#93;&#93; &lt;",
];

const duel = () =>
  groundEvent(({ alice }) => [
    ["Rook", "Infantry", "A1", alice],
    ["Wasp", "Tank", "B1"],
  ]);

const OUR_QUESTION = "|?{What do you do (or leave it empty)}";
const OUR_TARGET = "|@{target|The unit to add or to take out|token_id}";

describe("chat syntax in someone's text", () => {
  test.each(HOSTILE.slice(0, -1))("would be caught by the stand-in, were %j not escaped", (text) => {
    const messages = interpret(`/w gm <div title="${text}">${text}</div>`);
    expect(messages.flatMap(({ faults }) => faults)).not.toEqual([]);
  });

  // Every test fails on anything that chat makes of a message, so these need only check that the text arrived.
  test.each(HOSTILE)("stays text in a token's name: %j", (name) => {
    const game = ambush();
    game.token("Goblin").set({ name });
    game.page.set({ name });
    seatOnLines(begin(game));
    game.alice.click(game.alice.button(/./, "kind=melee")).follow("Sheet", "End turn");
    game.drag(name, LINE.allies.far);
    game.gm.follow("Sheet", "GM corrections…").say("!bz").follow("Units", "Log");
    expect(game.bob.news()).toContain(`Brenna uses a melee attack on ${name.replace(/\s/g, " ")}.`);
    const commands = game.chat
      .flatMap(({ buttons }) => buttons)
      .map(({ command }) => command.replace(OUR_QUESTION, "").replace(OUR_TARGET, ""));
    expect(commands.filter((command) => /[^\w ()+,=~.!-]/.test(command))).toEqual([]);
  });

  test.each(HOSTILE)("stays text in a request, a mastery, a side, a type and an objective: %j", (typed) => {
    const text = typed.replace(/\s/g, " ");
    const game = duel();
    const { gm, alice } = game;
    gm.click("Undo").select("Wasp").click("New side…", { Side: text });
    alice.follow("Declare Rook", ["Other mastery…", { "Other mastery": text }], "Send to the GM");
    gm.click("The event…").follow(["New objective…", { Objective: text }], "New custom type", { Name: text }, "Save");
    gm.follow("Approve all");
    alice.click("Special action…", { "What do you attempt": text });
    game.dice.push(20);
    expect(gm.news()).toContain(text);
    gm.follow("Set the terms for Rook", { "What happens on a success": text }, "Roll").click("Sheet");
    expect(game.bob.news()).toContain(`Effect: ${text}`);
    expect([game.unit("Wasp").side, game.summary.objectives[0].name, game.battle.unitTypes[0].id]).toEqual([
      text,
      text,
      text,
    ]);
  });

  test.each(["Alice [she/her]", 'Al" [[1d6]] "', "Al\n/em", "gm", "Bob the Bold", "Sheet 4", "[x](!bz end)"])(
    "a player called %j is whispered their cards, and nobody else is",
    (name) => {
      const game = ambush();
      game.alice.player.values._displayname = name;
      seatOnLines(begin(game));
      expect(game.alice.last.to).toEqual([game.alice.id]);
      game.alice.click("End turn");
      expect(game.awaiting).toEqual(["Goblin"]);
    },
  );

  test("a player who is named after their own character is still whispered", () => {
    const game = ambush();
    game.add("character", { name: "Alice", controlledby: `${game.gm.id},${game.alice.id}` });
    seatOnLines(begin(game));
    expect(game.alice.last.to).not.toContain(game.bob.id);
    expect(game.alice.last.text).not.toContain("cannot be whispered");
  });

  test.each([
    ['Alice "Ace" Adams', "alice"],
    ['Bob "Ace" Adams', "gm"],
    ['"Al"', "gm"],
  ])("the card of %s, who has no character, goes to %s alone", (name, reader) => {
    const game = onTheLines();
    game.token("Brenna").set({ represents: "", controlledby: game.alice.id });
    for (const character of game.all("character"))
      if (character.get("controlledby") === game.alice.id) character.remove();
    game.alice.player.values._displayname = name;
    game.alice.say("!bz");
    const { to, text } = game.chat.at(-1);
    expect([to, text.includes("cannot be whispered")]).toEqual([[game[reader].id], reader === "gm"]);
  });

  test("any JSON survives being a button, in harmless characters", () => {
    const check = (value) => {
      const packed = packJson(JSON.stringify(value));
      expect(packed).toMatch(/^[\w()+,=~.-]*$/);
      expect(JSON.stringify(JSON.parse(unpackJson(packed)))).toBe(JSON.stringify(value));
    };
    for (const value of ["", "true", "1e21", "-5", 1e21, 1e-7, "~", [[], {}], { "": "\ud800" }]) check(value);
    fc.assert(fc.property(fc.jsonValue({ stringUnit: "binary" }), check), { seed: 7, numRuns: 300 });
  });
});

describe("a command", () => {
  test("is authorised by player id, whatever the message says", () => {
    const game = onTheLines();
    const { command } = game.alice.button("End turn");
    game.bob.say(command);
    expect(game.bob.last.text).toContain("That unit is not yours to command.");
    game.fire("chat:message", { type: "api", who: "Morgan (GM)", playerid: game.bob.id, content: command });
    game.fire("chat:message", { type: "api", who: "Alice", playerid: "API", content: command });
    game.fire("chat:message", { type: "general", who: "Alice", playerid: game.alice.id, content: command });
    expect(game.awaiting).toEqual(["Brenna"]);
  });

  test.each([
    ["lines", onTheLines],
    ["gridless", aboardShip],
    ["ground", duel],
  ])("from any of the GM's %s buttons does nothing for a player", (_rules, start) => {
    const game = start();
    const stranger = game.join("Carol");
    game.gm
      .say("!bz")
      .follow("More…", "Page setup…", "Options…", "End the fight…", "Act for them", "Sheet", "GM corrections…");
    const { state } = game;
    stranger.select(...game.all("graphic"));
    const commands = new Set(game.gm.inbox.flatMap(({ buttons }) => buttons.map(({ command }) => command)));
    for (const command of [...commands, "!bz afresh (sure=true)"]) stranger.say(command.replace(/[?@]\{[^}]*\}/g, "1"));
    expect(commands.size).toBeGreaterThan(40);
    expect(game.state).toEqual(state);
  });

  test("follows who controls the token now: its character's list, or else its own, or all", () => {
    const game = onTheLines();
    const { alice, bob, gm } = game;
    game.token("Brenna").set({ controlledby: bob.id });
    bob.click(alice.button("End turn"));
    expect(game.awaiting).toEqual(["Brenna"]);
    game.token("Goblin").set({ controlledby: "all" });
    alice.click("End turn");
    bob.click("End turn");
    expect(game.awaiting).toEqual(["Cedric"]);
    const undo = gm.button("Undo");
    game.gms = new Set([alice.id]);
    gm.click(undo);
    expect(gm.last.text).toContain("Only the GM can do that.");
  });

  test("with a player's own override is refused", () => {
    const game = onTheLines();
    game.drag("Cedric", LINE.allies.far);
    game.bob.click(game.gm.button("Override"));
    expect([game.bob.last.text, game.unit("Cedric").at]).toEqual(["Only the GM can do that.", "rear"]);
  });
});

describe("a button that is clicked late", () => {
  test("ends no later turn", () => {
    const game = onTheLines();
    const old = game.alice.button("End turn");
    for (let step = 0; step < 4; step++) game.step();
    game.alice.click(old);
    expect([game.alice.last.text, game.awaiting]).toEqual([expect.stringContaining("another turn"), ["Brenna"]]);
  });

  test("overrides once, and nothing that the GM has not seen", () => {
    const game = onTheLines();
    game.gm.click("Act for them").click("Other").click(game.gm.button("Goblin", "melee"));
    const override = game.gm.button("Override");
    game.gm.click(override).click(override);
    expect(game.bob.news().match(/melee attack/g)).toHaveLength(1);
  });

  test("that is unknown is answered with one line and the menu", () => {
    const { gm } = onTheLines();
    const menu = gm.say("!bz").last.text;
    const answer = gm.say("!bz selcted").last.text;
    expect(answer.replace("That is not a Battle Zones command.", "").trim()).toBe(menu);
  });

  test("does nothing to a later fight", () => {
    const game = onTheLines();
    const [attack, end] = [
      game.alice.button("Goblin", "melee"),
      game.gm.say("!bz").click("End the fight…").button("End it"),
    ];
    game.gm.click(end).click("Start the fight");
    seatOnLines(game);
    game.alice.click(attack);
    game.gm.click(end).click("Start the fight");
    expect(game.alice.last.text).toContain("an earlier fight");
    expect(game.unit("Brenna")).toMatchObject({ acting: true, budget: { actions: 1 } });
  });
});

describe("no input throws out of a handler", () => {
  test.each([
    ["lines", onTheLines],
    ["gridless", aboardShip],
    ["ground", duel],
  ])("%s: mangled buttons", (_rules, start) => {
    const game = start();
    game.gm.say("!bz").follow("More…", "Page setup…", "Options…", "Act for them", "Sheet", "GM corrections…");
    const commands = game.chat
      .flatMap(({ buttons }) => buttons.map(({ command }) => command))
      .filter((command) => !/^!bz (end|roll)/.test(command));
    const junk = fc.constantFrom(
      "",
      "null",
      "-1",
      "1e99",
      "__proto__",
      "constructor",
      "(++)",
      "()",
      "~",
      "true",
      "(",
      "|",
      " ",
      "9".repeat(400),
    );
    const mangled = fc.tuple(fc.constantFrom(...commands), fc.nat(), junk).map(([command, place, word]) => {
      const parts = command.split(/([\w~-]+)/);
      parts[3 + 2 * (place % Math.max(1, (parts.length - 3) / 2))] = word;
      return parts.join("");
    });
    game.dice.push(...Array(300).fill(10));
    const shown = game.chat.length;
    for (const content of fc.sample(mangled, { seed: 20, numRuns: 150 })) game.gm.say(content);
    expect(game.chat.length).toBeGreaterThan(shown + 90);
    expect(game.summary.phase).toMatch(/seating|fighting/);
  });

  test.each([
    "!bz nonsense",
    "!bz constructor",
    "!bz do",
    "!bz do (",
    `!bz do ${"(+".repeat(20_000)}${"+)".repeat(20_000)}`,
  ])("typed text %# is answered", (content) => {
    const game = onTheLines();
    expect(game.alice.say(content).last.text).toContain("That is not a Battle Zones command.");
  });

  test("a token with odd values", () => {
    const game = onTheLines();
    for (const odd of [
      { left: "here" },
      { width: 0, height: "" },
      { name: 12 },
      { lastmove: "a,b,,", left: 9e9 },
      { name: "x".repeat(5000) },
    ]) {
      game.change(game.all("graphic")[0], odd);
    }
    game.alice.click("End turn");
    expect(game.awaiting).toEqual(["Goblin"]);
  });

  test("a fault in the host is logged and told to the GM, and play goes on", () => {
    const game = duel();
    game.alice.click(/^Wasp/);
    expect(game.faults.splice(0)).toEqual([expect.stringContaining("did not expect a d20")]);
    expect(game.gm.last.text).toContain("met a fault");
    game.dice.push(20);
    game.alice.click(/^Wasp/);
    expect(game.unit("Wasp").hp).toBe(2);
  });

  test("other scripts' commands and plain chat get no answer", () => {
    const game = onTheLines();
    game.alice.news();
    game.alice.say("!bzz").say("!token-mod --help").say("say !bz");
    game.wait();
    expect(game.alice.news()).toBe("");
  });
});
