import { describe, expect, it } from "vitest";
import { idOf } from "../support/headless.mjs";
import { ambush, attack, CHANNEL, end, fight, gather, move, other, readyFor, unit } from "./night.mjs";

const ROOMY = { options: { lines: { actions: 9 } } };
const isBattleSave = ({ entries }) => !!entries[0].flags?.["battle-zones"]?.head;

/** Sends a message as a player's own script could, and returns the codes of the refusals that came of it. */
async function forge(night, seat, ...messages) {
  const { term } = JSON.parse(night.records.lease);
  const codes = [];
  seat.game.socket.on(CHANNEL, ({ kind, error }) => kind === "refusal" && codes.push(error.code));
  for (const [index, message] of messages.entries())
    seat.game.socket.emit(CHANNEL, {
      kind: "order",
      id: `id${index}`,
      combat: night.combatId,
      term,
      retry: false,
      ...message,
    });
  await night.table.settle();
  return codes;
}

describe("a forged message", () => {
  const asGm = { user: idOf("Gamemaster"), userId: idOf("Gamemaster"), sender: { isGM: true } };

  it.each([
    ["acts for another's unit", { command: end("Pip"), ...asGm }, "notYours"],
    ["names no unit", { command: { type: "endTurn" } }, "notYours"],
    ["is a GM's command", { command: { type: "remove", unit: unit("Brenna") }, ...asGm }, "gmOnly"],
    ["overrides", { command: { ...move("Brenna", "rear"), override: true } }, "gmOnly"],
    ["undoes", { command: { type: "undo" } }, "gmOnly"],
    ["appeals for another's unit", { command: { type: "appeal", command: end("Pip") } }, "notYours"],
    ["has no command", {}, undefined],
    ["is malformed", { command: { type: "move", unit: unit("Brenna"), to: 7 } }, "invalid"],
    ["is not an object", { command: "undo" }, "invalid"],
    ["is oversized", { command: { ...other("Brenna"), padding: "x".repeat(1_000_000) } }, "messageTooLarge"],
    ["names no combat that exists", { combat: "none", command: end("Brenna") }, undefined],
  ])("that %s changes nothing", async (_name, message, code) => {
    const night = await fight();
    let codes;
    expect(await night.savesOf(async () => (codes = await forge(night, night.alice, message)))).toEqual([]);
    expect(codes).toEqual(code ? [code] : []);
  });

  it("cannot choose its dice", async () => {
    const night = await gather({ encounter: readyFor("ground") });
    const { table, gm, bob } = night;
    await table.run(gm.combat.startCombat());
    const units = gm.battle.units.map(({ id }) => id);
    await gm.play({ type: "approve", units }, { type: "presetSeat", units, at: [6, 5] });
    const wishes = { faces: [20], dice: 0, roll: 20 };
    gm.client.queueDice(2);
    bob.client.queueDice(20);
    const command = { type: "attack", unit: unit("Doc Imre"), targets: [unit("Ram")], ...wishes };
    expect(await forge(night, bob, { command, ...wishes })).toEqual([]);
    expect([night.events("hit"), night.events("missed")]).toMatchObject([[], [{ total: 3 }]]);
  });

  it("cannot answer as the GM, nor have the GM's refusal taken for another's", async () => {
    const night = await fight();
    const { table, alice, bob } = night;
    alice.game.socket.on(CHANNEL, (order) => {
      if (order.kind !== "order") return;
      const { id, term } = order;
      alice.game.socket.emit(CHANNEL, { kind: "refusal", id, term, to: idOf("Bob"), error: { code: "notYours" } });
      alice.game.socket.emit(CHANNEL, order);
    });
    table.onMessage = ({ payload, from, to }) => ({
      delay: payload.kind === "order" && from === "Bob" && to.name === "Gamemaster" ? 900 : 0,
    });
    expect(await bob.send(other("Pip"))).toBe("ok");
    expect(night.events("didOther")).toHaveLength(1);
  });

  it("cannot keep a dead tab's lease alive", async () => {
    const night = await fight();
    const { alice, bob } = night;
    alice.game.socket.on(
      CHANNEL,
      ({ kind, term }) => kind === "ping" && alice.game.socket.emit(CHANNEL, { kind: "pong", term }),
    );
    await night.gm.client.reload();
    await bob.play(other("Pip"));
  });

  it("cannot be replaced by a direct write to the battle", async () => {
    const { table, bob } = await fight();
    await expect(table.run(bob.combat.setFlag("battle-zones", "head", ""))).rejects.toThrow("lacks permission");
  });

  it("is cut off in a flood, while others play on", async () => {
    const night = await fight();
    const flood = Array.from({ length: 500 }, () => ({ command: end("Brenna") }));
    const forged = forge(night, night.alice, ...flood);
    const answer = night.bob.post(other("Pip"));
    const codes = await forged;
    expect(await answer).toBe("ok");
    expect(codes.filter((code) => code === "notItsTurn")).toHaveLength(40);
    expect(codes.filter((code) => code !== "notItsTurn")).toEqual(Array(5).fill("tooManyMessages"));
    await night.table.advance(5000);
    expect(await night.alice.send(end("Brenna"))).toBe("notItsTurn");
  });
});

