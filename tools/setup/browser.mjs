import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { findBrowser } from "../../tests/support/find-browser.mjs";

const PLAYWRIGHT = fileURLToPath(new URL("../../node_modules/playwright-core/cli.js", import.meta.url));

function run(program, ...args) {
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  return spawnSync(program, args, { stdio: "inherit", env }).status === 0;
}

function downloaded() {
  const path = chromium.executablePath();
  return existsSync(path) ? path : undefined;
}

function installFromDebian() {
  if (process.getuid?.() !== 0 || !run("apt-get", "update", "-q")) return undefined;
  run("apt-get", "install", "-qy", "--no-install-recommends", "chromium", "fonts-liberation");
  return findBrowser();
}

function install() {
  console.log("Found no Chromium or Chrome. Installing Chromium...");
  const packaged = installFromDebian();
  if (packaged) return packaged;
  run(process.execPath, PLAYWRIGHT, "install", "--no-shell", "chromium");
  return downloaded();
}

/** Finds or installs a browser, and names it in CHROME_PATH. */
export default function provideBrowser() {
  const path = findBrowser() ?? downloaded() ?? install();
  if (!path) throw new Error("Chromium could not be installed. Install Chromium or Chrome, or set CHROME_PATH to one.");
  process.env.CHROME_PATH = path;
}
