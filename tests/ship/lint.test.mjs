import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, posix } from "node:path";
import { fileURLToPath } from "node:url";
import { ESLint } from "eslint";
import { beforeAll, describe, expect, test } from "vitest";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

const FORMS = {
  value: (path) => `import { value } from "${path}"; console.log(value);`,
  type: (path) => `import type { Shape } from "${path}"; export type Copy = Shape;`,
  inlineType: (path) => `export type Copy = import("${path}").Shape;`,
  dynamic: (path) => `export const load = () => import("${path}");`,
  reExport: (path) => `export * from "${path}";`,
};

const MAY_IMPORT = {
  foundry: ["presentation", "authority", "systems", "rules", "engine"],
  roll20: ["presentation", "authority", "systems", "rules", "engine"],
  presentation: ["authority", "systems", "rules", "engine"],
  authority: ["rules", "engine"],
  systems: ["engine"],
  rules: ["engine"],
  engine: [],
};

const LAYERS = Object.keys(MAY_IMPORT);
const folderOf = (layer) => (layer === "foundry" ? "src/foundry/core" : `src/${layer}`);

const FOUNDRY_FOLDERS = ["core", "neighbours", "scene", "combat", "sync", "runner", "ui", "canvas", "apps", "ground"];

/** Each is a folder that imports, a folder that it imports from, and the rule that this breaks, if any. */
const IMPORTS = [
  ...LAYERS.flatMap((from) =>
    LAYERS.map((to) => [folderOf(from), folderOf(to), to === from || MAY_IMPORT[from].includes(to) ? null : "layers"]),
  ),
  ["src/foundry/core", "tools", "layers"],
  ["src/rules/lines", "src/rules/ground", "rule-sets-apart"],
  ["src/rules/lines", "src/rules", "rule-sets-apart"],
  ["src/rules/lines", "src/rules/lines", null],
  ["src/rules", "src/rules/lines", null],
  ...FOUNDRY_FOLDERS.slice(1).flatMap((higher, index) => [
    [`src/foundry/${higher}`, `src/foundry/${FOUNDRY_FOLDERS[index]}`, null],
    [`src/foundry/${FOUNDRY_FOLDERS[index]}`, `src/foundry/${higher}`, "foundry-order"],
  ]),
  ["src/foundry/ground", "src/foundry/gridless", "foundry-order"],
  ["src/foundry/ground", "src/foundry/unlisted", "foundry-order"],
  ["src/foundry/ground", "src/foundry", "foundry-order"],
  ["src/foundry/unlisted", "src/foundry/core", "foundry-order"],
  ["src/unlisted", "src/engine", "layers"],
];

const CIRCLES = ["src/engine", "tools"].flatMap((folder) => Object.keys(FORMS).map((form) => [folder, form]));

describe("imports", () => {
  let violations;
  const brokenBy = (name) => violations.filter(({ from }) => from.includes(`/${name}-`)).map(({ rule }) => rule.name);
  const nameOf = (...parts) => parts.join("_").replaceAll("/", "_");

  // One small project holds every case, each in files of its own, so that the checker runs once.
  beforeAll(() => {
    const project = mkdtempSync(join(tmpdir(), "battle-zones-lint-"));
    const append = (path, line) => {
      mkdirSync(dirname(join(project, path)), { recursive: true });
      appendFileSync(join(project, `${path}.ts`), `${line}\n`);
    };
    const addImport = (from, to, form = "value") => {
      append(from, FORMS[form](`./${posix.relative(posix.dirname(from), to)}`));
      append(to, "export const value = 1; export interface Shape { size: number }");
    };
    for (const [from, to] of IMPORTS) addImport(`${from}/${nameOf(from, to)}-a`, `${to}/${nameOf(from, to)}-b`);
    for (const form of Object.keys(FORMS)) addImport(`src/systems/${form}-a`, `src/rules/${form}-b`, form);
    for (const [folder, form] of CIRCLES) {
      const path = `${folder}/${nameOf(folder, form)}`;
      addImport(`${path}-a`, `${path}-b`);
      addImport(`${path}-b`, `${path}-a`, form);
    }
    addImport("src/foundry/ground/upward-a", "src/foundry/main");

    const checker = join(ROOT, "node_modules/dependency-cruiser/bin/dependency-cruise.mjs");
    const args = [checker, "src", "tools", "--config", join(ROOT, ".dependency-cruiser.mjs"), "--output-type", "json"];
    const { stdout } = spawnSync(process.execPath, args, { cwd: project, encoding: "utf8", maxBuffer: 1e8 });
    rmSync(project, { recursive: true });
    violations = JSON.parse(stdout).summary.violations;
  }, 120_000);

  test.each(IMPORTS)("from %s to %s break the rule %s", (from, to, rule) => {
    expect(brokenBy(nameOf(from, to))).toEqual(rule ? [rule] : []);
  });

  test.each(Object.keys(FORMS))("of the form %s are held to the layers", (form) => {
    expect(brokenBy(form)).toEqual(["layers"]);
  });

  test.each(CIRCLES)("in %s may not close a circle by the form %s", (folder, form) => {
    expect(brokenBy(nameOf(folder, form))).toContain("no-circles");
  });

  test("of the Foundry entry point are forbidden", () => {
    expect(brokenBy("upward")).toEqual(["foundry-order"]);
  });
});

const eslint = new ESLint({ cwd: ROOT });

test.each([
  ["src/engine/a.ts", "let count = 0; count++;", 1],
  ["src/roll20/a.ts", "export let count = 0; count++;", 1],
  ["src/foundry/core/a.ts", "let count = 0; count++;", 1],
  ["src/foundry/core/a.ts", "var count = 0; count++;", 1],
  ["src/foundry/core/a.ts", "export const isElement = {} instanceof HTMLElement;", 1],
  ["src/engine/a.ts", "export function next(): number { let count = 0; return ++count; }", 0],
])("in %s, `%s` has %i forbidden forms", async (filePath, code, count) => {
  const [{ messages }] = await eslint.lintText(code, { filePath });
  expect(messages.filter(({ fatal, ruleId }) => fatal || ruleId === "no-restricted-syntax")).toHaveLength(count);
});
