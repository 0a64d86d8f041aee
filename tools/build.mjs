// Makes the bundles of rollup.config.mjs in two processes. The Foundry module takes about as long as all the others.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { SHORT_RUN_FLAGS } from "./setup/node-flags.mjs";

const ROLLUP = createRequire(import.meta.url).resolve("rollup/dist/bin/rollup");

const builds = ["module", "others"].map((part) =>
  spawn(process.execPath, [...SHORT_RUN_FLAGS, ROLLUP, "-c", "--environment", `BUILD_PART:${part}`], {
    stdio: "inherit",
  }),
);
const ends = await Promise.all(builds.map((build) => once(build, "exit")));
if (ends.some(([code]) => code !== 0)) process.exitCode = 1;
