import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

function flatten(tree, prefix = "") {
  return Object.entries(tree).flatMap(([name, value]) =>
    typeof value === "string" ? [prefix + name] : flatten(value, `${prefix}${name}.`),
  );
}

function textIn(folder, extension) {
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(extension));
  return files.map((file) => readFileSync(`${folder}/${file}`, "utf8")).join("\n");
}

const keys = new Set(flatten(JSON.parse(readFileSync("lang/en.json", "utf8")).BATTLEZONES));
const source = `${textIn("src", ".ts")}\n${textIn("templates", ".hbs")}`.replaceAll("BATTLEZONES.", "");
const found = (pattern, text = source) => [...new Set([...text.matchAll(pattern)].map((match) => match[1]))];

// Keys that are put together at run time are held by the practice table, which reports any that is missing.
test.each([
  ["spelled out", /(?:\bt\(\s*|bzText )["']([\w.]+)["']/g, ""],
  ["of a refusal", /\bcode: "(?!invalid")(\w+)"/g, "refusal."],
  ["of malformed input", /\binvalid\("(\w+)"/g, "invalid."],
])("every key %s exists", (_name, pattern, prefix) => {
  const wanted = found(pattern).map((name) => prefix + name);
  expect(wanted.length).toBeGreaterThan(10);
  expect(wanted.filter((key) => !keys.has(key) && !keys.has(`roll20.instead.${key}`))).toEqual([]);
});

test("every key is used, whole or as a known prefix with words that the source holds", () => {
  const literals = new Set(found(/["']([\w.]+)(?=["'])/g));
  const words = new Set(found(/(\w+)/g));
  const templates = found(/`(\w[\w.]*\.\w*\$\{[^`]*)`/g).map(
    (template) =>
      new RegExp(
        `^${template
          .replace(/\$\{.*?\}/g, "\0")
          .replace(/[^\w\0]/g, "\\$&")
          .replaceAll("\0", "(.+)")}$`,
      ),
  );
  const prefixes = [...literals].map(
    (literal) => new RegExp(`^${literal.replace(/\.$/, "").replaceAll(".", "\\.")}\\.(\\w+)$`),
  );
  const isJoined = (word) => {
    const [, stem, ending] = /^([a-z]+)(\d|[A-Z]\w+)$/.exec(word) ?? [];
    return words.has(stem) && (source.includes(`}${ending}\``) || source.includes(`${stem}\${`));
  };
  const isKnown = (word) => words.has(word) || isJoined(word);
  const isBuilt = (key, pattern) =>
    pattern
      .exec(key)
      ?.slice(1)
      .every((part) => part.split(".").every(isKnown));
  const unused = [...keys].filter(
    (key) => !literals.has(key) && ![...templates, ...prefixes].some((pattern) => isBuilt(key, pattern)),
  );
  expect(unused).toEqual([]);
});
