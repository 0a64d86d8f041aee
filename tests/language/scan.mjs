import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import Handlebars from "handlebars";

// Through `require`, which is far quicker than having Node work out its exports.
const ts = createRequire(import.meta.url)("typescript");

const PREFIX = "BATTLEZONES.";
/** Stands for the part of a key that is known only at run time. */
export const HOLE = "*";

/** The texts that an expression may give: both sides of a condition, with a hole for whatever is computed. */
function textsOf(node) {
  if (ts.isStringLiteralLike(node)) return [node.text];
  if (ts.isConditionalExpression(node)) return [...textsOf(node.whenTrue), ...textsOf(node.whenFalse)];
  if (!ts.isTemplateExpression(node)) return [];
  return [[node.head, ...node.templateSpans.map(({ literal }) => literal)].map(({ text }) => text).join(HOLE)];
}

const calleeOf = ({ expression }) => (ts.isPropertyAccessExpression(expression) ? expression.name : expression).text;

function scanScript(source, found) {
  const visit = (node) => {
    if (ts.isIdentifier(node)) found.words.add(node.text);
    for (const text of textsOf(node)) {
      found.texts.add(text.replace(PREFIX, ""));
      if (text.startsWith(PREFIX)) found.asked.add(text.slice(PREFIX.length));
    }
    if (ts.isCallExpression(node) && node.arguments.length > 0) {
      const texts = textsOf(node.arguments[0]);
      if (calleeOf(node) === "t") for (const key of texts) found.asked.add(key);
      if (calleeOf(node) === "invalid") for (const cause of texts) found.asked.add(`invalid.${cause}`);
    }
    if (ts.isPropertyAssignment(node) && node.name.text === "code") {
      for (const code of textsOf(node.initializer)) if (code !== "invalid") found.asked.add(`refusal.${code}`);
    }
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile("source.ts", source, ts.ScriptTarget.Latest));
}

/** As `textsOf`, for an argument in a template. */
function templateTextsOf(node) {
  if (node.type === "StringLiteral") return [node.value];
  if (node.path?.original === "ifThen") return node.params.slice(1).flatMap(templateTextsOf);
  if (node.path?.original !== "concat") return [];
  return [node.params.map((part) => (part.type === "StringLiteral" ? part.value : HOLE)).join("")];
}

function scanTemplate(source, found) {
  const visit = (node) => {
    if (typeof node !== "object" || node === null) return;
    for (const text of templateTextsOf(node)) found.texts.add(text);
    if (node.path?.original === "bzText") for (const key of templateTextsOf(node.params[0])) found.asked.add(key);
    Object.values(node).forEach(visit);
  };
  visit(Handlebars.parse(source));
}

/**
 * Reads code, and never its comments. `asked` holds the keys that it plainly asks for, some with holes. `texts` holds
 * all of its strings, and `words` all of its names and the words of its strings.
 */
export function scan({ scripts = [], templates = [] }) {
  const found = { asked: new Set(), texts: new Set(), words: new Set() };
  for (const source of scripts) scanScript(source, found);
  for (const source of templates) scanTemplate(source, found);
  for (const text of found.texts) for (const word of text.split(/\W+/)) found.words.add(word);
  return found;
}

export function readAll(folder, extension) {
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(extension));
  return files.map((file) => readFileSync(`${folder}/${file}`, "utf8"));
}
