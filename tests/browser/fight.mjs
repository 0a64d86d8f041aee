import { expect, onTestFinished } from "vitest";
import { startBrowserTable } from "../support/browser.mjs";
import { begin } from "../support/fights.mjs";

/** A fight in its first round, for the length of one test, with a GM who has no canvas. */
export async function fight(encounter, seatOf) {
  const table = await startBrowserTable({ encounter });
  onTestFinished(async () => {
    await table.close();
    expect(table.errors).toEqual([]);
  });
  const gm = await table.join("Gamemaster", { canvas: false });
  await begin(gm, seatOf);
  return { table, gm };
}
