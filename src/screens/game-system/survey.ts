import { groupBy } from "../../presentation/group-by";
import { isScalar, lengthIn, rangeTextsOf, ROLL_METHOD, wordsIn } from "../../systems/description";
import { isRecord, read, readList, readText } from "../../systems/read";

// What the world's actors and items hold, for the GM to pick from.

const DEEPEST = 5;
const MAX_FIELDS = 2000;
/** Documents of one type have much the same fields, so this many of each are searched for paths. */
const SAMPLE = 40;
const MAX_WORDS = 12;

const HP_NAME = /hp|health|hit|wound|stamina|stress|harm|life|vital|damage/i;
const RANGE_NAME = /range|reach|distance/i;

export interface FoundPath {
  readonly path: string;
  readonly example: string;
}

export function byType(documents: readonly unknown[]): Map<string, unknown[]> {
  const typeOf = (document: unknown): string => readText(document, "type");
  return groupBy(documents.filter(typeOf), typeOf);
}

const isList = (value: unknown): boolean => Array.isArray(value) || value instanceof Set;

/** All fields of a document by path. Skips cycles and links to other documents, which live data can have. */
function fieldsOf(document: unknown): Map<string, unknown> {
  const fields = new Map<string, unknown>();
  function visit(path: string, value: unknown, above: readonly unknown[]): void {
    if (fields.size >= MAX_FIELDS || typeof value === "function" || above.includes(value)) return;
    if (!isRecord(value) || isList(value)) fields.set(path, value);
    else if (above.length <= DEEPEST && !value.documentName) {
      const keys = Object.keys(value).filter((key) => !/^_|\./.test(key));
      for (const key of keys) visit(`${path}.${key}`, value[key], [...above, value]);
    }
  }
  visit("system", read(document, "system"), [document]);
  return fields;
}

type Finder = (path: string, document: unknown) => FoundPath | undefined;

/** The paths that `find` accepts, with those that match `likely` first. */
function pathsIn(documents: readonly unknown[], likely: RegExp, find: Finder): FoundPath[] {
  const paths = new Map<string, FoundPath>();
  for (const document of [...byType(documents).values()].flatMap((ofType) => ofType.slice(0, SAMPLE))) {
    for (const path of fieldsOf(document).keys()) {
      const found = find(path, document);
      if (found && !paths.get(found.path)?.example) paths.set(found.path, found);
    }
  }
  const rank = ({ path }: FoundPath): number => (likely.test(path) ? 0 : 1);
  return [...paths.values()].sort((a, b) => rank(a) - rank(b) || a.path.localeCompare(b.path));
}

/** Some systems keep a number as the text that was typed. */
const isNumberAt = (document: unknown, path: string): boolean => /^-?\d+(\.\d+)?$/.test(readText(document, path));

export function hpPathsIn(actors: readonly unknown[]): FoundPath[] {
  return pathsIn(actors, HP_NAME, (path, actor) => {
    const pool = path.replace(/\.value$/, "");
    const isUsable = pool === path ? typeof read(actor, path) === "number" : isNumberAt(actor, path);
    if (!isUsable || /\.(min|max)$/.test(path)) return undefined;
    return { path: pool, example: [readText(actor, path), readText(actor, `${pool}.max`)].filter(Boolean).join(" / ") };
  });
}

export function numberPathsIn(actors: readonly unknown[]): FoundPath[] {
  return pathsIn(actors, /max|threshold|limit/i, (path, actor) =>
    isNumberAt(actor, path) ? { path, example: readText(actor, path) } : undefined,
  );
}

export function rangePathsIn(items: readonly unknown[]): FoundPath[] {
  return pathsIn(items, RANGE_NAME, (path, item) =>
    readList(item, path).every(isScalar) ? { path, example: rangeTextsOf(item, path).join(", ") } : undefined,
  );
}

/** Guesses the range field: of the paths named like one, that with most distinct values (a label or unit has one). */
export function likelyRangePath(items: readonly unknown[]): string {
  const named = rangePathsIn(items).filter(({ path }) => RANGE_NAME.test(path));
  const scored = named.map(({ path }) => ({ path, variety: rangeTextsIn(items, path).size }));
  return scored.sort((a, b) => b.variety - a.variety || a.path.length - b.path.length)[0]?.path ?? "";
}

/** How many of the lists have each text, the commonest first. */
function counted(lists: readonly (readonly string[])[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const text of lists.flatMap((list) => [...new Set(list)])) counts.set(text, (counts.get(text) ?? 0) + 1);
  return new Map([...counts].sort(([, a], [, b]) => b - a));
}

export const rangeTextsIn = (items: readonly unknown[], path: string): Map<string, number> =>
  counted(items.map((item) => rangeTextsOf(item, path)));

/** The words that several free texts share, such as "nearby". */
export function sharedWordsIn(texts: readonly string[]): string[] {
  const free = texts.filter((text) => Number.isNaN(lengthIn(text)));
  const words = counted(free.map((text) => wordsIn(text).filter((word) => /^\p{L}{3}/u.test(word))));
  return [...words].flatMap(([word, count]) => (count > 1 && !texts.includes(word) ? word : [])).slice(0, MAX_WORDS);
}

function namesOn(value: unknown): string[] {
  return isRecord(value) ? [...Object.getOwnPropertyNames(value), ...namesOn(Object.getPrototypeOf(value))] : [];
}

/** An item's roll methods, shortest name first, since that is usually the one that the sheet calls. */
export function rollMethodsOf(item: unknown): string[] {
  const names = [...namesOn(item), ...namesOn(read(item, "system")).map((name) => `system.${name}`)];
  const methods = names.filter((name) => ROLL_METHOD.test(name) && typeof read(item, name) === "function");
  return [...new Set(methods)].sort((a, b) => a.length - b.length);
}