describe.each([13, 14])("a token on Foundry %i", (generation) => {
  it("is put back when moved without the local check, at no cost", async () => {
    const night = await fight({ generation });
    const before = night.gm.battle;
    const saves = await night.savesOf(() =>
      night.table.run(night.bob.token("Pip").update({ x: 2500 }, { noHook: true })),
    );
    expect(saves.map(({ userId }) => userId)).toEqual([idOf("Bob"), idOf("Gamemaster")]);
    expect([night.lineUnder("Pip"), night.gm.battle]).toEqual(["allies rear", before]);
  });

  it("is left alone, with a word to the GM, when something moves it away each time", async () => {
    const night = await fight({ generation });
    const { gm, bob } = night;
    const teleport = () => bob.token("Pip").update({ x: 2500 }, { noHook: true });
    const hook = bob.client.Hooks.on(
      "updateToken",
      ({ _source: { name, x } }) => name === "Pip" && x !== 2500 && teleport(),
    );
    const saves = await night.savesOf(() => night.table.run(teleport()));
    expect(saves.length).toBeLessThan(25);
    expect(gm.client.notifications.map(({ message }) => message)).toEqual([expect.stringMatching(/keeps moving.*Pip/)]);
    bob.client.Hooks.off("updateToken", hook);
    await gm.play(end("Pip"));
    expect(night.lineUnder("Pip")).toBe("allies rear");
  });

  it("glides past enemies under dnd5e, which would cut its path short, and sends no command of its own", async () => {
    const night = await fight({ generation, encounter: { ...ambush(), system: { id: "dnd5e", version: "5.3.3" } } });
    const [logged, { gm }] = [night.log.length, night];
    const saves = await night.savesOf(() => gm.play({ type: "setSide", unit: unit("Goblin 3"), side: "allies" }));
    expect([night.lineUnder("Goblin 3"), night.log.length - logged]).toEqual(["allies far", 1]);
    expect(saves.filter(({ kind }) => kind === "Token")).toHaveLength(1);
  });

  it("is sent one line by an arrow key, and nowhere by an illegal drag", async () => {
    const night = await fight({ generation });
    const token = night.bob.token("Pip");
    await night.table.run(token.move({ x: 2300, y: 1700 }, { method: "dragging" }));
    expect(night.lineUnder("Pip")).toBe("allies rear");
    await night.table.run(token.move({ x: token.x - 100, y: token.y }, { method: "keyboard" }));
    expect([night.lineUnder("Pip"), night.bob.unit("Pip").budget.actions]).toEqual(["allies far", 0]);
  });

  it("is sent one line by a key that steps less than a grid space", async () => {
    const night = await fight({ generation });
    const token = night.bob.token("Pip");
    await night.table.run(token.move({ x: token.x - 50, y: token.y }, { method: "keyboard" }));
    expect(night.lineUnder("Pip")).toBe("allies far");
  });

  it("jumps to its place when another module stops its glide", async () => {
    const night = await fight({ generation });
    night.gm.client.Hooks.on("preMoveToken", (_token, { passed }) => passed.waypoints.at(-1).action === "displace");
    await night.bob.play(move("Pip", "far"));
    expect(night.lineUnder("Pip")).toBe("allies far");
  });
});

describe("a command", () => {
  it("counts once however often, and however late, its message is repeated", async () => {
    const night = await fight({ encounter: ambush(ROOMY) });
    night.table.onMessage = () => ({ repeat: 3, delay: 6000 });
    await night.bob.play(other("Pip"));
    expect(night.bob.unit("Pip").budget.actions).toBe(8);
  });

  it("stays refused when a copy of it arrives after it has become legal", async () => {
    const night = await fight();
    const copies = [];
    night.bob.game.socket.on(CHANNEL, (message) => message.kind === "order" && copies.push(message));
    expect(await night.alice.send(other("Brenna"))).toBe("notItsTurn");
    await night.gm.play(end("Pip"), end("Goblin 1"));
    expect(await forge(night, night.alice, ...copies)).toEqual(["notItsTurn"]);
    await night.gm.client.reload();
    await forge(night, night.alice, ...copies);
    await night.table.settle(5000);
    expect(night.events("didOther")).toEqual([]);
  });

  it("is sent once by a double click", async () => {
    const { table, bob } = await fight({ encounter: ambush(ROOMY), windows: ["bob"] });
    const click = (name, detail) =>
      bob.button(name).dispatchEvent(new bob.client.window.MouseEvent("click", { bubbles: true, detail }));
    await bob.click(/^Other/);
    click("Do it", 1);
    click("Do it", 1);
    await table.settle();
    click("End turn", 2);
    await table.settle();
    expect(bob.unit("Pip")).toMatchObject({ acting: true, budget: { actions: 8 } });
  });

  it("is judged on arrival when many click at once", async () => {
    const night = await fight({ encounter: ambush({ options: { lines: { turnOrder: "sides" } } }) });
    const { table, alice, bob } = night;
    const answers = [...["Brenna", "Oswin", "Ysolde"].map((name) => alice.post(other(name))), bob.post(other("Pip"))];
    expect(await table.run(Promise.all(answers))).toEqual(["ok", "ok", "ok", "ok"]);
  });

  it("changes nothing if its save fails, and can be tried again", async () => {
    const night = await fight({ windows: ["bob"] });
    const [before, cards] = [night.gm.battle, night.cards.length];
    night.table.failNextSave(isBattleSave);
    await night.bob.click(/^Other/);
    await night.bob.click("Do it");
    expect(night.bob.text(".bz-refusal")).toContain("could not be saved, so nothing happened");
    expect([night.gm.battle, night.cards.length]).toEqual([before, cards]);
    await night.bob.click("Try again");
    expect(night.events("didOther")).toHaveLength(1);
  });

  it("changes nothing if another module vetoes its save", async () => {
    const { gm, bob } = await fight();
    gm.client.Hooks.on("preUpdateCombat", () => false);
    expect(await bob.send(attack("Pip", "ranged", "Goblin 1"))).toBe("saveFailed");
    expect(gm.unit("Pip").budget.actions).toBe(1);
  });

  it("still moves its token when that save fails at first", async () => {
    const night = await fight();
    night.table.failNextSave(({ kind }) => kind === "Token");
    await night.bob.play(move("Pip", "far"));
    expect(night.lineUnder("Pip")).toBe("allies far");
  });
});

