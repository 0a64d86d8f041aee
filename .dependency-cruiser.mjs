/** The table of docs/architecture.md: what each part of `src` may import besides itself. */
const BELOW_THE_HOSTS = ["screens", "presentation", "authority", "systems", "rules", "engine"];
const LAYERS = {
  foundry: ["public-engine.ts", ...BELOW_THE_HOSTS],
  roll20: ["public-engine.ts", ...BELOW_THE_HOSTS],
  "public-engine.ts": BELOW_THE_HOSTS,
  screens: ["presentation", "authority", "systems", "rules", "engine"],
  presentation: ["authority", "systems", "rules", "engine"],
  authority: ["rules", "engine"],
  systems: ["engine"],
  rules: ["engine"],
  engine: [],
};

/** The parts of `src/foundry`, lowest first. Each may import the rows above its own, and not the others in its row. */
const FOUNDRY_ORDER = [
  ["core"],
  ["neighbours"],
  ["scene"],
  ["combat"],
  ["sync"],
  ["runner"],
  ["ui"],
  ["canvas"],
  ["apps"],
  ["systems", "gridless", "ground", "terrain", "orders", "table-check", "self-check"],
  ["api.ts", "hooks.ts", "on-demand.ts"],
  ["main.ts"],
];

const within = (folder, parts) => `^${folder}/(${parts.join("|")})(/|$)`;

const layerRules = Object.entries(LAYERS).map(([layer, allowed]) => ({
  name: "layers",
  comment: `src/${layer} may import ${allowed.join(", ") || "no other layer"}.`,
  from: { path: within("src", [layer]) },
  to: { pathNot: within("src", [layer, ...allowed]) },
}));

const foundryRules = FOUNDRY_ORDER.flatMap((row, index) => {
  const lower = FOUNDRY_ORDER.slice(0, index).flat();
  return row.map((part) => ({
    name: "foundry-order",
    comment: `src/foundry/${part} may import ${lower.join(", ") || "no other part of src/foundry"}.`,
    from: { path: within("src/foundry", [part]) },
    to: { path: "^src/foundry/", pathNot: within("src/foundry", [part, ...lower]) },
  }));
});

const unlistedRule = (name, folder, parts) => ({
  name,
  comment: `Give this part of ${folder} a place in .dependency-cruiser.mjs and docs/architecture.md.`,
  from: { path: `^${folder}/`, pathNot: within(folder, parts) },
  to: {},
});

const rules = [
  ...layerRules,
  unlistedRule("layers", "src", Object.keys(LAYERS)),
  ...foundryRules,
  unlistedRule("foundry-order", "src/foundry", FOUNDRY_ORDER.flat()),
  {
    name: "rule-sets-apart",
    comment: "A rule set may import only the engine.",
    from: { path: "^src/rules/([^/]+)/" },
    to: { path: "^src/rules/", pathNot: "^src/rules/$1/" },
  },
  {
    name: "no-circles",
    comment: "Imports of types and dynamic imports count too.",
    from: { path: "^(src|tools)/" },
    to: { circular: true },
  },
];

export default {
  forbidden: rules.map((rule) => ({ ...rule, severity: "error" })),
  options: { includeOnly: "^(src|tools|tests)/", tsPreCompilationDeps: true },
};
