import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

const RULE_SETS = ["lines", "gridless", "ground"];
const HOSTS = ["foundry", "roll20"];
const MIDDLE_LAYERS = ["presentation", "authority", "systems"];

const forbidImports = (folder, others) => ({
  files: [`src/${folder}/**/*.ts`],
  rules: {
    "no-restricted-imports": [
      "error",
      {
        patterns: [
          {
            regex: `^(\\.\\./)+(${others.join("|")})/`,
            message: "Imports point one way: host, then presentation, authority and systems, then rules, then engine.",
          },
        ],
      },
    ],
  },
});

export default typescript.config(
  { ignores: ["dist", ".cache"] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true, argsIgnorePattern: "^_" }],
    },
  },
  {
    files: ["src/**/*.ts", "tools/**/*.ts"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    files: ["src/foundry/**/*.ts"],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "BinaryExpression[operator='instanceof'][right.name=/(Element|Event|Node)$/]",
          message: "This is false in a detached window. Use isElement or isTag.",
        },
      ],
    },
  },
  { files: ["**/*.mjs", "tests/**"], languageOptions: { globals: globals.node } },
  {
    files: ["tests/**"],
    languageOptions: {
      globals: {
        ...globals.browser,
        ...Object.fromEntries(["game", "canvas", "ui", "Hooks", "foundry", "CONFIG"].map((name) => [name, "readonly"])),
      },
    },
  },
  forbidImports("engine", ["rules", ...MIDDLE_LAYERS, ...HOSTS]),
  forbidImports("rules", [...MIDDLE_LAYERS, ...HOSTS]),
  ...RULE_SETS.map((name) =>
    forbidImports(`rules/${name}`, [...RULE_SETS.filter((other) => other !== name), ...MIDDLE_LAYERS, ...HOSTS]),
  ),
  ...MIDDLE_LAYERS.map((layer) => forbidImports(layer, HOSTS)),
  forbidImports("foundry", ["roll20"]),
  forbidImports("roll20", ["foundry"]),
);
