import { expect, it } from "vitest";
import { ambush, attack, end, fight, host, isRefused, move, readyFor, setupFlags, unit } from "./night.mjs";

const cardsOf = (seat) => seat.text(".battle-zones-card").split("\n").slice(1);
const roomy = (more) => ambush({ options: { lines: { actions: 3 } }, ...more });
const fell = (name) => ({ type: "setDown", units: [unit(name)], down: true });
const wound = (night, name) => night.table.run(night.gm.token(name).actor.update({ "system.attributes.hp.value": 0 }));

it("a unit's turn is one chat card, with portraits and the result first", async () => {
  const night = await fight({ encounter: roomy(), windows: ["alice"] });
  const { alice, bob, gm } = night;
  await night.table.run(Promise.all([bob.post(move("Pip", "front")), bob.post(attack("Pip", "melee", "Goblin 1"))]));
  await wound(night, "Goblin 1");
  await bob.play(end("Pip"));
  await gm.play(end("Goblin 1"));
  await alice.play(move("Brenna", "rear"));
  expect(cardsOf(alice)).toEqual([
    "Pip Round 1 Goblin 1 is down. Pip moves to the front line. Pip uses a melee attack on Goblin 1.",
    "Brenna Round 1 Brenna moves to the rear line.",
  ]);
  const portraits = [...alice.client.document.querySelectorAll(".battle-zones-card img")];
  expect(portraits.map((image) => image.getAttribute("src"))).toEqual(
    ["rogue", "goblin", "fighter"].map((art) => `art/${art}.svg`),
  );
});

it("a frozen GM's late update of a card erases no step that another GM has told", async () => {
  const night = await fight({ encounter: roomy() });
  const { table, bob, gm, cards } = night;
  await night.join("Helper");
  await bob.play(move("Pip", "front"));
  gm.client.Hooks.once("preUpdateChatMessage", () => void night.stall(gm.client, 30_000));
  void bob.post({ type: "other", unit: unit("Pip") });
  await table.advance(1000);
  await bob.play(attack("Pip", "melee", "Goblin 1"));
  expect(cards.filter(({ content }) => content.includes("melee attack on Goblin 1"))).toHaveLength(1);
});

it("a step after an undo starts a new card", async () => {
  const { alice, bob, gm } = await fight({ encounter: roomy(), windows: ["alice"] });
  await bob.play(move("Pip", "front"));
  await gm.play({ type: "undo" });
  await bob.play(move("Pip", "far"));
  expect(cardsOf(alice)).toEqual([
    "Pip Round 1 Pip moves to the front line.",
    "The GM undoes: Pip moves to the front line.",
    "Pip Round 1 Pip moves to the far line.",
  ]);
});

it("a hidden unit's turn has no heading, and reaches no player", async () => {
  const night = await fight({ encounter: roomy(), windows: ["alice"] });
  const { alice, gm } = night;
  await gm.play(
    { type: "setHidden", units: [unit("Goblin 3")], hidden: true },
    { type: "setTurn", unit: unit("Goblin 3") },
  );
  await gm.play(move("Goblin 3", "far"));
  await wound(night, "Oswin");
  expect(cardsOf(alice).at(-1)).toBe("Oswin is down.");
  expect(JSON.stringify(night.cards.filter(({ whisper }) => whisper.length === 0))).not.toContain("Goblin3");
});

it("a player's forged card is not added to", async () => {
  const night = await fight({ encounter: roomy() });
  await night.bob.play(move("Pip", "front"));
  await night.table.run(
    night.bob.client.window.ChatMessage.create({ content: "Forged", flags: night.cards.at(-1).flags }),
  );
  await night.bob.play(move("Pip", "rear"));
  expect(night.cards.at(-1).content).toBe("Forged");
});

