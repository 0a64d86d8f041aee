import { describe, expect, it } from "vitest";
import { ambush, end, fight, host, MODULE, move, readyFor, RULE_SETS, unit } from "./night.mjs";

async function exportedBy(gm) {
  await gm.click("Export the battle");
  return gm.client.downloads.at(-1).data;
}

/** Whom the tracker shows, and where every token stands. */
const looks = (night) => [night.tracker, night.gm.scene.tokens.map(({ _source: { x, y } }) => [x, y])];

describe("an exported battle", () => {
  it.each(RULE_SETS)(
    "under %s comes back after its combat has ended, with its tracker, log and undo steps",
    async (rules) => {
      const night = await host({ encounter: readyFor(rules) });
      const { table } = night;
      await night.improvise(25);
      const [battle, tracker, log] = [night.gm.battle, night.tracker, night.log];
      night.gm.client.close();
      const gm = (night.gm = await night.join("Gamemaster", true));
      const file = await exportedBy(gm);
      await table.run(gm.combat.delete());
      await gm.click("Put tokens back");

      await gm.openSetup();
      await gm.importFile(file);
      night.combatId = gm.game.combat.id;
      expect([gm.battle, night.tracker, night.log]).toEqual([battle, tracker, log]);
      await gm.play({ type: "undo" }, { type: "redo" });
      expect(gm.battle).toEqual(battle);
    },
  );

  it("replaces a running one after asking, and prevails over what the tracker has said since", async () => {
    const night = await fight({ windows: ["gm"] });
    const { table, gm, bob } = night;
    await gm.play(move("Pip", "far"), end("Pip"), { type: "setDown", units: [unit("Goblin 4")], down: true });
    const [battle, before, file] = [gm.battle, looks(night), await exportedBy(gm)];
    await table.run(gm.combat.nextRound());
    await table.run(gm.combatant("Goblin 4").update({ defeated: false }));
    await table.run(gm.combatant("Goblin 5").update({ defeated: true, initiative: 30 }));
    await table.run(gm.combatant("Goblin 6").delete());
    const later = gm.battle;

    await gm.openSetup();
    await gm.importFile(file);
    await gm.click("No", "dialog");
    expect(bob.battle).toEqual(later);
    await gm.importFile(file);
    await gm.click("Yes", "dialog");
    expect([bob.battle, looks(night)]).toEqual([battle, before]);
    expect(gm.combat.turns.filter(({ isDefeated }) => isDefeated).map(({ name }) => name)).toEqual(["Goblin 4"]);
  });

  it("reaches every open tab when it has been edited, and the next command keeps the edit", async () => {
    const night = await fight({ windows: ["gm"] });
    const { gm, alice, bob } = night;
    const [file, key] = [JSON.parse(await exportedBy(gm)), `unit_${unit("Pip")}`];
    file.records[key] = JSON.stringify({ ...JSON.parse(file.records[key]), at: "far" });
    await gm.openSetup();
    await gm.importFile(JSON.stringify(file));
    await gm.click("Yes", "dialog");
    expect([gm, alice, bob].map((seat) => seat.unit("Pip").at)).toEqual(["far", "far", "far"]);
    await bob.play(end("Pip"));
    expect([JSON.parse(night.records[key]).at, night.lineUnder("Pip")]).toEqual(["far", "allies far"]);
  });

  it("takes nothing from the phases of the battle that it replaces", async () => {
    const night = await fight({ encounter: ambush({ options: { lines: { turnOrder: "sides" } } }), windows: ["gm"] });
    const { gm, bob } = night;
    const [battle, file] = [gm.battle, await exportedBy(gm)];
    await gm.play({ type: "endPhase" });
    expect(night.records.phase).toContain("states");
    await gm.openSetup();
    await gm.importFile(file);
    await gm.click("Yes", "dialog");
    expect(bob.battle).toEqual(battle);
  });

  it("leaves out a unit whose token has been deleted", async () => {
    const night = await fight({ windows: ["gm"] });
    const { table, gm } = night;
    const file = await exportedBy(gm);
    await table.run(gm.combat.delete());
    await table.run(gm.token("Pip").delete());
    await gm.openSetup();
    await gm.importFile(file);
    night.combatId = gm.game.combat.id;
    expect([gm.unit("Pip").status, night.tracker]).toEqual(["gone", "1 Goblin 1"]);
  });

  it("is refused with the cause if damaged, foreign, newer or oversized, and nothing is touched", async () => {
    const night = await fight({ windows: ["gm"] });
    const { gm } = night;
    const file = await exportedBy(gm);
    const changed = (records) => JSON.stringify({ ...JSON.parse(file), records: { ...night.records, ...records } });
    await gm.openSetup();
    for (const [cause, ...upload] of [
      ["not whole JSON", file.slice(0, 900)],
      ["not a battle exported", '{"name": "Goblin", "type": "npc"}'],
      ["newer Battle Zones (format 99)", changed({ head: '{"format": 99}' })],
      ["damaged at", changed({ [`unit_${unit("Pip")}`]: '{"id": 3}' })],
      [
        `damaged at "unit_${unit("Pip")}"`,
        changed({ [`unit_${unit("Pip")}`]: night.records[`unit_${unit("Brenna")}`].replace(unit("Brenna"), "other") }),
      ],
      ['damaged at "step_1"', changed({ step_0: night.records.step_1, step_1: night.records.step_0 })],
      ["larger than 20 MB", file, 20 * 1024 * 1024 + 1],
      ["tokens are on this scene", file.replaceAll("xxx", "yyy")],
    ]) {
      expect(await night.savesOf(() => gm.importFile(...upload))).toEqual([]);
      expect(gm.text(".battle-zones-setup [role=alert]")).toContain(cause);
    }
  });
});

