import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PROJECT_ROOT } from "../support/table.mjs";
import { temporaryFolder } from "./commands.mjs";

const program = (folder, name, script) => writeFileSync(join(folder, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });

/** Runs Node in a folder whose programs are the only ones on PATH. */
const runIn = (folder, args, env = {}) =>
  spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8", env: { PATH: folder, ...env } });

test.each([
  ["none is installed", undefined, 0, { status: 0, stdout: expect.stringContaining("npm ci --include=dev") }],
  ["one is out of date", "1.0.0", 0, { status: 0, stdout: expect.stringContaining("npm ci --include=dev") }],
  ["all are there", "2.0.0", 0, { status: 0, stdout: "" }],
  ["npm fails", undefined, 1, { status: 1, stderr: expect.stringContaining("could not be installed") }],
])("setting up the packages when %s", (_name, version, npmStatus, outcome) => {
  const folder = temporaryFolder();
  const packages = { "": {}, "node_modules/a": { version: "2.0.0" }, "node_modules/b": { optional: true } };
  writeFileSync(join(folder, "package-lock.json"), JSON.stringify({ packages }));
  mkdirSync(join(folder, "node_modules/a"), { recursive: true });
  if (version) writeFileSync(join(folder, "node_modules/a/package.json"), JSON.stringify({ version }));
  program(folder, "npm", `echo npm "$@"; exit ${npmStatus}`);
  expect(runIn(folder, [join(PROJECT_ROOT, "tools/setup/dependencies.mjs")])).toMatchObject(outcome);
});

const PROVIDE = `
  (await import(${JSON.stringify(new URL("../../tools/setup/browser.mjs", import.meta.url))})).default();
  console.log("Using", process.env.CHROME_PATH);`;

const provideBrowser = (folder, env) => runIn(folder, ["--input-type=module", "-e", PROVIDE], env);

test("a browser on PATH is used as it is", () => {
  const folder = temporaryFolder();
  program(folder, "google-chrome", "");
  expect(provideBrowser(folder)).toMatchObject({ status: 0, stdout: `Using ${join(folder, "google-chrome")}\n` });
});

test("a wrong CHROME_PATH fails the run", () => {
  const { status, stderr } = provideBrowser(temporaryFolder(), { CHROME_PATH: "nowhere" });
  expect([status, stderr]).toEqual([1, expect.stringContaining('CHROME_PATH is "nowhere"')]);
});