it("the GM turns chat down to results, and the log keeps the steps", async () => {
  const night = await fight({ encounter: roomy(), windows: ["gm"] });
  const { gm, bob } = night;
  await gm.openSetup();
  await gm.change(gm.client.document.querySelector("[name=resultsOnly]"), true);
  await bob.play(move("Pip", "front"), attack("Pip", "melee", "Goblin 1"));
  await wound(night, "Goblin 1");
  expect(cardsOf(gm)).toEqual(["Pip Round 1 Goblin 1 is down."]);
  await gm.click("Log");
  expect(gm.text(".bz-log")).toContain("Pip moves to the front line.");
});

it("a Ground Grid turn's card keeps each of its rolls", async () => {
  const night = await host({ encounter: readyFor("ground") });
  const { gm } = night;
  await night.improvise(1);
  const { id } = gm.battle.units.find(({ acting, type }) => acting && type !== "artillery");
  await gm.play({ type: "place", unit: id, at: [0, 0] }, { type: "place", unit: unit("Ram"), at: [0, 1] });
  await gm.play({ type: "correct", unit: id, attacks: 2 });
  const shot = { type: "attack", unit: id, targets: [unit("Ram")], override: true };
  await gm.play(shot, shot);
  expect(night.cards.filter(({ rolls }) => rolls.length > 0).at(-1).rolls).toHaveLength(2);
});

it("End turn stays while the GM has another unit picked", async () => {
  const { gm } = await fight({ windows: ["gm"] });
  await gm.change(gm.panel.querySelector("[data-change=pick]"), unit("Goblin 4"));
  await gm.click("End Pip's turn");
  expect(gm.awaited).toEqual(["Goblin 1"]);
});

it("the GM changes a side's colour, and the players' boards follow", async () => {
  const { gm, alice } = await fight({ windows: ["gm", "alice"] });
  await gm.change(gm.panel.querySelector("[data-side=enemies]"), "#aa33cc");
  const goblin = alice.panel.querySelector(`.bz-piece[data-unit="${unit("Goblin 1")}"]`);
  expect(goblin.getAttribute("style")).toContain("#aa33cc");
  expect(alice.panel.querySelector('polyline[stroke="#aa33cc"]')).not.toBeNull();
});

it("namesakes are numbered alike for everyone, with no gap for a hidden one", async () => {
  const encounter = ambush();
  for (const token of encounter.scenes[0].tokens.filter(({ name }) => /Goblin [1-3]/.test(name)))
    Object.assign(token, { hidden: token.name === "Goblin 2", name: "Goblin" });
  const { bob } = await fight({ encounter, windows: ["bob"] });
  await bob.click(/^Ranged or thrown/);
  expect(bob.text(".bz-options .bz-option-text > span").split("\n").slice(0, 3).sort()).toEqual([
    "Goblin (1)",
    "Goblin (2)",
    "Goblin 4",
  ]);
});

it("the sheet's reach table marks the fallen", async () => {
  const { gm } = await fight({ windows: ["gm"] });
  await gm.play(fell("Goblin 4"));
  await gm.openSheet("Pip");
  expect(
    gm
      .text(".bz-reach th")
      .split("\n")
      .filter((row) => row.includes("Down")),
  ).toEqual(["Goblin 4 Down"]);
});

it("a unit with a free Move left is not told to end its turn", async () => {
  const encounter = ambush();
  encounter.scenes[0].flags = setupFlags({ options: { lines: { freeMoves: 1 } } });
  const { bob } = await fight({ encounter, windows: ["bob"] });
  await bob.play(attack("Pip", "ranged", "Goblin 1"));
  expect([isRefused(bob.button(/^Move/)), bob.text(".bz-remark")]).toEqual([
    false,
    "Pip has no actions left. Use its free Move, or end the turn.",
  ]);
});

it("says once that no GM is online, and offers another try when one is back", async () => {
  const night = await fight({ windows: ["bob"] });
  const { bob, gm } = night;
  gm.client.close();
  await night.table.settle();
  await bob.click("End turn");
  expect(bob.text().match(/No GM is online/g)).toHaveLength(1);
  await night.join("Gamemaster");
  await night.table.settle(6000);
  expect(bob.text()).not.toContain("No GM");
  await bob.click("Try again");
  expect(bob.awaited).toEqual(["Goblin 1"]);
});
