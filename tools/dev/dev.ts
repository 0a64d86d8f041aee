import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { moduleFolderIn, update } from "../command/install";
import { PROJECT_ROOT } from "../practice-table/server/manifest";
import { openTable } from "../practice-table/server/open-table";
import type { Table } from "../practice-table/server/table";
import { runCommand } from "../release/run-command";
import { watchBuild } from "./watch-build";

const HELP = `Usage: npm run dev [-- --foundry FOLDER]

Builds after every save, serves the practice table, and reloads its open tabs.

  --foundry FOLDER  Also writes each build to FOLDER/Data/modules/battle-zones. It overwrites the module's own
                    files there, and deletes nothing. FOLDER is Foundry's "User Data Path".
  -h, --help        Shows this text.

The practice table reads PORT (default 3000) and FOUNDRY_GENERATION (13, the default, or 14).`;

const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** A failure, such as a file that Foundry has locked, may be gone by the next save. */
function writeToFoundry(userData: string, id: string): void {
  try {
    console.log(`Wrote ${update(userData, id)}.`);
  } catch (error) {
    console.error(messageOf(error));
  }
}

/** The table starts after the first build, since it needs the module's script. Nothing can go on without it. */
function openTableOrExit(): Promise<Table> {
  return openTable().catch((error: unknown) => {
    console.error(messageOf(error));
    process.exit(1);
  });
}

await runCommand(async () => {
  const { values } = parseArgs({ options: { foundry: { type: "string" }, help: { type: "boolean", short: "h" } } });
  if (values.help) return console.log(HELP);
  if (values.foundry === "") throw new Error("Name a folder after --foundry.");

  // npm runs scripts in the project's root, and names the folder that the command was typed in.
  const userData = values.foundry && resolve(process.env.INIT_CWD ?? ".", values.foundry);
  const { id } = JSON.parse(readFileSync(join(PROJECT_ROOT, "module.json"), "utf8"));
  if (userData) moduleFolderIn(userData, id);

  let table: Table | undefined;
  console.log("Building...");
  await watchBuild(async () => {
    table ??= await openTableOrExit();
    table.reloadTabs();
    if (userData) writeToFoundry(userData, id);
    console.log(`Built at ${new Date().toLocaleTimeString()}. Watching for saves.`);
  });
});