describe("stored data that cannot be read", () => {
  it.each([
    ["corrupt", `unit_${unit("Pip")}`, { hit: "by a macro" }, "storedDamaged", "is damaged at"],
    ["newer", "head", '{"format": 99}', "storedNewer", "newer Battle Zones"],
  ])("is reported when %s and left as it is, until the GM starts afresh", async (_kind, key, value, code, text) => {
    const night = await fight({ windows: ["gm"] });
    const { table, gm, bob } = night;
    await table.run(gm.combat.setFlag(MODULE, key, value));
    const records = structuredClone(night.records);
    expect(await bob.send(end("Pip"))).toBe(code);
    await table.run(gm.combat.nextTurn());
    await gm.client.reload();
    await table.run(bob.token("Pip").move({ x: 700, y: 500 }));
    await table.settle(5000);
    expect(gm.text(".bz-refusal")).toContain(text);
    expect([night.records, bob.token("Pip").x]).toEqual([records, 700]);
    expect(JSON.parse(await exportedBy(gm)).records).toEqual(records);

    await gm.click("Start afresh");
    await gm.click("Yes", "dialog");
    expect([bob.battle.round, bob.awaited]).toEqual([0, ["Goblin 8"]]);
  });

  it.each([
    ['{"format": 1, "enabled": true, "rules": "chess"}', "is damaged at"],
    ['{"format": 99, "enabled": true}', "newer Battle Zones"],
  ])("in the scene setup %s is reported and left, until the GM resets it", async (setup, text) => {
    const encounter = ambush();
    encounter.scenes[0].flags[MODULE].setup = setup;
    const night = await host({ encounter, windows: true });
    const { table, gm } = night;
    expect(await night.savesOf(() => table.run(gm.combat.startCombat()))).toHaveLength(1);
    await gm.openSetup();
    expect(gm.text(".battle-zones-setup")).toContain(text);
    await gm.click(/Export/, ".battle-zones-setup");
    expect(JSON.parse(gm.client.downloads[0].data).records).toEqual({ setup });

    await gm.click("Start afresh", ".battle-zones-setup");
    await gm.click("Yes", "dialog");
    await gm.change(gm.client.document.querySelector('.battle-zones-setup [name="enabled"]'), true);
    expect(gm.awaited).toEqual(["Oswin"]);
  });

  it("in the log, the undo steps or the host's notes does not stop the fight", async () => {
    const night = await fight({ windows: ["gm"] });
    const { table, gm } = night;
    const keys = Object.keys(night.records).filter((key) =>
      /^(log_|step_|seen_|tracker|appeals|lease|stamp)/.test(key),
    );
    await table.run(gm.combat.update({ flags: { [MODULE]: Object.fromEntries(keys.map((key) => [key, "{]"])) } }));
    expect(await gm.send({ type: "undo" })).toBe("storedDamaged");
    await night.bob.play(move("Pip", "far"));
    await gm.click("Log");
    expect(gm.text(".bz-log")).toContain("Pip moves");
  });
});
