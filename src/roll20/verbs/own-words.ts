import * as v from "valibot";
import {
  ambiguousWords,
  LINE_TERMS,
  MAX_WORD_LENGTH,
  ownWordsSchema,
  ownWordsText,
  RANGE_TERMS,
  readOwnWords,
  TERMS,
  type OwnWords,
  type Term,
} from "../../presentation/own-words";
import { wordBareProblem } from "../../presentation/wording";
import { menuButton } from "../cards/buttons";
import { warning } from "../cards/notices";
import type { Html } from "../chat/html";
import { askText, link } from "../chat/links";
import { button, caption, card, line, note, section, urgentSection } from "../chat/widgets";
import { pageContextOf } from "../pages";
import { recordsOn, write } from "../store";
import { drawBoard } from "../sync/drawing";
import { t } from "../text";
import { allForGm, verb, type Reply, type Verbs } from "./verb";

const resetButton = (): Html => button(t("ownWords.reset"), link("usualwords"), "quiet");

function renameButton(words: OwnWords, term: Term): Html {
  const usual = t(`ownWords.usual.${term}`);
  const label = words[term] ? t("action.withObject", { action: usual, object: words[term] }) : usual;
  return button(label, link("reword", { term, word: askText(t("ownWords.ask", { usual })) }));
}

function wordsCard(): Html {
  const stored = readOwnWords(recordsOn("game"));
  if (!stored.ok) return warning(wordBareProblem(t, stored.error), resetButton());
  const words = stored.value;
  const buttons = (terms: readonly Term[]): Html => line(terms.map((term) => renameButton(words, term)));
  return card(
    { title: t("ownWords.title") },
    section(note(t("ownWords.hint"))),
    section(caption(t("ownWords.ranges")), buttons(RANGE_TERMS), caption(t("ownWords.lines")), buttons(LINE_TERMS)),
    ambiguousWords(t, words).map((word) => urgentSection(t("ownWords.ambiguous", { word }))),
    section(line(resetButton(), menuButton())),
  );
}

/** The words are the whole game's, so every page's board is labelled anew. */
function saveWords(words: OwnWords): Html {
  write("game", { ownWords: ownWordsText(words) });
  for (const { id } of findObjs({ _type: "page" })) {
    const found = pageContextOf(id);
    if (found.ok && found.context.setup.enabled) drawBoard(found.context);
  }
  return wordsCard();
}

function rename(term: Term, word: string): Reply {
  const stored = readOwnWords(recordsOn("game"));
  if (!stored.ok) return wordsCard();
  const words = v.safeParse(ownWordsSchema, { ...stored.value, [term]: word });
  return words.success ? saveWords(words.output) : warning(t("ownWords.tooLong", { limit: MAX_WORD_LENGTH }));
}

export const ownWordsVerbs: Verbs = allForGm({
  words: verb({}, wordsCard),
  reword: verb({ term: v.picklist(TERMS), word: v.string() }, (_click, { term, word }) => rename(term, word)),
  usualwords: verb({}, () => saveWords({})),
});
