import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

const NO_MODULE_STATE = {
  selector: ":matches(Program, Program > ExportNamedDeclaration) > VariableDeclaration[kind!='const'][declare!=true]",
  message: "A module holds no mutable state. Keep it in an object that owns it.",
};

const NO_DOM_INSTANCEOF = {
  selector: "BinaryExpression[operator='instanceof'][right.name=/(Element|Event|Node)$/]",
  message: "This is false in a detached window. Use isElement or isTag.",
};

// The rules for imports are in .dependency-cruiser.mjs.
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
  { files: ["src/**/*.ts"], rules: { "no-restricted-syntax": ["error", NO_MODULE_STATE] } },
  { files: ["src/foundry/**/*.ts"], rules: { "no-restricted-syntax": ["error", NO_MODULE_STATE, NO_DOM_INSTANCEOF] } },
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
);
