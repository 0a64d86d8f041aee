import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import sirv from "sirv";
import { expect, onTestFinished, test } from "vitest";
import { runTool, temporaryFolder } from "../ship/commands.mjs";
import { startBrowserTable } from "../support/browser.mjs";
import { buttonOf, choose, expectStatus, expectText, panelOf } from "../support/panel.mjs";

/** Packages the module onto a web server on loopback, and returns the manifest's address. */
async function publish() {
  const site = temporaryFolder();
  const server = createServer(sirv(site, { dev: true })).listen(0, "127.0.0.1");
  onTestFinished(() => server.close());
  await once(server, "listening");
  const base = `http://127.0.0.1:${server.address().port}/releases`;
  expect(runTool("package", ["--base-url", base, "--out", join(site, "releases")]).status).toBe(0);
  return `${base}/module.json`;
}

/** What Foundry's module manager does with a manifest's address. */
async function installFrom(address) {
  const manifest = await (await fetch(address)).json();
  const files = unzipSync(new Uint8Array(await (await fetch(manifest.download)).arrayBuffer()));
  expect(JSON.parse(strFromU8(files["module.json"]))).toEqual({ ...manifest, manifest: address });
  const moduleRoot = join(temporaryFolder(), "Data/modules", manifest.id);
  for (const [path, bytes] of Object.entries(files)) {
    mkdirSync(dirname(join(moduleRoot, path)), { recursive: true });
    writeFileSync(join(moduleRoot, path), bytes);
  }
  return moduleRoot;
}

test("the module manager's copy plays a fight", async () => {
  const table = await startBrowserTable({ moduleRoot: await installFrom(await publish()) });
  onTestFinished(() => table.close());
  const gm = await table.join("Gamemaster", { paints: true });
  const status = () => panelOf(gm).locator("h2").innerText();

  await gm.page.getByRole("button", { name: "Begin Combat" }).click();
  await expectStatus(gm, "Goblin 8 chooses");
  await buttonOf(gm, "Front line").click();
  await expectStatus(gm, "Goblin 7 chooses");
  await gm.evaluate(() => {
    const { getBattle, submit } = game.modules.get("battle-zones").api;
    const units = getBattle().units.flatMap(({ id, name }) => (name === "Goblin 8" ? [] : id));
    return submit({ type: "presetSeat", units, at: "front" });
  });
  await expectStatus(gm, "Pip's turn");
  await choose(gm, /^Melee/, /./);
  await expectText(gm.page.locator(".battle-zones-card"), "uses a melee attack");
  const acting = await status();
  await buttonOf(gm, /^End turn/).click();
  await expect.poll(status).not.toBe(acting);
  expect(table.errors).toEqual([]);
});
