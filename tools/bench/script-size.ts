import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import manifest from "../../module.json";
import { atMost, type Row } from "./report";

const MAX_KILOBYTES = 220;

export function sizeRows(): Row[] {
  const bytes = manifest.esmodules.reduce((sum, file) => sum + gzipSync(readFileSync(file), { level: 9 }).length, 0);
  const needed = Object(manifest).relationships?.requires?.length ?? 0;
  return [
    {
      figure: "Script, gzipped",
      target: `≤ ${MAX_KILOBYTES} KB`,
      cells: [atMost(MAX_KILOBYTES, bytes / 1000, " KB")],
    },
    { figure: "Other modules needed", target: "0", cells: [atMost(0, needed)] },
  ];
}
