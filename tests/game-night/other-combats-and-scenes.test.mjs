import { describe, expect, it } from "vitest";
import { idOf, startHeadless } from "../support/headless.mjs";
import {
  ambush,
  CHANNEL,
  COMBAT,
  end,
  fight,
  gather,
  host,
  MODULE,
  move,
  readyFor,
  RULE_SETS,
  SCENE,
  setupFlags,
  unit,
} from "./night.mjs";

const SECOND = idOf("Second");

/** The ambush's combat once more, on another scene or the same. */
function secondCombat(sceneId) {
  const [{ combatants }] = ambush().combats;
  return { _id: SECOND, combatants: combatants.map((row) => ({ ...row, sceneId })) };
}

async function startSecond({ table, gm }, at) {
  await table.run(gm.game.combats.get(SECOND).startCombat());
  const units = gm.api.getBattle(SECOND).units.map(({ id }) => id);
  expect(await gm.send({ type: "presetSeat", units, at }, SECOND)).toBe("ok");
}

describe("several combats", () => {
  it("run at once on a scene and its duplicate, whose tokens have the same ids", async () => {
    const night = await fight();
    const { table, gm, bob } = night;
    const copy = await table.run(gm.scene.clone({ name: "Copy", active: false }, { save: true }));
    const pip = copy.tokens.get(unit("Pip"));
    await table.run(pip.move({ x: 700, y: 500 }));
    expect([pip.x, night.lineUnder("Pip")]).toEqual([700, "allies rear"]);

    await table.run(gm.client.window.Combat.create(secondCombat(copy.id), { keepId: true }));
    await startSecond(night, "front");
    const answers = [bob.post(move("Pip", "far")), bob.post(end("Pip"), SECOND)];
    expect(await table.run(Promise.all(answers))).toEqual(["ok", "ok"]);
    expect([night.lineUnder("Pip"), night.tracker]).toEqual(["allies far", "1 Pip"]);
    expect([pip.x > 1400, gm.game.combats.get(SECOND).combatant.name]).toEqual([true, "Goblin 1"]);

    await table.run(copy.delete());
    expect(await bob.send(end("Pip"), SECOND)).toBe("noBattle");
    await bob.play(end("Pip"));
  });

  it("do not pull a token that they share to and fro", async () => {
    const encounter = ambush();
    encounter.combats.push(secondCombat(SCENE));
    const night = await fight({ encounter });
    await startSecond(night, "front");
    expect(night.lineUnder("Pip")).toBe("allies rear");
  });
});

it("frees the tokens when disabled in mid-fight, and takes the battle up again when enabled", async () => {
  const night = await fight({ windows: ["bob"] });
  const { table, gm, bob } = night;
  await bob.play(move("Pip", "far"));
  await table.run(gm.scene.update({ flags: setupFlags({ enabled: false }) }));
  const saves = await night.savesOf(async () => {
    await table.run(bob.token("Pip").move({ x: 2500, y: 900 }));
    await table.run(bob.combat.nextTurn());
  });
  expect([saves.length, bob.panel, await bob.send(end("Pip"))]).toEqual([2, null, "noBattle"]);

  await table.run(gm.scene.update({ flags: setupFlags({}) }));
  expect([night.lineUnder("Pip"), bob.awaited, bob.panel === null]).toEqual(["allies far", ["Goblin 1"], false]);
});

it.each(RULE_SETS)("leaves a working world when removed in mid-fight under %s", async (rules) => {
  const encounter = readyFor(rules);
  const night = await host({ encounter });
  await night.improvise(15);
  const { documents } = night.table.world;
  const flags = JSON.stringify(documents, (key, value) =>
    key === MODULE ? Object.values(value).map((record) => typeof record) : value,
  );
  expect(flags).not.toMatch(/"battle-zones":\[[^\]]*"object"/);
  expect(documents.scenes[0].regions).toHaveLength(encounter.scenes[0].regions?.length ?? 0);

  const table = startHeadless({ encounter: { ...encounter, ...structuredClone(documents) } });
  Object.assign(table.world.manifest, { id: "another-module", esmodules: [], languages: [] });
  const { game } = await table.join("Gamemaster");
  const { token } = game.combat.combatant;
  await table.run(token.move({ x: 0, y: 0 }));
  await table.run(game.combat.nextRound());
  expect([game.modules.has(MODULE), token.x, game.combat.round]).toEqual([false, 0, night.gm.combat.round + 1]);
  expect(table.errors).toEqual([]);
  table.close();
});

it.each([13, 14])("does nothing at all on other scenes, on Foundry %i", async (generation) => {
  const encounter = ambush();
  encounter.scenes[0].flags = {};
  const night = await gather({ encounter, generation, windows: ["gm"] });
  const { table, gm, bob } = night;
  const messages = [];
  bob.game.socket.on(CHANNEL, (message) => messages.push(message));
  const acts = [
    () => gm.combat.startCombat(),
    () => bob.token("Pip").move({ x: 2500, y: 900 }),
    () => bob.combat.nextTurn(),
    () => gm.combatant("Goblin 1").update({ defeated: true }),
    () => gm.token("Goblin 2").actor.update({ "system.attributes.hp.value": 0 }),
    () => gm.token("Goblin 3").update({ hidden: true }),
    () => gm.game.combats.get(COMBAT).delete(),
  ];
  for (const act of acts) {
    await table.run(act());
    await table.settle(30_000);
    expect(gm.client.document.querySelector(".battle-zones")).toBeNull();
  }
  expect([table.saves.length, messages, gm.client.notifications, table.warnings]).toEqual([acts.length, [], [], []]);
  expect(JSON.stringify(table.world.documents)).not.toContain(MODULE);
});
