import terser from "@rollup/plugin-terser";
import { bundlePlugins } from "./tools/bundle.mjs";
import { bundledLicenses } from "./tools/bundled-licenses.mjs";
import practiceTable from "./tools/practice-table/rollup.config.mjs";

const minify = terser({
  ecma: 2022,
  // Foundry names render hooks after classes, so their names must survive.
  keep_classnames: true,
  compress: { passes: 2 },
  format: { comments: false },
});

export default [
  { input: "src/public-engine.ts", output: { file: "dist/engine.js", format: "es" }, plugins: bundlePlugins("ES2020") },
  {
    input: "src/foundry/main.ts",
    // The map is for reading stack traces from bug reports. It is not shipped, so the script does not point to it.
    output: { file: "dist/battle-zones.js", format: "es", sourcemap: "hidden" },
    plugins: [...bundlePlugins(), minify, bundledLicenses],
  },
  ...practiceTable,
  {
    input: ["tools/command/battle-zones.ts", "tools/release/package.ts"],
    external: [/^node:/, "fflate"],
    output: { dir: "dist/tools", format: "es", chunkFileNames: "[name].js" },
    plugins: bundlePlugins(),
  },
];
