import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Handlebars from "handlebars";
import ts from "./typescript.mjs";
import { HOLE, joinings, valueFinder } from "./values.mjs";

const PREFIX = "BATTLEZONES.";

// Without Foundry's types, which take far longer to load than all the rest.
const OPTIONS = {
  strict: true,
  types: [],
  lib: ["lib.es2023.d.ts"],
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
};

const filesIn = (folder, extension) =>
  readdirSync(folder, { recursive: true })
    .filter((file) => file.endsWith(extension) && !file.endsWith(".d.ts"))
    .map((file) => join(folder, file));

function nodesOf(node, nodes = []) {
  nodes.push(node);
  ts.forEachChild(node, (child) => void nodesOf(child, nodes));
  return nodes;
}

const calleeOf = ({ expression }) => (ts.isPropertyAccessExpression(expression) ? expression.name : expression).text;

/** The text that a string or a template literal starts with. */
const openingOf = (node) => (ts.isStringLiteralLike(node) ? node.text : (node.head?.text ?? ""));

function scanScripts(files) {
  const program = ts.createProgram(files, OPTIONS);
  const nodes = files.flatMap((file) => nodesOf(program.getSourceFile(file)));
  const calls = nodes.filter(ts.isCallExpression);
  const valuesOf = valueFinder(program.getTypeChecker(), calls);
  const translated = calls.filter((call) => calleeOf(call) === "t").map((call) => call.arguments[0]);
  const prefixed = nodes.filter((node) => openingOf(node).startsWith(PREFIX));
  const named = nodes.filter((node) => ts.isStringLiteralLike(node) || ts.isIdentifier(node));
  return {
    asked: [...translated, ...prefixed].flatMap(valuesOf).map((key) => key.replace(PREFIX, "")),
    words: named.flatMap(({ text }) => text.split(/\W+/)),
  };
}

/** The strings that an argument in a template may give. */
function templateValuesOf(node) {
  if (node.type === "StringLiteral") return [node.value];
  if (node.path?.original === "ifThen") return node.params.slice(1).flatMap(templateValuesOf);
  return node.path?.original === "concat" ? joinings(node.params.map(templateValuesOf)) : [HOLE];
}

function keyArgumentsOf(node) {
  if (node.path?.original === "bzText") return [node.params[0]];
  const isToolButton = node.type === "PartialStatement" && node.name.original === "bz-tool";
  return isToolButton ? node.hash.pairs.filter(({ key }) => key === "name").map(({ value }) => value) : [];
}

function askedByTemplate(node) {
  if (typeof node !== "object" || node === null) return [];
  const own = keyArgumentsOf(node).flatMap(templateValuesOf);
  return [...own, ...Object.values(node).flatMap(askedByTemplate)];
}

/** `asked` holds the keys that the code asks for, some with holes, and `words` its names and strings. Comments do not count. */
export function scan(root) {
  const { asked, words } = scanScripts(filesIn(join(root, "src"), ".ts"));
  const templates = filesIn(join(root, "templates"), ".hbs").map((file) =>
    Handlebars.parse(readFileSync(file, "utf8")),
  );
  return { asked: new Set([...asked, ...templates.flatMap(askedByTemplate)]), words: new Set(words) };
}
