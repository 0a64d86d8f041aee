import { resolve } from "node:path";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { commonEvents } from "../../src/engine/vocabulary";
import { commonProblems } from "../../src/engine/result";
import { roleOf } from "../../src/engine/vocabulary";
import { tableEvents, tableProblems } from "../../src/authority/messages";
import { RULE_SETS } from "../../src/rules";

const SAMPLES = [
  ["compiles", "Command", `{ type: "setDown", units: ["a"], down: true }`],
  ["fails", "Command", `{ type: "setDwon" }`],
  ["fails", "Command", `{ type: "setDwon", units: ["a"], down: true }`],
  ["fails", "Command", `{ type: "setDown", units: ["a"] }`],
  ["fails", "Command", `{ type: "setDown", units: "a", down: true }`],
  ["fails", "Command", `{ type: "setDown", units: ["a"], down: true, hidden: true }`],
  ["compiles", "AnyCommand", `{ type: "undo" }`],
  ["fails", "AnyCommand", `{ type: "setDwon" }`],
  ["compiles", "BattleEvent", `{ type: "slipped", side: "allies", lines: 1 }`],
  ["fails", "BattleEvent", `{ type: "slipepd", side: "allies", lines: 1 }`],
  ["fails", "BattleEvent", `{ type: "slipped", side: "allies" }`],
  ["compiles", "Problem", `{ code: "notItsTurn", unit: "a" }`],
  ["fails", "Problem", `{ code: "notItsTrun", unit: "a" }`],
  ["fails", "Problem", `{ code: "notItsTurn" }`],
  ["compiles", "Problem", `{ code: "invalid", cause: "unknownUnit", id: "a" }`],
  ["fails", "Problem", `{ code: "invalid", cause: "unknownUint", id: "a" }`],
];

const IMPORTS = `
  import type { BattleEvent } from "./engine/vocabulary";
  import type { Problem } from "./engine/result";
  import type { AnyCommand, Command } from "./rules";`;

const REMOVED_WORDS = [
  ["refusal", "heldInMelee"],
  ["invalid", "linkToItself"],
  ["event", "undone"],
];

const WORDING = "src/presentation/wording.ts";
const sampleFile = (index) => `src/sample-${index}.ts`;

/** The source as the compiler sees it, with a file for each sample, and a language file that lacks some words. */
function compile() {
  const language = JSON.parse(ts.sys.readFile("lang/en.json"));
  for (const [part, name] of REMOVED_WORDS) language.BATTLEZONES[part][name] = undefined;
  const replaced = new Map([[resolve("lang/en.json"), JSON.stringify(language)]]);
  SAMPLES.forEach(([, type, value], index) => {
    replaced.set(resolve(sampleFile(index)), `${IMPORTS} export const sample: ${type} = ${value};`);
  });

  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, resolve("."));
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => replaced.get(resolve(path)) ?? ts.sys.readFile(path);
  const program = ts.createProgram([WORDING, ...SAMPLES.map((_, index) => sampleFile(index))], options, host);
  return (path) =>
    program
      .getSemanticDiagnostics(program.getSourceFile(path))
      .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"));
}

describe("the compiler", () => {
  const errorsIn = compile();

  test.each(SAMPLES.map((sample, index) => [...sample, index]))(
    "%s with the %s %s",
    (outcome, _type, _value, index) => {
      expect(errorsIn(sampleFile(index))).toHaveLength(outcome === "compiles" ? 0 : 1);
    },
  );

  test("names each refusal, cause and event that has no words", () => {
    expect(errorsIn(WORDING)).toEqual(REMOVED_WORDS.map(([, name]) => expect.stringContaining(`Type '"${name}"'`)));
  });
});

const ruleSets = [...RULE_SETS.values()];
const commonMessages = [...commonEvents, ...commonProblems, ...tableEvents, ...tableProblems];

// Roles are looked up by a field's name alone, so a second meaning would silently replace the first.
test.each([
  ["commands", ruleSets.flatMap(({ commands }) => [...commands.values()])],
  ["events and problems", [...commonMessages, ...ruleSets.flatMap(({ messages }) => messages)]],
])("a field's name is marked with one role in all %s", (_, schemas) => {
  const fields = schemas.flatMap(({ entries }) => Object.entries(entries)).filter(([, schema]) => roleOf(schema));
  const roles = new Map(fields.map(([name, schema]) => [name, roleOf(schema)]));
  expect(roles.get("unit")).toBe("subject");
  expect(fields.filter(([name, schema]) => roles.get(name) !== roleOf(schema)).map(([name]) => name)).toEqual([]);
});
