import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { readAppeals } from "../../src/authority/appeals";
import { FORMAT } from "../../src/authority/migrations";
import { openLedger } from "../../src/authority/ledger";
import { readLog } from "../../src/authority/log";
import { ambush, fight, host, MODULE, plain, RULE_SETS } from "./night.mjs";
import { placeUnder } from "./simulation/crowd.mjs";

const STORED = new URL("../fixtures/stored/", import.meta.url);
const FOLDERS = readdirSync(STORED).filter((name) => name.startsWith("format-"));
/** These left less room between the tokens on a line or in a zone, so the module spreads them within it. */
const CLOSELY_SPACED = ["format-1", "format-2"];
const system = { id: "practice", version: "1.0.0" };

const journalOf = ({ world }) => world.documents.journal[0].pages[0].text.content.replace(/<[^>]+>/g, "");

it("has fixtures of every format so far", () => {
  expect(FOLDERS.toSorted()).toEqual(Array.from({ length: FORMAT }, (_, index) => `format-${index + 1}`).toSorted());
});

it("leaves what a newer version kept of an ended fight, and puts the next log straight in the journal", async () => {
  const [encounter, aftermath] = [ambush(), JSON.stringify({ format: FORMAT + 1 })];
  encounter.scenes[0].flags[MODULE].aftermath = aftermath;
  const { table, gm } = await fight({ encounter, windows: ["gm"] });
  await table.run(gm.combat.delete());
  const { scenes, journal } = table.world.documents;
  expect(scenes[0].flags[MODULE].aftermath).toBe(aftermath);
  expect(journal.map(({ pages }) => pages[0].text.content)).toEqual([expect.stringContaining("Brenna")]);
  expect(gm.client.notifications[0].message).toMatch(/Forest Road.*newer/);
});

describe.each(FOLDERS)("a world saved in %s", (folder) => {
  const text = (name) => readFileSync(new URL(`${folder}/${name}.json`, STORED), "utf8");
  const fixture = (name) => JSON.parse(text(name));
  const summaryOf = ({ api, battle }) => plain(api.engine.summarize(battle));

  const fights = folder === "format-1" ? RULE_SETS : [...RULE_SETS, "phases"];

  it.each(fights)("opens the fight %s with its setup, log, request, notes and history", async (name) => {
    const { summary, world } = fixture(name);
    // With the recording's seed, this tab would draw the very ids that are stored.
    const night = await host({ encounter: { system, ...world }, seed: 9 });
    const { table, gm } = night;
    await table.settle(5000);
    // Anything but the lease would mean that a note of the tracker or a token's place had been misread.
    const saves = table.saves.map(({ kind, entries }) =>
      kind === "Token" ? kind : Object.keys(entries[0].flags?.[MODULE] ?? {}).join(),
    );
    const isSpacedAnew = CLOSELY_SPACED.includes(folder) && name !== "ground";
    expect(saves).toEqual(isSpacedAnew ? ["lease", "Token"] : ["lease"]);
    const placesIn = ({ scenes }) => scenes[0].tokens.map((token) => placeUnder(gm.battle.rules, token));
    expect(placesIn(table.world.documents)).toEqual(placesIn(fixture(name).world));
    // A summary may have gained fields since it was recorded.
    const opened = summaryOf(gm);
    expect(opened).toMatchObject(summary);

    const { ledger } = openLedger(night.records);
    expect([readLog(ledger).length, readAppeals(ledger).length]).toEqual([ledger.head.logged, 1]);
    const steps = ledger.head.steps.next;
    await gm.play(...Array(steps).fill({ type: "undo" }));
    expect(gm.battle.round).toBe(0);
    await gm.play(...Array(steps + 1).fill({ type: "redo" }), { type: "undo" });
    expect([summaryOf(gm), JSON.parse(night.records.head).format]).toEqual([opened, FORMAT]);
  });

  it("offers what an ended fight left, and imports its export", async () => {
    const { summary, world } = fixture("lines");
    world.scenes[0].flags = fixture("aftermath");
    world.combats[0] = { _id: world.combats[0]._id };
    const night = await host({ encounter: { system, ...world }, windows: true });
    const { gm } = night;
    const hasReport = !["format-1", "format-2"].includes(folder);
    await gm.click("After-action report");
    await gm.click("Keep it in the journal", "body");
    await gm.click("Put tokens back");
    expect(journalOf(night.table)).toContain(hasReport ? "1 of 2 down or out (Unit 2)." : "Unit 3 takes position");
    expect(gm.scene.tokens.map(({ x }) => x)).toEqual([800, 900, 1000, 1100]);

    await gm.openSetup();
    await gm.importFile(text("export"));
    night.combatId = gm.game.combats.find(({ started }) => started).id;
    expect(summaryOf(gm)).toMatchObject(summary);
  });
});

describe("as format 2 was released", () => {
  const fixture = (name) => JSON.parse(readFileSync(new URL(`format-2/${name}.json`, STORED), "utf8"));

  it("a fight keeps its terrain, and its orders wait after an undo until the GM goes on", async () => {
    const { summary, world } = fixture("orders");
    const night = await host({ encounter: { system, ...world }, seed: 9 });
    const { table, gm } = night;
    await table.settle(5000);
    expect(plain(gm.api.engine.summarize(gm.battle))).toMatchObject(summary);
    const terrain = [{ cover: true, hazard: "1d6 fire", gmNote: "A trapdoor" }];
    expect(gm.battle.terrain).toMatchObject(terrain);

    await gm.play({ type: "followOrders" });
    expect(gm.api.engine.summarize(gm.battle).awaiting).not.toEqual(summary.awaiting);
    await gm.play(...Array(openLedger(night.records).ledger.head.steps.next).fill({ type: "undo" }));
    await table.settle(5000);
    expect([gm.battle.round, gm.battle.terrain ?? []]).toEqual([0, []]);
  });

  it("a report that waits on its scene can be shared", async () => {
    const { world } = fixture("orders");
    world.scenes[0].flags = fixture("report");
    world.combats[0] = { _id: world.combats[0]._id };
    const { table, gm } = await host({ encounter: { system, ...world }, windows: true });
    await gm.click("After-action report");
    await gm.click("Share it with the players", "body");
    expect(journalOf(table)).toContain("1 of 2 down or out (Unit 3).");
  });
});
