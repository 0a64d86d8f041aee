import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { watch, type Plugin, type RollupOptions } from "rollup";
import { PROJECT_ROOT } from "../practice-table/server/manifest";

type Bundle = Omit<RollupOptions, "plugins"> & { plugins: Plugin[] };

/** What a host loads beside the script. No bundle imports it, so Rollup would not watch it. */
const PLAIN_FILES = ["module.json", "lang", "styles", "templates"];

const watchPlainFiles: Plugin = {
  name: "watch-plain-files",
  buildStart() {
    for (const path of PLAIN_FILES) this.addWatchFile(join(PROJECT_ROOT, path));
  },
};

/** The bundles of `npm run build`, with a quicker compiler and no minifier. */
async function loadBundles(): Promise<Bundle[]> {
  const config: { default: Bundle[] } = await import(pathToFileURL(join(PROJECT_ROOT, "rollup.config.mjs")).href);
  const { quickCompiler }: { quickCompiler(): Plugin } = await import(
    pathToFileURL(join(PROJECT_ROOT, "tools/bundle.mjs")).href
  );
  return config.default.map((bundle) => {
    const plugins = bundle.plugins
      .filter(({ name }) => name !== "terser")
      .map((plugin) => (plugin.name === "typescript" ? quickCompiler() : plugin));
    if (bundle.input !== "src/foundry/main.ts") return { ...bundle, plugins };
    // Nothing is deleted from Foundry's folder, where hashed names would pile up with every save.
    const output = { ...bundle.output, chunkFileNames: "chunks/[name].js" };
    return { ...bundle, output, plugins: [...plugins, watchPlainFiles] };
  });
}

/** Builds now and after every save. `onBuilt` follows whenever that leaves every bundle in working order. */
export async function watchBuild(onBuilt: () => Promise<void>): Promise<void> {
  // A save rebuilds only the bundles that it touches, so a failure stands until its own bundle is built again.
  const failures = new Map<string, string>();
  let building = "";
  watch(await loadBundles()).on("event", async (event) => {
    if (event.code === "BUNDLE_START") building = event.output.join();
    if (event.code === "BUNDLE_END") failures.delete(building);
    if (event.code === "ERROR") failures.set(building, event.error.message);
    if ("result" in event) await event.result?.close();
    if (event.code !== "END") return;
    if (failures.size === 0) await onBuilt();
    else console.error(["The build failed. Save again to retry.", ...new Set(failures.values())].join("\n"));
  });
}
