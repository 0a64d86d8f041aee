import { readFileSync, readdirSync } from "node:fs";
import { join, sep } from "node:path";
import { PROJECT_ROOT, readManifest, stylesOf } from "../practice-table/server/manifest";

const LICENCES = ["LICENSE", "dist/bundled-licenses.txt"];

export const read = (path: string): Buffer => readFileSync(join(PROJECT_ROOT, path));

/** Everything that Foundry loads, and the licences, by path within the module's folder. */
export function moduleFiles(): Map<string, Uint8Array> {
  const manifest = readManifest(PROJECT_ROOT);
  const templates = readdirSync(join(PROJECT_ROOT, "templates"), { recursive: true, encoding: "utf8" })
    .filter((path) => /\.(hbs|svg|png|webp|jpg)$/.test(path))
    .map((path) => `templates/${path.replaceAll(sep, "/")}`);
  const paths = [
    "module.json",
    ...LICENCES,
    ...(manifest.esmodules ?? []),
    ...stylesOf(manifest),
    ...(manifest.languages ?? []).map(({ path }) => path),
    ...templates.sort(),
  ];
  return new Map(paths.map((path) => [path, read(path)]));
}
