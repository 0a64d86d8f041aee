import { describe, expect, it } from "vitest";
import { readyEncounter } from "../support/headless.mjs";
import { end, fight, gather, readyFor, unit } from "./night.mjs";

const hide = (name) => ({ type: "setHidden", units: [unit(name)], hidden: true });

async function event({ windows = [], deployed = true } = {}) {
  const night = await gather({ encounter: readyFor("ground"), windows });
  const { table, gm } = night;
  await table.run(gm.combat.startCombat());
  const places = gm.battle.units.map(({ id, name }) => ({ unit: id, at: [name === "Bastion" ? 1 : 0, 0] }));
  if (deployed) await gm.play({ type: "approve" }, { type: "deploy", places });
  return night;
}

const cardsSeenBy = ({ game }, from) =>
  game.messages.contents
    .slice(from)
    .filter(({ visible }) => visible)
    .map(({ content, isRoll }) => content.replace(/(<[^>]+>|\s)+/g, " ").trim() + (isRoll ? " [roll]" : ""));

describe("a hidden unit", () => {
  it("acts, and is undone, in whispers to the GM and its own player", async () => {
    const { gm, alice, bob, cards } = await event();
    await gm.play(hide("Kestrel"));
    const from = cards.length;
    const effect = { type: "words", text: "A bomb" };
    await gm.play({ type: "special", unit: unit("Kestrel"), dc: 0, effect }, { type: "undo" });
    const told = [
      expect.stringMatching(/^Kestrel.*A bomb$/),
      expect.stringMatching(/^The GM undoes.*Kestrel.*A bomb$/),
    ];
    expect([gm, alice, bob].map((seat) => cardsSeenBy(seat, from))).toEqual([told, told, []]);
  });

  it("shows the others what it has done to them, without its roll", async () => {
    const { gm, bob, cards } = await event();
    await gm.play(hide("Bastion"), { type: "correct", unit: unit("Wisp"), hp: 1 });
    const from = cards.length;
    const effect = { type: "heal", targets: [unit("Wisp")] };
    await gm.play({ type: "special", unit: unit("Bastion"), dc: 0, effect, override: true });
    expect(cardsSeenBy(bob, from)).toEqual(["Wisp is back to 1 HP."]);
    expect(cardsSeenBy(gm, from)[1]).toMatch(/^Bastion.*succeeds.*Allowed by the GM/);
  });

  it("is charged for a roll whose card has no dice, though its player reloads before the GM hears of it", async () => {
    const night = await fight({ encounter: readyEncounter("lines", { withGame: true }), windows: ["bob"] });
    const { table, gm, bob } = night;
    await gm.play(hide("Pip"));
    await bob.click(/^Shortbow/);
    table.onMessage = () => ({ drop: true });
    await bob.click(/^Goblin 1/, ".bz-options");
    await bob.client.reload();
    expect(night.events("attacked")).toMatchObject([{ unit: unit("Pip"), item: "Shortbow" }]);
  });

  it("hides its passenger's token, and shows it again", async () => {
    const { table, gm, bob } = await event();
    await gm.play({ type: "embark", unit: unit("Kestrel"), carrier: unit("Mule") });
    for (const hidden of [true, false]) {
      await table.run(gm.token("Mule").update({ hidden }));
      await table.settle();
      expect([bob.token("Kestrel").hidden, bob.combatant("Kestrel").hidden]).toEqual([hidden, hidden]);
    }
  });

  it("leaves a player's panel and log the same, whoever it is and whatever it does", async () => {
    const shown = [];
    for (const [unitType, side, at] of [
      ["tank", "Cabal", [1, 1]],
      ["infantry", "Pirates", [9, 9]],
    ]) {
      const { gm, alice, cards } = await event({ windows: ["alice"] });
      const from = cards.length;
      const id = unit("Bastion");
      await gm.play(hide("Bastion"), { type: "assign", units: [id], unitType }, { type: "setSide", unit: id, side });
      await gm.play({ type: "place", unit: id, at }, { type: "setObjective", name: "Hill" });
      await gm.play({ type: "score", name: "Hill", side, amount: 1 }, { type: "endPhase" }, { type: "endPhase" });
      await gm.play(end("Bastion"), { type: "withdraw", side });
      await alice.click("Log");
      shown.push([alice.text(), alice.text("#battle-zones-log"), cardsSeenBy(alice, from)]);
    }
    expect(shown[0][1]).toContain("Objective: Hill");
    expect(shown[0]).toEqual(shown[1]);
  });
});
