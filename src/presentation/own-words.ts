import * as v from "valibot";
import { FORMAT, readVersioned } from "../authority/migrations";
import { hasRecord, type Records } from "../authority/records";
import type { Result } from "../engine/result";
import type { Translate } from "./perspective";

// The GM's own words for the ranges and lines. The language file spells each of them out only under its own keys.
// Every sentence has a placeholder instead, which the translator fills.

export const RANGE_TERMS = ["close", "near", "far", "veryFar", "away"] as const;
export const LINE_TERMS = ["frontLine", "rearLine", "farLine"] as const;
export const TERMS = [...RANGE_TERMS, ...LINE_TERMS] as const;
export const MAX_WORD_LENGTH = 24;

export type Term = (typeof TERMS)[number];
/** A term that is absent or empty has its usual word. */
export type OwnWords = { readonly [Name in Term]?: string | undefined };

const wordSchema = v.pipe(
  v.string(),
  v.transform((word) => word.replace(/[\s\p{Cc}]+/gu, " ").trim()),
  v.maxLength(MAX_WORD_LENGTH),
);

export const ownWordsSchema: v.GenericSchema<unknown, OwnWords> = v.object(
  v.entriesFromList(TERMS, v.optional(wordSchema)),
);

const storedSchema = v.object({ words: ownWordsSchema });

export const ownWordsText = (words: OwnWords): string => JSON.stringify({ format: FORMAT, words });

/** From the record `ownWords`. */
export function readOwnWords(records: Records): Result<{ value: OwnWords }> {
  if (!hasRecord(records, "ownWords")) return { ok: true, value: {} };
  const stored = readVersioned(storedSchema, records, "ownWords");
  return stored.ok ? { ok: true, value: stored.value.words } : stored;
}

/** The words that name two ranges, or two lines, so that players could not tell those apart. */
export function ambiguousWords(t: Translate, words: OwnWords): string[] {
  return [RANGE_TERMS, LINE_TERMS].flatMap((terms: readonly Term[]) => {
    const names = terms.map((term) => words[term] || t(`ownWords.usual.${term}`));
    const folded = names.map((name) => name.toLowerCase());
    return [...new Set(names.filter((name, index) => folded.indexOf(name.toLowerCase()) < index))];
  });
}

/** The keys that are a term and nothing else. The GM's word takes the place of the whole, "line" included. */
const TERM_OF_KEY = new Map<string, Term>([
  ...RANGE_TERMS.flatMap((term) => ["range", "items.way"].map((group) => [`${group}.${term}`, term] as const)),
  ...(["front", "rear", "far"] as const).flatMap((line) =>
    ["short", "name", "inText", "brief"].map((form) => [`line.${form}.${line}`, `${line}Line`] as const),
  ),
]);

/** "To close with" is named after the range, so it gives way to other words when that is renamed. */
const WITHOUT_CLOSE = new Map<string, Translated>([
  ["action.closeWith", (t) => t("ownWords.moveUpTo")],
  ["event.closedWith", (t, values) => t("ownWords.movedUpTo", values)],
]);

type Translated = (t: Translate, values?: Parameters<Translate>[1]) => string;

const PLACEHOLDERS = new Map<string, Translated>([
  ...RANGE_TERMS.map((term): [string, Translated] => [term, (t) => t(`range.${term}`)]),
  ["front", (t) => t("line.brief.front")],
  ["rear", (t) => t("line.brief.rear")],
  ["frontLine", (t) => t("line.inText.front")],
  ["rearLine", (t) => t("line.inText.rear")],
  ["farLine", (t) => t("line.inText.far")],
  ["closeWith", (t) => t("action.closeWith")],
]);

interface Language {
  /** A key's text, with its placeholders. */
  textOf(key: string): string;
  /** The key of a text's form for that count, such as `key_one`, or else the key itself. */
  formOf(key: string, count: number): string;
  /** Fills all placeholders in one pass, so that a value which looks like one stays text. */
  readonly format: Translate;
}

/** `stored` gives the records with the GM's words, and is asked only for a text that needs one. */
export function translatorOf({ textOf, formOf, format }: Language, stored: () => Records): Translate {
  function ownWord(term: Term): string | undefined {
    const words = readOwnWords(stored());
    return words.ok ? words.value[term] : undefined;
  }

  const translate: Translate = (baseKey, values) => {
    const count = Number(values?.count);
    const key = Number.isNaN(count) ? baseKey : formOf(baseKey, count);
    const term = TERM_OF_KEY.get(key);
    if (term) return ownWord(term) || format(key, values);
    const reworded = WITHOUT_CLOSE.get(key);
    if (reworded && ownWord("close")) return reworded(translate, values);

    let filled = values;
    for (const name of textOf(key).match(/\w+(?=\})/g) ?? []) {
      const word = PLACEHOLDERS.get(name)?.(translate);
      if (word !== undefined) filled = { ...filled, [name]: word };
    }
    return format(key, filled);
  };
  return translate;
}
