import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, sep } from "node:path";
import { onTestFinished } from "vitest";
import { PROJECT_ROOT } from "../support/table.mjs";

export const toolPath = (name) => join(PROJECT_ROOT, "dist/tools", `${name}.js`);

/** Runs a built tool to its end. */
export function runTool(name, args, options = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [toolPath(name), ...args], {
    encoding: "utf8",
    ...options,
  });
  return { status, stdout, stderr };
}

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "battle zones "));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, "/"))
    .sort();
