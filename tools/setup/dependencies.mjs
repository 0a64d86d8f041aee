// Installs the locked packages, unless they are all there. It runs before any is, so it may import only Node's own.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

/** Optional packages are mostly binaries for other platforms. */
function isInstalled([folder, { version, optional }]) {
  const manifest = `${folder}/package.json`;
  return !folder || optional || (existsSync(manifest) && readJson(manifest).version === version);
}

if (!Object.entries(readJson("package-lock.json").packages).every(isInstalled)) {
  console.log("Installing packages...");
  // The flags outweigh settings inherited from an outer npm. Without --ignore-scripts, `prepare` would build twice.
  const command = "npm ci --include=dev --ignore-scripts --no-global --no-dry-run --prefix . --no-audit --no-fund";
  if (spawnSync(command, { shell: true, stdio: "inherit" }).status !== 0) {
    console.error("The packages could not be installed. npm's message is above.");
    process.exitCode = 1;
  }
}
