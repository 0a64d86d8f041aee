import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { gzipSync } from "node:zlib";
import manifest from "../../module.json";
import { atMost, plain, type Row } from "./report";

const MOST_KILOBYTES = 70;

function importsOf(file: string, pattern: RegExp): string[] {
  return [...readFileSync(file, "utf8").matchAll(pattern)].map(([, path = ""]) => posix.join(file, "..", path));
}

function withStaticImports(entries: readonly string[]): string[] {
  const files = new Set(entries);
  for (const file of files) for (const path of importsOf(file, /(?:import|from) ?"(\.[^"]+\.js)"/g)) files.add(path);
  return [...files];
}

const kilobytesOf = (files: readonly string[]): number =>
  files.reduce((sum, file) => sum + gzipSync(readFileSync(file), { level: 9 }).length, 0) / 1000;

export function sizeRows(): Row[] {
  const atStart = withStaticImports(manifest.esmodules);
  const chunks = atStart.flatMap((file) => importsOf(file, /import\("(\.[^"]+\.js)"\)/g));
  const addedBy = (chunk: string): string[] => withStaticImports([chunk]).filter((file) => !atStart.includes(file));
  const needed = Object(manifest).relationships?.requires?.length ?? 0;
  return [
    {
      figure: "Loaded at start-up",
      target: `≤ ${MOST_KILOBYTES} KB`,
      cells: [atMost(MOST_KILOBYTES, kilobytesOf(atStart), " KB")],
    },
    ...chunks.map((chunk) => ({
      figure: `On demand: \`${posix.basename(chunk)}\``,
      cells: [plain(kilobytesOf(addedBy(chunk)), " KB")],
    })),
    {
      figure: "All together",
      target: `≤ ${MOST_KILOBYTES} KB`,
      cells: [atMost(MOST_KILOBYTES, kilobytesOf(withStaticImports([...atStart, ...chunks])), " KB")],
    },
    { figure: "Other modules needed", target: "0", cells: [atMost(0, needed)] },
  ];
}
