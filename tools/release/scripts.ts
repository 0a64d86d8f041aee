import { posix } from "node:path";
import { gzipSync } from "node:zlib";

/** A script's bytes, by its path within the module's folder. */
type Read = (path: string) => Uint8Array;

const STATIC_IMPORT = /\b(?:import|from)\s*["'](\.\.?\/[^"']+)["']/g;
const ANY_IMPORT = /\b(?:import|from)[\s(]*["'](\.\.?\/[^"']+)["']/g;

function reachedFrom(entries: readonly string[], read: Read, pattern: RegExp): string[] {
  const found = new Set(entries);
  for (const path of found) {
    for (const [, imported = ""] of new TextDecoder().decode(read(path)).matchAll(pattern))
      found.add(posix.join(posix.dirname(path), imported));
  }
  return [...found];
}

/** The entries, and all that they import before they run. */
export const startUpScripts = (entries: readonly string[], read: Read): string[] =>
  reachedFrom(entries, read, STATIC_IMPORT);

/** Those of start-up, and those that are fetched on demand. */
export const allScripts = (entries: readonly string[], read: Read): string[] => reachedFrom(entries, read, ANY_IMPORT);

export const gzippedSize = (paths: readonly string[], read: Read): number =>
  paths.reduce((sum, path) => sum + gzipSync(read(path), { level: 9 }).length, 0);
