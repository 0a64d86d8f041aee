import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { zipSync } from "fflate";
import { PROJECT_ROOT, readManifest } from "../practice-table/server/manifest";
import { moduleFiles, read } from "./module-files";
import { runCommand } from "./run-command";

const HELP = `Usage: npm run package -- [options]

Writes module.zip and module.json, the two files that Foundry's module manager needs.

  --base-url URL      The folder in which you will publish both. Fills in "manifest" and "download".
  --manifest-url URL  Where Foundry is to look for updates, if not at module.json in that folder.
  --tag TAG           Fails unless TAG is "v" and the module's version.
  --out FOLDER        Where to write them. The default is dist.
  -h, --help          Shows this text.`;

/** A fixed date makes the same sources give the same zip. */
const ZIP_DATE = new Date(2025, 0, 1);

function webAddress(option: string, text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol)) {
    throw new Error(`--${option} must be an http or https address, not "${text}".`);
  }
  if (url.username || url.password) throw new Error(`--${option} is published, so it must not hold a password.`);
  return url;
}

function addresses(baseUrl: string | undefined, manifestUrl: string | undefined): object {
  if (baseUrl === undefined) {
    if (manifestUrl !== undefined) throw new Error("--manifest-url needs --base-url too.");
    return {};
  }
  const base = webAddress("base-url", baseUrl);
  if (base.search || base.hash || /\/module\.(json|zip)$/.test(base.pathname)) {
    throw new Error(`--base-url must name a folder, with no file name, "?" or "#": not "${baseUrl}".`);
  }
  const folder = base.origin + base.pathname.replace(/\/*$/, "/");
  return {
    manifest: manifestUrl === undefined ? `${folder}module.json` : webAddress("manifest-url", manifestUrl).href,
    download: `${folder}module.zip`,
  };
}

function checkVersion(version: string, tag: string | undefined): void {
  const packaged: unknown = JSON.parse(read("package.json").toString()).version;
  if (packaged !== version) throw new Error(`module.json has version ${version}, but package.json has ${packaged}.`);
  if (tag !== undefined && tag !== `v${version}`)
    throw new Error(`Version ${version} needs the tag v${version}, not "${tag}".`);
}

await runCommand(() => {
  const { values } = parseArgs({
    options: {
      "base-url": { type: "string" },
      "manifest-url": { type: "string" },
      tag: { type: "string" },
      out: { type: "string", default: join(PROJECT_ROOT, "dist") },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) return console.log(HELP);
  const manifest = { ...readManifest(PROJECT_ROOT), ...addresses(values["base-url"], values["manifest-url"]) };
  checkVersion(manifest.version, values.tag);
  const json = Buffer.from(`${JSON.stringify(manifest, null, 2)}\n`);
  const zip = zipSync(Object.fromEntries(moduleFiles().set("module.json", json)), { level: 9, mtime: ZIP_DATE });
  mkdirSync(values.out, { recursive: true });
  writeFileSync(join(values.out, "module.zip"), zip);
  writeFileSync(join(values.out, "module.json"), json);
  console.log(`Wrote module.zip (${Math.round(zip.length / 1000)} KB) and module.json to ${values.out}.`);
  if (values["base-url"] === undefined) console.log("They name no address. For the module manager, give --base-url.");
});
