import { bundlePlugins } from "../bundle.mjs";

export default {
  input: "tools/bench/index.ts",
  external: [/^node:/],
  output: { file: ".cache/bench/index.js", format: "es" },
  plugins: bundlePlugins(),
};
