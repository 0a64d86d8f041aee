import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { findBrowser } from "../support/find-browser.mjs";
import { ENCOUNTERS, PROJECT_ROOT, startTable } from "../support/table.mjs";
import { PROBE_ROOT } from "./probe-table.mjs";

let table;
beforeAll(async () => (table = await startTable()));
afterAll(() => table.close());

it("links every user of every encounter from the front page", async () => {
  const page = await (await fetch(table.url)).text();
  expect(table.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(page.match(/Open as /g)).toHaveLength(ENCOUNTERS.flatMap(({ users }) => users).length);
});

it.each([
  ["/table/game?world=lines&user=Alice", 200],
  ["/table/game?world=lines&user=Nobody", 404],
  ["/table/modules/battle-zones/module.json", 200],
  ["/modules/battle-zones/module.json", 404],
  ["/table/modules/battle-zones/.gitignore", 404],
  ["/table/modules/battle-zones/%2Egitignore", 404],
  ["/table/%", 404],
])("answers %s with %i", async (path, status) => {
  expect((await fetch(table.url + path)).status).toBe(status);
});

it("resets a world, but not for another site's page", async () => {
  const world = table.worlds.get("lines");
  const reset = (headers) => fetch(`${table.url}/table/reset?world=lines`, { method: "POST", headers });
  expect((await reset({ origin: "null" })).status).toBe(403);
  expect(table.worlds.get("lines")).toBe(world);
  await reset({ origin: table.url });
  expect(table.worlds.get("lines")).not.toBe(world);
});

it("says why it cannot start", async () => {
  const serve = (PORT) =>
    spawnSync(process.execPath, [join(PROJECT_ROOT, "dist/practice-table/serve.js")], {
      env: { PORT },
      encoding: "utf8",
    });
  expect(serve("eighty")).toMatchObject({ status: 1, stderr: expect.stringContaining('not "eighty"') });
  expect(serve(new URL(table.url).port)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("already in use"),
  });
  await expect(startTable({ moduleRoot: join(PROBE_ROOT, "missing") })).rejects.toThrow(/Cannot read .*module\.json/);
});

it("takes the browser from CHROME_PATH, and refuses a wrong one", () => {
  expect(findBrowser({ CHROME_PATH: process.execPath })).toBe(process.execPath);
  expect(() => findBrowser({ CHROME_PATH: PROBE_ROOT })).toThrow(/not a program/);
});
