import { parse, refuse } from "../engine/result";
import {
  ambiguousWords,
  LINE_TERMS,
  MAX_WORD_LENGTH,
  ownWordsSchema,
  ownWordsText,
  RANGE_TERMS,
  readOwnWords,
  type OwnWords,
  type Term,
} from "../presentation/own-words";
import type { Translate } from "../presentation/perspective";
import { editWorld, type Action } from "./actions";
import { boxed, button, section, textField, warning, words, type Part, type Parts } from "./parts";
import { defineScreen } from "./screen";

declare module "../engine/result" {
  interface Problems {
    ownWords: { code: "wordTooLong"; limit: number };
  }
}

/** A field for the name of each range and line. */
export function wordFields(t: Translate, own: OwnWords, onChange: (own: OwnWords) => Action): Parts {
  const rename = (term: Term, word: string): Action => {
    const next = parse(ownWordsSchema, { ...own, [term]: word }, "words");
    return next.ok ? onChange(next.value) : refuse({ code: "wordTooLong", limit: MAX_WORD_LENGTH });
  };
  const field = (term: Term): Part =>
    textField({
      key: term,
      label: t(`ownWords.usual.${term}`),
      value: own[term] ?? "",
      onChange: (to) => rename(term, to),
    });
  const group = (title: string, terms: readonly Term[]): Part => boxed(words(title, "heading"), terms.map(field));
  return [
    words(t("ownWords.hint"), "note"),
    section({ layout: "columns" }, group(t("ownWords.ranges"), RANGE_TERMS), group(t("ownWords.lines"), LINE_TERMS)),
    ambiguousWords(t, own).map((word) => words(t("ownWords.ambiguous", { word }), "warning")),
  ];
}

/** The names by themselves, each saved as it is entered. In Foundry they are a part of the game system's form. */
export const ownWordsScreen = defineScreen(
  { name: "words", scope: "world", draft: {}, window: { icon: "font" } },
  ({ t, world }) => {
    const stored = readOwnWords(world);
    const save = (own: OwnWords): Action => editWorld(() => ({ ok: true, changes: { ownWords: ownWordsText(own) } }));
    return {
      parts: stored.ok ? wordFields(t, stored.value, save) : warning(t, stored.error),
      foot: button({ key: "reset", label: t("ownWords.reset"), onPress: () => save({}) }),
    };
  },
);
