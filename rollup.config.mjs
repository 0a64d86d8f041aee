import terser from "@rollup/plugin-terser";
import { bundlePlugins, releaseCompiler, removeStaleChunks } from "./tools/bundle.mjs";
import { bundledLicenses } from "./tools/bundled-licenses.mjs";
import practiceTable from "./tools/practice-table/rollup.config.mjs";
import roll20 from "./tools/roll20/rollup.config.mjs";

const minify = terser({
  ecma: 2022,
  // Foundry names render hooks after classes, so their names must survive.
  keep_classnames: true,
  compress: { passes: 2 },
  format: { comments: false },
});

const bundles = [
  {
    input: "src/public-engine.ts",
    output: { file: "dist/engine.js", format: "es" },
    plugins: bundlePlugins(releaseCompiler("ES2020")),
  },
  {
    input: "src/foundry/main.ts",
    // Leaves the entry a single import. A chunk that imported an entry loaded with a query string would run it again.
    preserveEntrySignatures: "strict",
    output: {
      dir: "dist",
      entryFileNames: "battle-zones.js",
      // With the hash, no cache can mix the chunks of two versions.
      chunkFileNames: "chunks/[name]-[hash].js",
      format: "es",
      // The maps are for reading stack traces from bug reports. They are not shipped, so no script points to one.
      sourcemap: "hidden",
    },
    plugins: [...bundlePlugins(releaseCompiler("ES2022", "foundry")), minify, bundledLicenses, removeStaleChunks],
  },
  ...roll20,
  ...practiceTable,
  {
    input: ["tools/command/battle-zones.ts", "tools/release/package.ts"],
    external: [/^node:/, "fflate"],
    output: { dir: "dist/tools", format: "es", chunkFileNames: "[name].js" },
    plugins: bundlePlugins(),
  },
];

const partOf = ({ input }) => (input === "src/foundry/main.ts" ? "module" : "others");
const { BUILD_PART } = process.env;

// tools/build.mjs makes the two parts side by side.
export default bundles.filter((bundle) => !BUILD_PART || partOf(bundle) === BUILD_PART);
