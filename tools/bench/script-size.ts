import { readFileSync } from "node:fs";
import manifest from "../../module.json";
import { gzippedSize, startUpScripts } from "../release/scripts";
import { atMost, type Row } from "./report";

const MAX_KILOBYTES = 220;

const read = (path: string): Uint8Array => readFileSync(path);
const kilobytesOf = (paths: readonly string[]): number => gzippedSize(paths, read) / 1000;

export function sizeRows(): Row[] {
  return [
    {
      table: "size",
      figure: "Script at start-up, gzipped",
      target: `≤ ${MAX_KILOBYTES} KB`,
      cells: [atMost(MAX_KILOBYTES, kilobytesOf(startUpScripts(manifest.esmodules, read)), " KB")],
    },
  ];
}
