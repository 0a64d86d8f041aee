import commonjs from "@rollup/plugin-commonjs";
import json from "@rollup/plugin-json";
import { nodeResolve } from "@rollup/plugin-node-resolve";
import typescript from "@rollup/plugin-typescript";

/**
 * The plugins that every bundle shares. They only strip types: `npm run typecheck` checks them, and loading
 * Foundry's would make each build many times slower.
 */
export function bundlePlugins(target = "ES2022") {
  return [
    nodeResolve({ browser: true }),
    commonjs(),
    json({ compact: true }),
    typescript({ tsconfig: "tsconfig.build.json", compilerOptions: { target } }),
  ];
}
