import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readAppeals } from "../../src/authority/appeals";
import { exportBattle, importBattle, MAX_FILE_BYTES } from "../../src/authority/battle-file";
import { openLedger } from "../../src/authority/ledger";
import { readLog } from "../../src/authority/log";
import { accept } from "../../src/authority/accept";
import { readSceneSetup } from "../../src/authority/scene-setup";
import { logRounds } from "../../src/presentation/log-view";
import * as engine from "../../src/public-engine";
import { rulesOf } from "../../src/rules";
import { BATTLES, SETUPS } from "./battles.mjs";
import { GM, keeperOf, player } from "./keeper.mjs";

const throwing = {
  get type() {
    throw new Error("A getter has thrown");
  },
};
Object.defineProperties(
  throwing,
  Object.fromEntries(
    ["rules", "id", "system"].map((name) => [name, Object.getOwnPropertyDescriptor(throwing, "type")]),
  ),
);
const cyclic = { type: "move" };
cyclic.unit = cyclic.units = cyclic.system = cyclic;
const WORDS = [
  "a",
  "b.c",
  "__proto__",
  "constructor",
  "front",
  "open",
  "away",
  "allies",
  "tank",
  "melee",
  "dnd5e",
  "pf2e",
  "shadowdark",
  "",
];
const small = fc.oneof(fc.constantFrom(...WORDS, null, true, false, 1e308), fc.integer({ min: -2, max: 5 }));
const json = fc.oneof(small, fc.array(small, { maxLength: 3 }), fc.jsonValue({ maxDepth: 2 }));
const anything = fc.oneof(
  json,
  fc.anything({ maxDepth: 2, withBigInt: true, withMap: true, withNullPrototype: true, withSparseArray: true }),
  fc.constantFrom(throwing, cyclic, Symbol("x"), () => 1),
);

/** A sound value with one part of it, at any depth, replaced. Wholly random values rarely get past the first check. */
function spoiled(sound, part = anything) {
  const replace = (value, [step, ...path], by) => {
    const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
    if (step === undefined || keys.length === 0) return by;
    const key = keys[step % keys.length];
    return Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: replace(value[key], path, by) });
  };
  return fc
    .tuple(sound, fc.array(fc.nat(), { maxLength: 5 }), part)
    .map(([value, path, by]) => replace(value, path, by));
}

const holds = (arbitraries, check, numRuns = 600) =>
  fc.assert(
    fc.property(...arbitraries, (...values) => void check(...values)),
    { seed: 6, numRuns },
  );
const expectResult = (result) => expect(result.ok === true || typeof result.error.code === "string").toBe(true);

it.each(Object.keys(engine))("the public engine's %s throws for no arguments", (name) => {
  const first = fc.oneof(anything, fc.constantFrom(...BATTLES.map(([, battle]) => battle)));
  holds([first, anything, anything], (...values) => expect(engine[name](...values)).not.toBeUndefined());
});

it("parseRoster throws for no text", () => {
  const cells = fc.constantFrom(
    "name",
    "type",
    "side",
    "hp",
    "combat",
    "tank",
    "-1",
    "1e9",
    ",",
    ",",
    ";",
    "\t",
    "\n",
    "\r\n",
    '"',
    "\uFEFF",
  );
  holds([fc.array(cells, { maxLength: 40 })], (parts) => expectResult(engine.parseRoster(parts.join(""))));
});

