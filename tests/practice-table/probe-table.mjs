import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { startHeadless } from "../support/headless.mjs";

export const PROBE_ROOT = fileURLToPath(new URL("probe", import.meta.url));

/** A headless table with the probe module, a GM and Alice. The test fails if it leaves a console error. */
export async function probeTable({ windows, ...options } = {}) {
  const table = startHeadless({ moduleRoot: PROBE_ROOT, ...options });
  onTestFinished(() => expect(table.errors).toEqual([]));
  return { table, gm: await table.join("Gamemaster", { windows }), alice: await table.join("Alice") };
}

export const tokenOf = (client, name) => client.game.scenes.active.tokens.getName(name);
