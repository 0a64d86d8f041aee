import envPaths from "env-paths";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { openTable } from "./open-table";

async function serve(): Promise<void> {
  const { values } = parseArgs({ options: { data: { type: "string" } } });
  if (values.data?.trim() === "") throw new Error("--data needs the name of a folder.");
  const { saves, worlds } = await openTable(resolve(values.data ?? envPaths("battle-zones", { suffix: "" }).data));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.once(signal, () => {
      for (const world of worlds.values()) saves?.compact(world);
      process.exit();
    });
  }
}

serve().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
