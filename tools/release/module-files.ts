import { readFileSync } from "node:fs";
import { join } from "node:path";
import { modulePaths, PROJECT_ROOT, readManifest } from "../practice-table/server/manifest";

export const read = (path: string): Buffer => readFileSync(join(PROJECT_ROOT, path));

/** Everything that Foundry loads, and the licences, by path within the module's folder. */
export function moduleFiles(): Map<string, Uint8Array> {
  return new Map(modulePaths(PROJECT_ROOT, readManifest(PROJECT_ROOT)).map((path) => [path, read(path)]));
}
