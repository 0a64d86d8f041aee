import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

/** These import the source, so they need no build. */
const CORE = ["tests/{engine,rules,authority,presentation,screens,systems}/**/*.test.mjs"];

/** Long runs of random play, which take twice as long as all the other core tests together. */
const LEFT_TO_THE_FULL_RUN = ["tests/rules/*/{properties,random-play}.test.mjs"];

/** These reach what differs in Foundry 14, and do not name a version themselves. docs/releasing.md lists what differs. */
const AGAIN_AS_14 = {
  unit: ["tests/foundry/{gridless/scene,systems/actors}.test.mjs"],
  browser: ["tests/browser/{practice-table,scene-setup,table-check}.test.mjs"],
};

/**
 * A test's tabs are short-lived. A larger nursery lets them die there, and V8 is told not to keep their shapes, not to
 * drop the code that the next tab will run, and not to optimize for a tab that will soon be gone.
 */
const execArgv = [
  "--max-semi-space-size=128",
  "--retain-maps-for-n-gc=0",
  "--no-flush-bytecode",
  "--interrupt-budget=600000",
];

/** Vitest would leave a core idle. The limit is for the one browser that all workers share. */
const workers = (spare = 0) => Math.min(availableParallelism() + spare, 4);

const core = { name: "core", include: CORE, isolate: false, testTimeout: 120_000, execArgv };

const unit = {
  ...core,
  name: "unit",
  include: ["tests/**/*.test.mjs"],
  exclude: ["tests/browser/**"],
  setupFiles: "tests/support/fresh-modules.mjs",
  // Node loads these itself, so that the scripts they have compiled outlast a test file.
  server: { deps: { external: [/(headless-context|quick-dom|script-context)\.mjs$/] } },
};

const browser = {
  name: "browser",
  include: ["tests/browser/**/*.test.mjs"],
  isolate: false,
  setupFiles: unit.setupFiles,
  globalSetup: ["tools/setup/browser.mjs", "tests/support/launch-browser.mjs"],
  testTimeout: 300_000,
  hookTimeout: 300_000,
  expect: { poll: { timeout: 30_000 } },
};

const asVersion14 = (project) => ({
  ...project,
  name: `${project.name}-v14`,
  include: AGAIN_AS_14[project.name],
  env: { FOUNDRY_GENERATION: "14" },
});

/** Browser tests often wait for a frame, a slide or the server, so they run after the others, with a worker to spare. */
const browserLast = { ...browser, maxWorkers: workers(1), sequence: { groupOrder: 1 } };

const PROJECTS_BY_MODE = {
  quick: [{ ...core, exclude: LEFT_TO_THE_FULL_RUN }],
  full: [unit, asVersion14(unit), browserLast, asVersion14(browserLast)],
};

/** With no timings from an earlier run, Vitest starts the largest files first. These are small but long. */
const LONG_RUNNING =
  /(properties|property|random-play|simulation|large-battles|dev|self-check|table-check|screens|own-fight|library|touch)\.test\.mjs$/;

/** Starts each project's long files first, so that no core idles at the end while another finishes one. */
class LongFirst extends BaseSequencer {
  async sort(files) {
    const sorted = await super.sort(files);
    const projects = sorted.map(({ project }) => project.name);
    const rank = ({ project, moduleId }) => projects.indexOf(project.name) * 2 + (LONG_RUNNING.test(moduleId) ? 0 : 1);
    return sorted.sort((one, other) => rank(one) - rank(other));
  }
}

export default defineConfig(({ mode }) => ({
  test: {
    maxWorkers: workers(),
    sequence: { sequencer: LongFirst },
    projects: (PROJECTS_BY_MODE[mode] ?? [unit, browser]).map((test) => ({ test })),
  },
}));
