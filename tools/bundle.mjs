import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import commonjs from "@rollup/plugin-commonjs";
import json from "@rollup/plugin-json";
import { nodeResolve } from "@rollup/plugin-node-resolve";
import typescript from "@rollup/plugin-typescript";
import esbuild from "rollup-plugin-esbuild";

// No build checks types: `npm run typecheck` does.

const BELOW_THE_HOSTS = ["engine", "rules", "systems", "authority", "presentation", "screens"];

/** For the tools and `npm run dev`. */
export const quickCompiler = (target = "ES2022") =>
  esbuild({ target, tsconfig: false, tsconfigRaw: { compilerOptions: { verbatimModuleSyntax: true } } });

/** For what is shipped. It compiles all that `include` matches, so it is given only one `host` folder. */
export function releaseCompiler(target, host) {
  const folders = [...BELOW_THE_HOSTS, ...(host ? [host] : [])];
  return typescript({
    tsconfig: false,
    include: ["src/*.ts", ...folders.map((folder) => `src/${folder}/**/*.ts`)],
    compilerOptions: {
      ...{ target, module: "ESNext", moduleResolution: "bundler", verbatimModuleSyntax: true, isolatedModules: true },
      ...{ noCheck: true, noResolve: true, lib: ["ES5"], types: [], sourceMap: host === "foundry" },
    },
  });
}

/** The plugins that every bundle shares. */
export function bundlePlugins(compiler = quickCompiler()) {
  return [
    compiler,
    nodeResolve({ browser: true }),
    // chardet asks for `fs` only when it is given a path, and no script of ours may import it.
    commonjs({ ignore: ["fs"] }),
    json({ compact: true }),
  ];
}

/** A release takes every chunk in the folder, so those of earlier builds must go. */
export const removeStaleChunks = {
  name: "remove-stale-chunks",
  writeBundle({ dir }, bundle) {
    const folder = join(dir, "chunks");
    for (const name of existsSync(folder) ? readdirSync(folder) : []) {
      if (!(`chunks/${name}` in bundle)) rmSync(join(folder, name));
    }
  },
};