describe.each(BATTLES)("under %s, nothing throws for", (rules, battle) => {
  const offered = fc.constantFrom(
    ...battle.units.flatMap(({ id }) => engine.choices(battle, id).map(({ command }) => command)),
  );
  const types = fc.constantFrom(...rulesOf(battle).commands.keys(), "undo", "redo", "appeal", "answerAppeal");
  const FIELDS = [
    "unit",
    "units",
    "at",
    "to",
    "targets",
    "target",
    "side",
    "hidden",
    "down",
    "take",
    "dc",
    "hp",
    "name",
    "override",
  ];
  const invented = fc.record(
    { type: types, ...Object.fromEntries(FIELDS.map((field) => [field, json])) },
    { requiredKeys: ["type"] },
  );
  const commands = fc.oneof(
    spoiled(offered),
    invented,
    offered.map((command) => ({ type: "appeal", command })),
  );

  const played = keeperOf(battle);
  for (let turn = 0; turn < 4; turn++) {
    const [id] = engine.summarize(played.battle).awaiting;
    played.send(engine.choices(played.battle, id).find(({ verdict }) => verdict.ok).command);
  }

  it("a spoiled setup", () => {
    holds([spoiled(fc.constant(SETUPS[rules]))], (setup) => expectResult(engine.createBattle(setup)));
  });

  it("a spoiled battle", () => {
    holds([spoiled(fc.constant(battle), small), offered], (damaged, command) => {
      expectResult(engine.execute(damaged, { ...command, override: true }, [9, 9]));
      engine.choices(damaged, command.unit);
      engine.summarize(damaged);
      engine.rangeBetween(damaged, "a", command.unit);
    });
  });

  it("a spoiled command or dice, and what is saved can be read again", () => {
    const senders = fc.constantFrom(GM, player("ann", "a"));
    const faces = fc.oneof(fc.constant([9, 9]), anything);
    holds(
      [commands, senders, fc.constantFrom("block", "off"), faces],
      (input, sender, enforcement, rolled) => {
        expectResult(engine.execute(battle, input, rolled));
        const accepted = accept(played.ledger, { id: "x", sender, command: input }, enforcement);
        const save = accepted.ok ? accepted.complete([9, 9]) : accepted;
        expectResult(save);
        if (save.ok) expect(openLedger({ ...played.records, ...save.changes }).ledger.battle).toEqual(save.battle);
      },
      1200,
    );
  });

  it("a spoiled record, stored or imported", () => {
    const record = fc.constantFrom(...Object.entries(played.records)).chain(([key, text]) => {
      const respelled = spoiled(fc.constant(JSON.parse(text)), json).map((value) => JSON.stringify(value));
      return fc.oneof(respelled, respelled, json).map((value) => ({ [key]: value }));
    });
    holds([record], (change) => {
      const records = { ...played.records, ...change };
      const opened = openLedger(records);
      expect(importBattle(exportBattle(records)).ok).toBe(opened.ok);
      if (!opened.ok) return expect(["storedDamaged", "storedNewer"]).toContain(opened.error.code);
      const { ledger } = opened;
      readAppeals(ledger);
      logRounds({ battle: ledger.battle, viewer: GM, t: String, isNpc: () => true }, readLog(ledger));
      expectResult(accept(ledger, { id: "x", sender: GM, command: { type: "undo" } }, "block"));
    });
  });
});

it("reading a scene's setup throws for nothing", () => {
  const sound = {
    format: 1,
    enabled: true,
    rules: "lines",
    frame: { x: 0, y: 0, width: 50, height: 50 },
    options: { lines: {} },
  };
  const texts = spoiled(fc.constant(sound), json).map((setup) => JSON.stringify(setup));
  holds([fc.oneof(texts, anything)], (setup) => expectResult(readSceneSetup({ setup })));
});

describe("an import", () => {
  const { records } = keeperOf(BATTLES[0][1]);
  const file = exportBattle({ ...records, lease: "{}", appeals: '["old"]' });

  it.each(
    [
      ["", "fileNotJson"],
      [file.slice(0, -1), "fileNotJson"],
      [undefined, "fileNotJson"],
      ["null", "fileForeign"],
      [JSON.stringify(BATTLES[0][1]), "fileForeign"],
      [exportBattle({}), "storedDamaged"],
      [exportBattle({ ...records, unit_a: "" }), "storedDamaged"],
      [exportBattle({ ...records, head: '{"format":99,"all":"new"}' }), "storedNewer"],
      [file.padEnd(MAX_FILE_BYTES + 1), "fileTooLarge"],
    ].map(([text, code]) => [code, text]),
  )("is refused as %s (%#)", (code, text) => {
    expect(importBattle(text).error.code).toBe(code);
  });

  it("takes a byte order mark, and leaves behind what belongs to the other table", () => {
    expect(importBattle(`\uFEFF${file}`).changes).toEqual(records);
  });

  it("throws for nothing", () => {
    holds(
      [
        fc.oneof(
          anything,
          spoiled(fc.constant(JSON.parse(file)), json).map((value) => JSON.stringify(value)),
        ),
      ],
      (text) => expectResult(importBattle(text)),
    );
  });
});
