import { followHost } from "../../src/authority/saves";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { exportBattle, importBattle } from "../../src/authority/battle-file";
import { readLog } from "../../src/authority/log";
import { choices, summarize, createBattle } from "../../src/public-engine";
import { BATTLES } from "./battles.mjs";
import { keeperOf, GM, keeper } from "./keeper.mjs";

const [UNDO, REDO] = [{ type: "undo" }, { type: "redo" }];

function legalCommand(battle, number) {
  const [id] = summarize(battle).awaiting;
  const legal = choices(battle, id).filter(({ command, verdict }) => verdict.ok && command.type !== "flee");
  return legal[number % legal.length].command;
}

describe.each(BATTLES)("under %s", (_rules, start) => {
  it("undoes a hundred commands and no more, and redoes them all", () => {
    const kept = keeperOf(start);
    const battles = [start];
    for (let step = 0; step < 110; step++) battles.push(kept.send(legalCommand(kept.battle, step * 7)).battle);
    for (let step = 109; step >= 10; step--) expect(kept.send(UNDO).battle).toEqual(battles[step]);
    expect(kept.codeOf(UNDO)).toBe("nothingToUndo");
    for (let step = 11; step <= 110; step++) expect(kept.send(REDO).battle).toEqual(battles[step]);
    expect(kept.codeOf(REDO)).toBe("nothingToRedo");
  });

  it("behaves as two stacks of whole battles, whatever the mix of commands, host changes, undo and redo", () => {
    const DEPTH = 6;
    const acts = fc.array(
      fc.tuple(fc.constantFrom("play", "play", "play", "undo", "undo", "redo", "follow"), fc.nat()),
      { minLength: 20, maxLength: 50 },
    );
    const property = fc.property(acts, (script) => {
      const kept = keeperOf(start, { log: 20, undo: DEPTH });
      let [past, now, future] = [[], start, []];
      for (const [index, [act, number]] of script.entries()) {
        if (act === "play") {
          [past, future] = [[...past, now].slice(-DEPTH), []];
          now = kept.send(legalCommand(now, number)).battle;
        } else if (act === "follow") {
          const newcomer = {
            id: `new ${index}`,
            side: "allies",
            initiative: number % 25,
            type: "tank",
            at: start.units[0].at,
          };
          const rename = { type: "rename", unit: now.units[number % 6].id, name: `name ${index}` };
          now = kept.follow([number % 2 ? rename : { type: "join", units: [newcomer] }], false).battle;
        } else {
          const [from, to] = act === "undo" ? [past, future] : [future, past];
          expect(kept.send({ type: act }).ok).toBe(from.length > 0);
          if (from.length > 0) to.push(now);
          now = from.pop() ?? now;
        }
        expect(kept.battle).toEqual(now);
      }
      expect(
        Object.entries(kept.records).filter(([key, text]) => !/^\w+$/.test(key) || typeof text !== "string"),
      ).toEqual([]);
      const { ledger } = importBattle(exportBattle(kept.records));
      expect([ledger.battle, ledger.head, readLog(ledger)]).toEqual([now, kept.ledger.head, readLog(kept.ledger)]);
    });
    fc.assert(property, { seed: 6, numRuns: 25 });
  });

  it("saves a host's commands all or not at all", () => {
    const kept = keeperOf(start);
    const before = { ...kept.records };
    const commands = [
      { type: "remove", unit: "a" },
      { type: "remove", unit: "nobody" },
    ];
    expect([kept.follow(commands, true).error.cause, kept.records]).toEqual(["unknownUnit", before]);
  });
});

describe("a step that grows save by save", () => {
  /** Renames each of so many units in a save of its own, all in one step. */
  function grown(count) {
    const units = Array.from({ length: count }, (_, index) => ({
      id: `u${index}`,
      side: "allies",
      initiative: 1,
      at: "front",
    }));
    const start = createBattle({ rules: "lines", units }).battle;
    const kept = keeperOf(start, { log: 1000, undo: 2 });
    let written = 0;
    for (const { id } of units) {
      const step = { commands: [{ type: "rename", unit: id, name: "New" }], undoable: true, partOf: 0 };
      const { changes } = followHost(kept.ledger, { id, sender: GM }, step);
      Object.assign(kept.records, changes);
      written += Object.values(changes).join("").length;
    }
    return { kept, start, written };
  }
  const pagesIn = ({ records }) => Object.keys(records).filter((key) => /^step_\d+_/.test(key) && records[key]);

  it("writes about ten times as much for ten times the units", () => {
    expect(grown(100).written / grown(10).written).toBeLessThan(12);
  });

  it("is undone and redone whole, also after an export, and leaves no pages behind", () => {
    const { kept, start } = grown(30);
    const end = kept.battle;
    expect(pagesIn(kept).length).toBeGreaterThan(1);
    for (const each of [keeper(importBattle(exportBattle(kept.records)).changes), kept]) {
      expect([each.send(UNDO).battle, each.send(REDO).battle, pagesIn(each)]).toEqual([start, end, []]);
    }
  });

  it("gives up its pages when a later step takes its place", () => {
    const { kept } = grown(30);
    for (const name of ["A", "B"]) kept.send({ type: "rename", unit: "u0", name });
    expect(pagesIn(kept)).toEqual([]);
  });

  it("is refused if a page is missing", () => {
    const { kept } = grown(30);
    kept.records.step_0_0 = "";
    expect(kept.codeOf(UNDO)).toBe("storedDamaged");
  });
});
