import terser from "@rollup/plugin-terser";
import { bundlePlugins } from "./tools/bundle.mjs";
import practiceTable from "./tools/practice-table/rollup.config.mjs";

export default [
  { input: "src/public-engine.ts", output: { file: "dist/engine.js", format: "es" }, plugins: bundlePlugins("ES2020") },
  {
    input: "src/foundry/main.ts",
    output: { file: "dist/battle-zones.js", format: "es", sourcemap: true },
    // Foundry names render hooks after classes, so their names must survive.
    plugins: [...bundlePlugins(), terser({ keep_classnames: true, compress: { passes: 2 } })],
  },
  ...practiceTable,
];
