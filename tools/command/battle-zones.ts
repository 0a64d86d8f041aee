#!/usr/bin/env node
import { parseArgs } from "node:util";
import { PROJECT_ROOT, readManifest } from "../practice-table/server/manifest";
import { runCommand } from "../release/run-command";
import { install } from "./install";

const HELP = `Usage: battle-zones                 Starts the practice table, to try the module without Foundry.
       battle-zones install FOLDER  Copies the module into Foundry. See "battle-zones install --help".

  --data FOLDER  Where the practice table saves its worlds. It prints the default when it starts.
  -h, --help     Shows this text.
  -v, --version  Shows the version.

The practice table listens on 127.0.0.1, and reads these environment variables:
  PORT                The port. The default is 3000, and 0 takes any free one.
  FOUNDRY_GENERATION  The Foundry version that it imitates: 13, the default, or 14.`;

const INSTALL_HELP = `Usage: battle-zones install FOLDER

Copies the module to FOLDER/Data/modules/battle-zones, in place of any earlier copy.

FOLDER is Foundry's "User Data Path", which holds Data/modules. It is usually:
  Windows  %localappdata%\\FoundryVTT
  macOS    ~/Library/Application Support/FoundryVTT
  Linux    ~/.local/share/FoundryVTT`;

function installInto([folder, ...others]: string[]): void {
  if (!folder) throw new Error(`Name the folder to install into.\n\n${INSTALL_HELP}`);
  if (others.length > 0) throw new Error("Name one folder only. Put a path with spaces in quotes.");
  const { id, title, version } = readManifest(PROJECT_ROOT);
  console.log(`Installed ${title} ${version} in ${install(folder, id)}.`);
  console.log("Restart Foundry, open your world, and enable the module under Manage Modules.");
}

await runCommand(() => {
  const { values, positionals } = parseArgs({
    options: {
      data: { type: "string" },
      help: { type: "boolean", short: "h" },
      version: { type: "boolean", short: "v" },
    },
    allowPositionals: true,
  });
  const [command, ...folders] = positionals;
  if (values.help || command === "help") return console.log(positionals.includes("install") ? INSTALL_HELP : HELP);
  if (values.version) return console.log(readManifest(PROJECT_ROOT).version);
  if (command === "install") return installInto(folders);
  if (command !== undefined) throw new Error(`There is no command "${command}". Try --help.`);
  return import(new URL("../practice-table/serve.js", import.meta.url).href);
});
