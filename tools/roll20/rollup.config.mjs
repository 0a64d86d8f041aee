import json from "@rollup/plugin-json";
import { readFileSync } from "node:fs";
import { format } from "prettier";
import { bundlePlugins, releaseCompiler } from "../bundle.mjs";

const read = (path) => readFileSync(path, "utf8");
const { version } = JSON.parse(read("package.json"));
const [{ name: authors }] = JSON.parse(read("module.json")).authors;

const manifest = {
  name: "BattleZones",
  script: "BattleZones.js",
  version,
  previousversions: [],
  description:
    "Runs fights without a measured map, and enforces what is legal from each line, zone or square: the Battle-Grid, " +
    "Gridless and the Intrepid Ground Grid.\n\n### Commands\n\n" +
    "- `!bz` shows the menu, or your turn's card. The rest is buttons.\n" +
    "- `!bz help` explains.\n" +
    "- `!bz words` renames ranges and lines.\n" +
    "- `!bz import TEXT` reads an exported layout.\n\n### Example\n\n" +
    "Select the tokens that fight, type `!bz`, and click **Start the fight**.",
  authors,
  roll20userid: "",
  useroptions: [],
  dependencies: [],
  modifies: {
    "state.BattleZones": "read,write",
    "campaign.turnorder": "read,write",
    "campaign.initiativepage": "write",
    ...Object.fromEntries(
      ["left", "top", "lastmove", "rotation", "layer", "statusmarkers"]
        .concat([1, 2, 3].flatMap((n) => [`bar${n}_value`, `bar${n}_max`, `bar${n}_link`, `showplayers_bar${n}`]))
        .map((property) => [`graphic.${property}`, "read,write"]),
    ),
    ability: "read",
    "attribute.current": "read,write",
    graphic: "read,write",
    handout: "read,write",
    macro: "read,write",
    path: "read,write",
    pathv2: "read,write",
    text: "read,write",
  },
  // docs/roll20.md says what goes wrong with each.
  conflicts: ["TurnMarker1", "CombatMaster", "TokenLock"],
};

const banner = [
  `Battle Zones ${version} for Roll20. Type !bz in chat for the menu.`,
  read("LICENSE"),
  `Includes Valibot:\n\n${read("node_modules/valibot/LICENSE.md")}`,
]
  .map((text) => text.trim())
  .join("\n\n")
  .replace(/^/gm, "// ")
  .replace(/ +$/gm, "");

/** In a context of Node's `vm`, reading a global takes many times as long as reading a variable. */
const HOT_GLOBALS = "Array, Map, Math, Number, Object, Reflect, Set";
const withLocalGlobals = { intro: `((${HOT_GLOBALS}) => {`, outro: `})(${HOT_GLOBALS});` };

const escapeUnit = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Lays the script out for reading, in ASCII, which no editor or installer on its way can mangle. */
const forRoll20 = {
  name: "roll20",
  async renderChunk(code) {
    const laidOut = await format(code, { parser: "babel", printWidth: 120 });
    // Roll20 joins a game's scripts, and the one before ours may end without a semicolon.
    return { code: laidOut.replace(/^\(/m, ";(").replace(/[\u0080-\uffff]/g, escapeUnit), map: null };
  },
  generateBundle() {
    this.emitFile({ type: "asset", fileName: "script.json", source: `${JSON.stringify(manifest, null, 2)}\n` });
  },
};

export default [
  {
    input: "src/roll20/main.ts",
    output: {
      file: "dist/roll20/BattleZones.js",
      format: "iife",
      generatedCode: "es2015",
      indent: false,
      banner,
      ...withLocalGlobals,
    },
    // The wording is laid out a line to a key, so that a GM can find and change it.
    plugins: [
      ...bundlePlugins(releaseCompiler("ES2020", "roll20")).filter(({ name }) => name !== "json"),
      json({ indent: "  ", preferConst: true }),
      forRoll20,
    ],
  },
];
