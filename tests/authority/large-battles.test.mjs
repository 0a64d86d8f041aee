import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { exportBattle, importBattle, MAX_FILE_BYTES } from "../../src/authority/battle-file";
import { readLog } from "../../src/authority/log";
import { packTurnStates } from "../../src/authority/ledger";
import { choices, createBattle, summarize } from "../../src/public-engine";
import { SETUPS } from "./battles.mjs";
import { keeper, keeperOf } from "./keeper.mjs";

const [UNDO, REDO, END_PHASE] = [{ type: "undo" }, { type: "redo" }, { type: "endPhase" }];
const RULE_SETS = Object.keys(SETUPS);

/** Two sides that act together, with ids as long as Foundry's. */
function army(rules, size) {
  const { units: squad, ...setup } = SETUPS[rules];
  const units = Array.from({ length: size }, (_, index) => ({
    ...squad[index % squad.length],
    id: `unit${String((index * 7919) % size).padStart(12, "0")}`,
    initiative: size - index,
  }));
  return createBattle({ ...setup, options: { turnOrder: "sides", actions: 2 }, units }).battle;
}

const sizeOf = (records, keys = /./) =>
  Buffer.byteLength(JSON.stringify(Object.entries(records).filter(([key]) => keys.test(key))));
const hideAll = ({ units }, hidden) => ({ type: "setHidden", units: units.map(({ id }) => id), hidden });

describe.each(RULE_SETS)("with sides acting together under %s", (rules) => {
  it("a phase of 200 units writes little, as does its undo, and a hundred of them keep little", () => {
    const kept = keeperOf(army(rules, 200));
    const battles = [kept.battle];
    for (let phase = 0; phase < 100; phase++) {
      const { changes, battle } = kept.send(END_PHASE);
      expect(sizeOf(changes)).toBeLessThan(5000);
      battles.push(battle);
    }
    expect([kept.battle, kept.battle.round]).toEqual([battles[100], 51]);
    expect(sizeOf(kept.records, /^step_/)).toBeLessThan(250_000);
    for (let phase = 99; phase >= 0; phase--) {
      const { changes, battle } = kept.send(UNDO);
      expect(sizeOf(changes)).toBeLessThan(5000);
      if (phase % 33 === 0) expect(battle).toEqual(battles[phase]);
    }
  });

  it("one unit's command after a phase still writes only that unit", () => {
    const kept = keeperOf(army(rules, 200));
    kept.send(END_PHASE);
    const [unit] = summarize(kept.battle).awaiting;
    const { changes } = kept.send({ type: "endTurn", unit });
    expect(Object.keys(changes).sort()).toEqual(["head", "log_1", "step_1", `unit_${unit}`]);
    expect(kept.battle.units.find(({ id }) => id === unit).acting).toBe(false);
  });

  it("the records behave as two stacks of whole battles, through phases, arrivals, new orders and imports", () => {
    const start = army(rules, 24);
    const act = fc.constantFrom("play", "play", "phase", "phase", "undo", "undo", "redo", "join", "follow", "import");
    const property = fc.property(fc.array(fc.tuple(act, fc.nat()), { minLength: 30, maxLength: 50 }), (script) => {
      let kept = keeperOf(start);
      let [past, now, future] = [[], start, []];
      for (const [index, [act, number]] of script.entries()) {
        const { side, at, type } = start.units[number % 24];
        const join = { type: "join", units: [{ id: `new ${index}`, side, at, type, initiative: number % 25 }] };
        if (act === "import") kept = keeper(importBattle(exportBattle(kept.records)).changes);
        else if (act === "follow") {
          const order = [...now.units].reverse().map(({ id, initiative }) => ({ unit: id, initiative }));
          now = kept.follow([number % 2 ? join : { type: "setOrder", order }], false).battle;
        } else if (act === "undo" || act === "redo") {
          const [from, to] = act === "undo" ? [past, future] : [future, past];
          expect(kept.send({ type: act }).ok).toBe(from.length > 0);
          if (from.length > 0) to.push(now);
          now = from.pop() ?? now;
        } else {
          const legal = choices(now, summarize(now).awaiting[0]).filter(({ verdict }) => verdict.ok);
          [past, future] = [[...past, now], []];
          now = kept.send({ play: legal[number % legal.length].command, phase: END_PHASE, join }[act]).battle;
        }
        expect(kept.battle).toEqual(now);
      }
    });
    fc.assert(property, { seed: 13, numRuns: 12 });
  });
});

it("a phase in which a hundred units miss their turn, or get up, writes at most 40 KB", () => {
  const start = army("ground", 200);
  const fallen = { status: "down", owes: "missTurn", hp: 0 };
  const units = start.units.map((unit) => (unit.acting ? unit : { ...unit, ...fallen }));
  const kept = keeperOf({ ...start, units });
  const down = () => kept.battle.units.filter(({ status }) => status === "down").length;
  const before = kept.battle;
  expect(down()).toBe(100);
  for (const command of [END_PHASE, END_PHASE]) expect(sizeOf(kept.send(command).changes)).toBeLessThan(40_000);
  expect(down()).toBe(0);
  for (const command of [UNDO, UNDO]) expect(sizeOf(kept.send(command).changes)).toBeLessThan(40_000);
  expect(kept.battle).toEqual(before);
});

