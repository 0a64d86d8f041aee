import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { PROJECT_ROOT, readManifest } from "../support/table.mjs";
import { filesIn, runTool, temporaryFolder, toolPath } from "./commands.mjs";

const MODULE = "Data/modules/battle-zones";
const OURS = '{ "id": "battle-zones" }';
const { version } = readManifest(PROJECT_ROOT);

const run = (args, options) => runTool("battle-zones", args, options);
const refusal = (message) => ({ status: 1, stdout: "", stderr: expect.stringContaining(message) });

function userData(files = {}) {
  const root = temporaryFolder();
  for (const [path, text] of Object.entries({ "Data/modules/other/module.json": "{}", ...files })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

test.each([
  [["--help"], "Starts the practice table"],
  [["-h"], "PORT"],
  [["install", "--help"], "User Data Path"],
  [["--version"], version],
])("%j explains", (args, text) => {
  expect(run(args)).toEqual({ status: 0, stdout: expect.stringContaining(text), stderr: "" });
});

test.each([
  [["instal"], 'There is no command "instal". Try --help.'],
  [["--port=1"], "Unknown option '--port'. Try --help."],
  [["install"], "Name the folder"],
  [["install", ""], "Name the folder"],
  [["install", "Foundry", "VTT"], "Put a path with spaces in quotes"],
  [["install", "nowhere"], "There is no folder"],
  [["install", "Data/modules/other/module.json"], "There is no folder"],
  [["install", "Data/modules/other"], "does not hold Data/modules. Give the"],
  [["install", "Data"], "Did you mean"],
  [["install", "Data/modules"], "Did you mean"],
])("%j is refused", (args, message) => {
  const cwd = userData();
  expect(run(args, { cwd })).toEqual(refusal(message));
  expect(filesIn(cwd)).toEqual(["Data/modules/other/module.json"]);
});

test("a bad PORT is refused", () => {
  expect(run([], { env: { ...process.env, PORT: "soon" } })).toEqual(refusal("PORT must be a whole number"));
});

test("with no command it serves the practice table, from any folder", async () => {
  const options = { cwd: temporaryFolder(), env: { ...process.env, PORT: "0" } };
  const server = spawn(process.execPath, [toolPath("battle-zones"), "--data", "worlds"], options);
  onTestFinished(() => server.kill());
  const [address] = /http:\/\/127\.0\.0\.1:\d+\//.exec(await once(server.stdout, "data"));
  expect(await (await fetch(address)).text()).toContain("Gamemaster");
});

test.each([
  ["nothing", {}],
  ["an earlier copy", { [`${MODULE}/module.json`]: OURS, [`${MODULE}/templates/stale.hbs`]: "" }],
])("installs over %s, and touches nothing else", (_name, files) => {
  const cwd = userData(files);
  expect(run(["install", "."], { cwd })).toEqual({ status: 0, stdout: expect.stringContaining(version), stderr: "" });
  expect(readManifest(join(cwd, MODULE)).version).toBe(version);
  expect(filesIn(join(cwd, MODULE, "templates"))).toEqual(filesIn(join(PROJECT_ROOT, "templates")));
  expect(readdirSync(join(cwd, "Data/modules")).sort()).toEqual(["battle-zones", "other"]);
  expect(readFileSync(join(cwd, "Data/modules/other/module.json"), "utf8")).toBe("{}");
});

test.each([
  ["is a file", { [MODULE]: "notes" }],
  ["holds something other", { [`${MODULE}/map.png`]: "" }],
  ["holds something other", { [`${MODULE}/module.json`]: '{ "id": "another" }' }],
  ["holds something other", { [`${MODULE}/module.json`]: "{" }],
  ["holds source code", { [`${MODULE}/module.json`]: OURS, [`${MODULE}/.git/HEAD`]: "" }],
  ["holds source code", { [`${MODULE}/module.json`]: OURS, [`${MODULE}/package.json`]: "{}" }],
])("leaves alone a target that %s", (message, files) => {
  const root = userData(files);
  const before = filesIn(root);
  expect(run(["install", root])).toEqual(refusal(message));
  expect(filesIn(root)).toEqual(before);
});

test("leaves alone a link, and what it points to", () => {
  const root = userData({ "elsewhere/module.json": OURS });
  symlinkSync(join(root, "elsewhere"), join(root, MODULE), "junction");
  expect(run(["install", root])).toEqual(refusal("is a link"));
  expect(filesIn(join(root, MODULE))).toEqual(["module.json"]);
});
