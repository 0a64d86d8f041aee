import { defineConfig } from "vitest/config";

const unit = { name: "unit", include: ["tests/**/*.test.mjs"], exclude: ["tests/browser/**"], testTimeout: 120_000 };

const browser = {
  name: "browser",
  include: ["tests/browser/**/*.test.mjs"],
  globalSetup: "tools/setup/browser.mjs",
  // Each file opens several tabs that draw in software, so they take turns.
  fileParallelism: false,
  sequence: { groupOrder: 1 },
  testTimeout: 300_000,
  hookTimeout: 300_000,
  expect: { poll: { timeout: 30_000 } },
};

const env = { FOUNDRY_GENERATION: "14" };
const asVersion14 = [
  { ...unit, name: "unit-v14", include: ["tests/foundry/**/*.test.mjs"], env },
  { ...browser, name: "browser-v14", sequence: { groupOrder: 2 }, env },
];

/** `--mode full`, which `npm test` uses, repeats the tests of the Foundry layer with the table playing version 14. */
export default defineConfig(({ mode }) => ({
  test: { projects: [unit, browser, ...(mode === "full" ? asVersion14 : [])].map((test) => ({ test })) },
}));
