import { beforeEach, vi } from "vitest";
import { reuseClosedContexts } from "./headless-context.mjs";

// Test files share a process, so that jsdom and Playwright load once. Each file still gets the project's own modules
// afresh: a helper that registers `afterEach` when it loads would otherwise check only the first file that uses it.
vi.resetModules();

beforeEach(() => reuseClosedContexts());
