import { beforeEach } from "vitest";
import { reuseClosedContexts } from "./headless-context.mjs";

// Test files share a process and its modules, so that each is loaded and optimized once. A helper therefore registers
// no hook as it loads, which would reach only the first file that uses it. It calls `onTestFinished` instead.

beforeEach(() => reuseClosedContexts());
