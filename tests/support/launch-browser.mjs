import { chromium } from "playwright-core";
import { findBrowser } from "./find-browser.mjs";

const SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-compositing"];

const UNWANTED_FEATURES = [
  // Even when headless, Chromium builds its address bar's pop-ups for each context, which costs more than our page.
  ...["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "PreloadTopChromeWebUI"],
  // A tab that loads its next page keeps its process and frame, so no others need to be made.
  ...["SpareRendererForSitePerProcess", "RenderDocument", "BackForwardCache"],
  // Chromium reads only the last such list, so this one repeats what the tests need from Playwright's.
  ...["AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding", "HttpsUpgrades"],
  ...["AimEnabled", "LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "Translate"],
];

/** Not for the benchmark, which needs V8 as users have it. */
const FOR_TESTS = [
  // A page is too short-lived to repay optimizing, and the next page runs the same code.
  "--js-flags=--max-optimized-bytecode-size=0 --no-maglev --no-flush-bytecode --min-semi-space-size=16 --single-threaded-gc --initial-old-space-size=256",
  // Each process that a request or a frame passes through costs its messages. Kept pages have their code in memory.
  ...["--enable-features=CDPScreenshotNewSurface,NetworkServiceInProcess2", "--v8-cache-options=none"],
  ...["--disable-gpu-rasterization", "--disable-accelerated-2d-canvas"],
];

function launchOptions(flags = []) {
  const executablePath = findBrowser();
  if (!executablePath) throw new Error("Found no Chromium or Chrome. Install one, or set CHROME_PATH.");
  return { executablePath, args: [...SOFTWARE_WEBGL, ...flags, `--disable-features=${UNWANTED_FEATURES.join(",")}`] };
}

/** Vitest's global set-up: starts the one browser that all test files share, and returns what stops it. */
export default async function shareBrowser() {
  const server = await chromium.launchServer({ ...launchOptions(FOR_TESTS), host: "127.0.0.1" });
  process.env.SHARED_BROWSER = server.wsEndpoint();
  return () => server.close();
}

/** The shared browser, or outside Vitest a new one. Closing the shared one closes only the caller's own tabs. */
export function openBrowser() {
  const { SHARED_BROWSER } = process.env;
  return SHARED_BROWSER ? chromium.connect(SHARED_BROWSER) : chromium.launch(launchOptions());
}