it("commands that rewrite every unit push out the oldest undo steps", () => {
  const kept = keeperOf(army("ground", 200));
  const battles = [];
  for (let count = 0; count < 30; count++) battles.push(kept.send(hideAll(kept.battle, count % 2 === 0)).battle);
  const steps = Object.entries(kept.records).filter(([key, text]) => key.startsWith("step_") && text);
  expect(steps.map(([, text]) => text).join("").length).toBeLessThanOrEqual(1_000_000);
  expect(steps.length).toBeGreaterThan(8);
  for (let back = 1; back <= steps.length; back++) expect(kept.send(UNDO).battle).toEqual(battles[29 - back]);
  expect([kept.codeOf(UNDO), kept.codeOf(REDO)]).toEqual(["nothingToUndo", "ok"]);
});

describe("an export can be imported", () => {
  /** The records as they would be had the latest entry been logged ten thousand times. */
  function withFullLog({ records, ledger }, more = {}) {
    const [entry] = readLog(ledger).slice(-1);
    const log = Array.from({ length: 10_000 }, (_, number) => [
      `log_${number}`,
      JSON.stringify({ ...entry, ...more, number }),
    ]);
    return { ...records, ...Object.fromEntries(log), head: JSON.stringify({ ...ledger.head, logged: 10_000 }) };
  }

  it("whole, with 2,000 units, many phases and a full log", () => {
    const kept = keeperOf(army("ground", 2000));
    for (let phase = 0; phase < 20; phase++) kept.send(END_PHASE);
    const onShortened = vi.fn();
    const file = exportBattle(withFullLog(kept), onShortened);
    const { ledger } = importBattle(file);
    expect([ledger.battle, ledger.head.steps]).toEqual([kept.battle, { oldest: 0, next: 20, end: 20 }]);
    expect([readLog(ledger).length, onShortened.mock.calls]).toEqual([10_000, []]);
    expect(Buffer.byteLength(file)).toBeLessThan(MAX_FILE_BYTES / 3);
  });

  it("without its oldest entries, if the log alone is too large, counted in bytes", () => {
    const kept = keeperOf(army("lines", 24));
    kept.send(END_PHASE);
    const onShortened = vi.fn();
    const file = exportBattle(withFullLog(kept, { senderName: "剣é🎲".repeat(250) }), onShortened);
    expect(MAX_FILE_BYTES - Buffer.byteLength(file)).toSatisfy((spare) => spare >= 0 && spare < 3000);
    const imported = keeper(importBattle(file).changes);
    expect([imported.battle, readLog(imported.ledger).at(-1).number]).toEqual([kept.battle, 9999]);
    expect([imported.codeOf(UNDO), onShortened.mock.calls.length]).toEqual(["ok", 1]);
  });

  it("with the steps after a damaged one", () => {
    const kept = keeperOf(army("lines", 24));
    for (let phase = 0; phase < 4; phase++) kept.send(END_PHASE);
    const { ledger } = importBattle(exportBattle({ ...kept.records, step_1: "{]" }));
    expect(ledger.head.steps).toEqual({ oldest: 2, next: 4, end: 4 });
  });
});

describe("an edited export", () => {
  const kept = keeperOf(army("ground", 24));
  const [first, second] = kept.battle.units.map(({ id }) => `unit_${id}`);
  for (const command of [END_PHASE, END_PHASE, { type: "endTurn", unit: first.slice(5) }, END_PHASE, UNDO])
    kept.send(command);
  const { kind, records } = JSON.parse(exportBattle(kept.records));
  const edit = (key, change) => ({ [key]: JSON.stringify({ ...JSON.parse(records[key]), ...change }) });
  const imported = (changes) => importBattle(JSON.stringify({ kind, records: { ...records, ...changes } }));
  const steps = (oldest, next, end) => edit("head", { steps: { oldest, next, end } });

  it("gives a unit what its record says, also of its turn", () => {
    const { ledger } = imported(edit(second, { at: [3, 3], attacks: 5 }));
    expect(ledger.battle.units[1]).toMatchObject({ at: [3, 3], attacks: 5 });
  });

  it.each([
    ["a unit under another's key", edit(first, { id: "stranger" }), first],
    ["two units swapped", { [first]: records[second], [second]: records[first] }, first],
    ["an absurd round", { field_round: String(Number.MAX_SAFE_INTEGER) }, "field_round"],
    ["an absurd latest turn", edit(first, { lastTurn: 1e12 }), first],
    ["an absurd log count", edit("head", { logged: Number.MAX_SAFE_INTEGER }), "head.logged"],
    ["a log count that the entries belie", edit("head", { logged: 20_000 }), "log_0"],
    ["a log entry under another's key", { log_1: records.log_2 }, "log_1"],
    ["a unit off the board", edit(first, { at: [9, 9] }), first],
    ["units that act before the fight has begun", { field_round: "0" }, "field_turn"],
    ["a turn that is nobody's", edit("field_turn", { current: "nobody" }), "field_turn"],
    ["step counters out of order", steps(3, 1, 4), "head.steps"],
    ["more steps than commands", steps(0, 50, 50), "head.steps"],
    ["a step that is not there", steps(0, 3, 5), "step_4"],
    ["steps out of order", { step_0: records.step_1, step_1: records.step_0 }, "step_0"],
    ["a step of a command that is yet to come", edit("step_3", { entry: 77 }), "step_3"],
    ["a step that restores no unit", edit("step_2", { values: { [first]: null } }), "step_2"],
    [
      "a step that restores another unit",
      edit("step_2", { values: { [first]: JSON.parse(records[second]) } }),
      "step_2",
    ],
    ["a step for other units", edit("step_1", { turns: packTurnStates([{ id: "a" }]) }), "step_1"],
    ["a phase for other units", { phase: JSON.stringify({ number: 1, ...packTurnStates([{ id: "a" }]) }) }, "phase"],
  ])("is refused for %s", (_, changes, field) => {
    expect(imported(changes).error).toEqual({ code: "storedDamaged", field });
  });
});
