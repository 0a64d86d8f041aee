import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { io } from "socket.io-client";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { PROJECT_ROOT } from "../support/table.mjs";
import { filesIn, temporaryFolder } from "./commands.mjs";

const FOLDERS = ["lang", "src", "styles", "templates", "tools"];
const FILES = ["LICENSE", "module.json", "package.json", "rollup.config.mjs"];
const ENTRY_POINTS = ["src/public-engine.ts", "src/foundry/main.ts", "src/roll20/main.ts"];
const DEV = ".cache/dev/dev.js";

const eventually = (check) => vi.waitFor(check, { timeout: 100_000 });

function write(path, text) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text);
}

const root = fs.mkdtempSync(join(tmpdir(), "battle zones "));

/** A checkout that was never built, with the dev command ready. Its entry points are one line, to build quickly. */
beforeAll(() => {
  for (const path of [...FOLDERS, ...FILES]) fs.cpSync(join(PROJECT_ROOT, path), join(root, path), { recursive: true });
  fs.symlinkSync(join(PROJECT_ROOT, "node_modules"), join(root, "node_modules"), "junction");
  for (const path of ENTRY_POINTS) write(join(root, path), 'console.log("first");');
  const rollup = ["node_modules/rollup/dist/bin/rollup", "-c", "tools/dev/rollup.config.mjs"];
  expect(spawnSync(process.execPath, rollup, { cwd: root }).status).toBe(0);
  return () => fs.rmSync(root, { recursive: true });
}, 120_000);

function startDev(args) {
  const child = spawn(process.execPath, [DEV, ...args], { cwd: root, env: { ...process.env, PORT: "0" } });
  const closed = once(child, "close");
  onTestFinished(async () => {
    child.kill();
    await closed;
  });
  const dev = { output: "" };
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (dev.output += text));
  return dev;
}

// This comes first, since the next test builds the checkout.
test("a wrong folder or option is explained before anything is built or written", () => {
  const userData = temporaryFolder();
  write(join(userData, "Data/modules/battle-zones/package.json"), "{}");
  for (const [args, message] of [
    [["--foundry", join(userData, "nowhere")], "There is no folder"],
    [["--foundry", join(userData, "Data")], `Did you mean ${userData}?`],
    [["--foundry", userData], "holds source code, so it was left alone"],
    [["--foundry", ""], "Name a folder"],
    [["--foundy"], "Try --help"],
  ]) {
    const result = spawnSync(process.execPath, [DEV, ...args], { cwd: root, encoding: "utf8", timeout: 60_000 });
    expect(result, args.join(" ")).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(message) });
  }
  expect(filesIn(userData)).toEqual(["Data/modules/battle-zones/package.json"]);
  expect(fs.existsSync(join(root, "dist"))).toBe(false);
});

test("every kind of save reaches the table and Foundry's folder, where nothing is deleted", async () => {
  const userData = temporaryFolder();
  const installed = join(userData, "Data/modules/battle-zones");
  write(join(installed, "module.json"), '{ "id": "battle-zones" }');
  write(join(installed, "templates/my-notes.txt"), "Mine");
  const dev = startDev(["--foundry", userData]);
  await eventually(() => expect(dev.output).toContain("Watching for saves."));

  const game = new URL(/http\S+world=\S+/.exec(dev.output)[0]);
  const path = new URL("socket.io", game).pathname;
  const tab = io(game.origin, { path, transports: ["websocket"], auth: Object.fromEntries(game.searchParams) });
  onTestFinished(() => tab.close());
  const reload = vi.fn();
  tab.on("reload", reload);
  await once(tab, "connect");

  async function expectPublished(file, text) {
    await eventually(() => expect(fs.readFileSync(join(installed, file), "utf8")).toContain(text));
    const served = await fetch(new URL(`modules/battle-zones/${file}`, game));
    expect(await served.text()).toContain(text);
    await eventually(() => expect(reload).toHaveBeenCalled());
    reload.mockClear();
  }

  write(join(root, "src/foundry/main.ts"), "const broken = ;");
  await eventually(() => expect(dev.output).toMatch(/The build failed[^]*main\.ts/));
  write(join(root, "src/foundry/main.ts"), 'console.log("second");');
  await expectPublished("dist/battle-zones.js", "second");

  for (const [file, text] of [
    ["templates/partials/brand-new.hbs", "<p>New</p>"],
    ["styles/base.css", ".changed {}"],
    ["lang/en.json", '{ "changed": "Changed" }'],
  ]) {
    write(join(root, file), text);
    await expectPublished(file, text);
  }
  expect(fs.readFileSync(join(installed, "templates/my-notes.txt"), "utf8")).toBe("Mine");
});
