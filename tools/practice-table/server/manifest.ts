import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Manifest } from "../shared/protocol";

/** The bundle lives in dist/practice-table. */
export const PROJECT_ROOT = fileURLToPath(new URL("../..", import.meta.url));

export const stylesOf = ({ styles = [] }: Manifest): string[] =>
  styles.map((style) => (typeof style === "string" ? style : style.src));

export function readManifest(moduleRoot: string): Manifest {
  const path = join(moduleRoot, "module.json");
  let manifest: Manifest;
  try {
    manifest = JSON.parse(readFileSync(path, "utf8"));
  } catch (cause) {
    throw new Error(`Cannot read ${path}: ${cause instanceof Error ? cause.message : String(cause)}`, { cause });
  }
  for (const field of ["id", "title", "version"] as const) {
    if (typeof manifest?.[field] !== "string") throw new Error(`${path} has no "${field}".`);
  }
  const languages = (manifest.languages ?? []).map((language) => language.path);
  const files = [...(manifest.esmodules ?? []), ...stylesOf(manifest), ...languages];
  const missing = files.find((file) => !existsSync(join(moduleRoot, file)));
  if (missing) throw new Error(`${path} lists ${missing}, which does not exist. Has the module been built?`);
  return manifest;
}
