import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, test } from "vitest";
import { openBrowser } from "../support/launch-browser.mjs";
import { buttonOf, expectStatus, seatEveryone } from "../support/panel.mjs";
import { gamePath, startTable } from "../support/table.mjs";

test("a fight goes on after the table is restarted, with its undo steps", async () => {
  const data = mkdtempSync(join(tmpdir(), "battle-zones-"));
  let table = await startTable({ data });
  const browser = await openBrowser();
  onTestFinished(async () => {
    await browser.close();
    await table.close();
    rmSync(data, { recursive: true });
  });
  const page = await browser.newPage();
  const gm = { page, evaluate: (script, argument) => page.evaluate(script, argument) };
  const address = `${table.url}${gamePath("lines", "Gamemaster")}&canvas=off`;
  await page.goto(address);
  await page.getByRole("button", { name: "Begin Combat" }).click();
  await buttonOf(gm, "Orders").waitFor();
  await seatEveryone(gm, "front");
  await buttonOf(gm, "End turn").click();
  await expectStatus(gm, "Goblin 1's turn");

  await page.goto("about:blank");
  await table.close();
  table = await startTable({ data, port: Number(new URL(address).port) });
  await page.goto(address);
  await expectStatus(gm, "Goblin 1's turn");
  await buttonOf(gm, "Undo").click();
  await expectStatus(gm, "Pip's turn");
});
