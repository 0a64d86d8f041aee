import { describe, expect, it } from "vitest";
import { accept } from "../../src/authority/accept";
import { GM, keeper } from "../authority/keeper.mjs";
import { seededRandom } from "../support/virtual-clock.mjs";
import { attack, end, fight, GENERATIONS, host, MODULE, move, RULE_SETS } from "./night.mjs";
import { crowdedEncounter } from "./simulation/crowd.mjs";

const kinds = (saves) => saves.map(({ kind }) => kind).sort();
const bytes = (saves) =>
  saves.reduce((sum, { entries, options }) => sum + Buffer.byteLength(JSON.stringify([entries, options])), 0);

describe.each(GENERATIONS)("on Foundry %i", (generation) => {
  it("a click makes one save of the battle, and one chat message at most", async () => {
    const night = await fight({ generation });
    const cost = async (seat, command) => kinds(await night.savesOf(() => seat.play(command)));
    expect(await cost(night.bob, attack("Pip", "ranged", "Goblin 1"))).toEqual(["ChatMessage", "Combat"]);
    expect(await cost(night.bob, end("Pip"))).toEqual(["Combat"]);
    expect(await cost(night.gm, move("Goblin 1", "rear"))).toEqual(["ChatMessage", "Combat", "Token"]);
    expect(await cost(night.gm, { type: "undo" })).toEqual(["ChatMessage", "Combat", "Token"]);
    expect(await night.savesOf(() => night.bob.send(end("Pip")))).toEqual([]);
  });

  it("a slip moves its tokens in one write", async () => {
    const night = await fight({ generation, lines: { "Goblin 2": "rear" } });
    await night.gm.play(end("Pip"));
    const saves = await night.savesOf(() => night.gm.play(move("Goblin 1", "rear")));
    expect(kinds(saves)).toEqual(["ChatMessage", "Combat", "Token"]);
    expect(saves.find(({ kind }) => kind === "Token").entries.length).toBeGreaterThanOrEqual(7);
    expect(night.lineUnder("Goblin 8")).toBe("enemies front");
  });
});

/** Plays on in the records alone, which is quick, and puts the result where the module stores it. */
async function fastForward({ table, gm, records }, commands) {
  const kept = keeper(structuredClone(records));
  let { ledger } = kept;
  const random = seededRandom(1);
  const seated = kept.battle.units.filter(({ at }) => at !== null);
  const pick = () => seated[Math.floor(random() * seated.length)];
  for (let index = 0; index < commands; index++) {
    const { id, at } = pick();
    const order = { id: `order ${index}`, sender: GM, command: { type: "place", unit: id, at } };
    const { ok, changes, battle } = accept(ledger, order, "block").complete([]);
    expect(ok).toBe(true);
    // Reading 200 units back for each command would take most of the time.
    ledger = { records: Object.assign(kept.records, changes), head: JSON.parse(changes.head), battle };
  }
  expect(kept.battle).toEqual(ledger.battle);
  await table.run(gm.combat.update({ flags: { [MODULE]: kept.records } }));
}

it.each(RULE_SETS)(
  "a one-unit command under %s writes at most 4 KB and a 1.5 KB chat card among 200 units, also after 2,000 commands",
  async (rules) => {
    const night = await host({
      encounter: crowdedEncounter({ rules, units: 200, players: 2, turnOrder: "initiative" }),
    });
    const { table, gm } = night;
    await table.run(gm.combat.startCombat());
    const units = gm.battle.units.map(({ id }) => id);
    const seats = gm.api.engine
      .choices(gm.battle, units[0])
      .map(({ command }) => command.at)
      .filter(Boolean);
    if (rules === "ground") await gm.play({ type: "approve", units });
    for (const [index, at] of seats.slice(0, 3).entries())
      await gm.play({ type: "presetSeat", units: units.filter((_, place) => place % 3 === index), at });

    const savesOfTurn = async () => {
      const [id] = gm.api.engine.summarize(gm.battle).awaiting;
      const written = [];
      for (const type of ["attack", "endTurn"]) {
        const { command } = gm.api.engine
          .choices(gm.battle, id)
          .find(({ command, verdict }) => verdict.ok && command.type === type);
        written.push(await night.savesOf(() => gm.play(command)));
      }
      const { id: mover, at } = gm.battle.units.findLast((unit) => unit.at !== null);
      const place = { type: "place", unit: mover, at: seats.find((seat) => String(seat) !== String(at)) };
      const saves = await night.savesOf(() => gm.play(place));
      return [...written, saves.filter(({ kind }) => kind !== "Token")];
    };
    const early = await savesOfTurn();
    await fastForward(night, 2000);
    const late = await savesOfTurn();
    expect(night.log.length).toBeGreaterThan(2000);
    const largest = (isCounted) => Math.max(...[...early, ...late].map((saves) => bytes(saves.filter(isCounted))));
    expect(largest(({ kind }) => kind !== "ChatMessage")).toBeLessThanOrEqual(4096);
    expect(largest(({ kind }) => kind === "ChatMessage")).toBeLessThanOrEqual(1536);
  },
);

it.each(RULE_SETS)(
  "a change of phase under %s writes at most 40 KB among 200 units, as does its undo",
  async (rules) => {
    const night = await host({ encounter: crowdedEncounter({ rules, units: 200, players: 2 }) });
    const { table, gm } = night;
    await table.run(gm.combat.startCombat());
    const units = gm.battle.units.map(({ id }) => id);
    const { at } = gm.api.engine.choices(gm.battle, units[0]).find(({ command }) => command.at).command;
    if (rules === "ground") await gm.play({ type: "approve", units });
    await gm.play({ type: "presetSeat", units, at });
    for (const type of ["endPhase", "endPhase", "undo"])
      expect(bytes(await night.savesOf(() => gm.play({ type })))).toBeLessThanOrEqual(40_000);
  },
);
