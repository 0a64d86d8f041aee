import { readFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";

/** The names that `onDemand` takes, other than those of the screens that only Foundry has. */
function sharedNames() {
  const source = readFileSync("src/screens/screen.ts", "utf8");
  const unions = source.match(/^type \w+Screen =[^;]+/gm).join();
  return unions.match(/"[\w-]+"/g).map((name) => JSON.parse(name));
}

test("the script defines every screen that a shared button opens by its name alone", async () => {
  // Test files share their modules, and with them the list of screens.
  vi.resetModules();
  onTestFinished(() => void vi.unstubAllGlobals().resetModules());
  vi.stubGlobal("state", {});
  vi.stubGlobal("on", () => {});
  await import("../../src/roll20/main");
  const { SCREENS } = await import("../../src/screens/screen");

  const names = sharedNames();
  expect(names).toEqual(expect.arrayContaining(["terrain", "ruling"]));
  expect(names.filter((name) => !SCREENS.has(name))).toEqual([]);
});
