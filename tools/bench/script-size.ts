import { readFileSync } from "node:fs";
import manifest from "../../module.json";
import { allScripts, gzippedSize, startUpScripts } from "../release/scripts";
import { atMost, plain, type Row } from "./report";

const MAX_KILOBYTES = 220;

const read = (path: string): Uint8Array => readFileSync(path);
const kilobytesOf = (paths: readonly string[]): number => gzippedSize(paths, read) / 1000;

export function sizeRows(): Row[] {
  const needed = Object(manifest).relationships?.requires?.length ?? 0;
  return [
    {
      table: "size",
      figure: "Script at start-up, gzipped",
      target: `≤ ${MAX_KILOBYTES} KB`,
      cells: [atMost(MAX_KILOBYTES, kilobytesOf(startUpScripts(manifest.esmodules, read)), " KB")],
    },
    {
      table: "size",
      figure: "All scripts, gzipped",
      cells: [plain(kilobytesOf(allScripts(manifest.esmodules, read)), " KB")],
    },
    { table: "size", figure: "Other modules needed", target: "0", cells: [atMost(0, needed)] },
  ];
}
