import { beforeAll, beforeEach, vi } from "vitest";
import { reuseClosedContexts } from "./headless-context.mjs";

/** These layers keep no state. Screens and hosts do, since they register themselves as they load. */
const STATELESS = /\/src\/(engine\/|rules\/|systems\/|authority\/|presentation\/|public-engine\.ts)/;

const statelessModules = () =>
  [...globalThis.__vitest_worker__.evaluatedModules.idToModuleMap.values()].filter(
    ({ id, evaluated }) => evaluated && STATELESS.test(id) && !id.includes("/node_modules/"),
  );

// Test files share a process, so that jsdom and Playwright load once, and V8 optimizes the engine once. Each file gets
// the other modules afresh: a helper that registers `afterEach` when it loads would otherwise check only one file.
const kept = statelessModules().map((module) => [module, module.promise, module.exports]);
vi.resetModules();
for (const [module, promise, exports] of kept) Object.assign(module, { promise, exports, evaluated: true });

// Vitest reads each import through a getter at every use. The source never assigns to an export, so a value will do.
beforeAll(() => {
  for (const { exports } of statelessModules()) {
    for (const [name, value] of Object.entries(exports)) Object.defineProperty(exports, name, { value });
  }
});

beforeEach(reuseClosedContexts);
