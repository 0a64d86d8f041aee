import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { Manifest } from "../shared/protocol";

/** The bundle lives in dist/practice-table. */
export const PROJECT_ROOT = fileURLToPath(new URL("../..", import.meta.url));

const LICENCES = ["LICENSE", "dist/bundled-licenses.txt"];

export const stylesOf = ({ styles = [] }: Manifest): string[] =>
  styles.map((style) => (typeof style === "string" ? style : style.src));

const listedFiles = (manifest: Manifest): string[] => [
  ...(manifest.esmodules ?? []),
  ...stylesOf(manifest),
  ...(manifest.languages ?? []).map(({ path }) => path),
];

function filesIn(moduleRoot: string, folder: string, pattern: RegExp): string[] {
  const within = join(moduleRoot, folder);
  const paths = existsSync(within) ? readdirSync(within, { recursive: true, encoding: "utf8" }) : [];
  return paths
    .filter((path) => pattern.test(path))
    .map((path) => `${folder}/${path.replaceAll(sep, "/")}`)
    .sort();
}

/** What a release holds: everything that Foundry loads, and the licences, by path within the module's folder. */
export function modulePaths(moduleRoot: string, manifest: Manifest): string[] {
  const chunks = filesIn(moduleRoot, "dist/chunks", /\.js$/);
  const templates = filesIn(moduleRoot, "templates", /\.(hbs|svg|png|webp|jpg)$/);
  return ["module.json", ...LICENCES, ...chunks, ...listedFiles(manifest), ...templates];
}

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
  const missing = listedFiles(manifest).find((file) => !existsSync(join(moduleRoot, file)));
  if (missing) throw new Error(`${path} lists ${missing}, which does not exist. Has the module been built?`);
  return manifest;
}
