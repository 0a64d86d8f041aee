import { readFileSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import commonjs from "@rollup/plugin-commonjs";
import json from "@rollup/plugin-json";
import { nodeResolve } from "@rollup/plugin-node-resolve";
import typescript from "@rollup/plugin-typescript";
import ts from "typescript";

const RESOLUTION = { moduleResolution: ts.ModuleResolutionKind.Bundler };

/** The project's TypeScript files that the entry points import, directly or not. */
function sourcesOf(input) {
  const files = new Set((typeof input === "string" ? [input] : Object.values(input)).map((file) => resolve(file)));
  for (const file of files) {
    for (const { fileName } of ts.preProcessFile(readFileSync(file, "utf8")).importedFiles) {
      const found = ts.resolveModuleName(fileName, file, RESOLUTION, ts.sys).resolvedModule;
      if (found?.extension === ".ts" && !found.isExternalLibraryImport) files.add(resolve(found.resolvedFileName));
    }
  }
  return [...files].map((file) => relative(".", file).replaceAll(sep, "/"));
}

/** Left to itself, the TypeScript plugin compiles the whole project once for every bundle. */
const compileOwnSources = (target) => ({
  name: "compile-own-sources",
  options(options) {
    const include = sourcesOf(options.input);
    const compiler = typescript({ tsconfig: "tsconfig.build.json", include, compilerOptions: { target } });
    return { ...options, plugins: [...options.plugins, compiler] };
  },
});

/** The plugins that every bundle shares. They only strip types: `npm run typecheck` checks them. */
export function bundlePlugins(target = "ES2022") {
  return [nodeResolve({ browser: true }), commonjs(), json({ compact: true }), compileOwnSources(target)];
}
