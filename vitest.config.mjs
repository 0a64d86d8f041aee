import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";
import { SHORT_RUN_FLAGS } from "./tools/setup/node-flags.mjs";

/** These import the source, so they need no build. */
const CORE = ["tests/{engine,rules,authority,presentation,screens,systems}/**/*.test.mjs"];

/** Long runs of random play, which take twice as long as all the other core tests together. */
const LEFT_TO_THE_FULL_RUN = ["tests/rules/*/{properties,random-play}.test.mjs"];

/** A test's tabs are short-lived, so V8 need not keep their shapes, but should keep the code that the next will run. */
const execArgv = [...SHORT_RUN_FLAGS, "--retain-maps-for-n-gc=0", "--no-flush-bytecode"];

/** Vitest would leave a core idle. The limit is for the one browser that all workers share. */
const workers = (spare = 0) => Math.min(availableParallelism() + spare, 4);

const core = { name: "core", include: CORE, isolate: false, testTimeout: 120_000, execArgv };

const unit = {
  ...core,
  name: "unit",
  include: ["tests/**/*.test.mjs"],
  exclude: ["tests/browser/**"],
  setupFiles: "tests/support/set-up.mjs",
};

const browser = {
  name: "browser",
  include: ["tests/browser/**/*.test.mjs"],
  isolate: false,
  execArgv,
  globalSetup: ["tools/setup/browser.mjs", "tests/support/launch-browser.mjs"],
  testTimeout: 300_000,
  hookTimeout: 300_000,
  expect: { poll: { timeout: 30_000 } },
};

/** Browser tests often wait for a frame, a slide or the server, so they run after the others, with a worker to spare. */
const browserLast = { ...browser, maxWorkers: workers(1), sequence: { groupOrder: 1 } };

const PROJECTS_BY_MODE = {
  quick: [{ ...core, exclude: LEFT_TO_THE_FULL_RUN }],
  full: [unit, browserLast],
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