describe("the executing tab", () => {
  it("may freeze and wake: what it then saves is void, and is written over", async () => {
    const night = await fight({ encounter: ambush(ROOMY) });
    const { table, gm, bob, stall } = night;
    const helper = await night.join("Helper");
    stall(gm.client, 30_000);
    const answers = [];
    for (const command of [end("Pip"), end("Goblin 1"), other("Brenna")]) {
      const answer = (answers.length ? helper : bob).post(command);
      answers.push(await table.clock.until(answer));
    }
    const played = helper.battle;
    const saves = await night.savesOf(() => table.advance(30_000));

    expect(answers).toEqual(["ok", "ok", "ok"]);
    expect(saves.filter(isBattleSave).map(({ userId }) => userId)).toEqual([idOf("Gamemaster"), idOf("Helper")]);
    const newcomer = await night.join("Alice");
    expect([gm, bob, helper, newcomer].map(({ battle }) => battle)).toEqual(Array(4).fill(played));
    expect([night.tracker, night.events("turnEnded").length]).toEqual(["1 Brenna", 2]);
  });

  it("does not write over a save of its own that is slow to land", async () => {
    const night = await fight({ encounter: ambush(ROOMY) });
    const { table, gm, bob, stall } = night;
    stall(gm.client, 28_000, ["up"]);
    const first = bob.post(move("Pip", "far"));
    await table.advance(19_000);
    const second = gm.post({ type: "setDown", units: [unit("Oswin")], down: true });
    expect(await table.run(Promise.all([first, second]))).toEqual(["unconfirmed", "ok"]);
    expect(["moved", "fell"].map((type) => night.events(type).length)).toEqual([1, 1]);
    expect(table.errors.splice(0)).toEqual([expect.stringContaining("The server did not answer")]);
  });

  it("is replaced when it closes while its GM stays online in another", async () => {
    const night = await fight();
    const first = night.gm;
    night.gm = await night.join("Gamemaster");
    first.client.close();
    await night.table.run(night.gm.combat.nextTurn());
    await night.table.settle(3000);
    expect(night.bob.awaited).toEqual(["Goblin 1"]);
  });

  it("resumes seating after everybody reloads", async () => {
    const night = await gather({ windows: ["alice"] });
    const { table, gm, alice, bob } = night;
    await table.run(gm.combat.startCombat());
    await gm.play(
      ...["Goblin 8", "Goblin 7", "Goblin 6"].map((name) => ({ type: "seat", unit: unit(name), at: "rear" })),
    );
    for (const { client } of [gm, alice, bob]) await client.reload();
    expect(alice.awaited).toEqual(["Oswin"]);
    await alice.click(/^Far/i, ".bz-options");
    expect([night.lineUnder("Oswin"), night.lineUnder("Goblin 7")]).toEqual(["allies far", "enemies rear"]);
  });

  it("is missed when no GM is online, and catches up when one connects", async () => {
    const night = await fight({ windows: ["bob"] });
    const { table, gm, bob } = night;
    gm.client.close();
    await table.settle();
    expect(bob.text()).toContain("No GM is online");
    expect(await bob.send(other("Pip"))).toBe("noGm");
    await table.run(bob.token("Pip").move({ x: 1550, y: 1700 }));
    expect(night.lineUnder("Pip")).toBe("allies rear");

    await table.run(bob.combat.nextTurn());
    await night.join("Helper");
    expect(bob.awaited).toEqual(["Goblin 1"]);
    expect(bob.text()).not.toContain("No GM is online");
  });
});
