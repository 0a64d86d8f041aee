import { expect, test } from "vitest";
import { ambiguousWords, ownWordsText, readOwnWords, TERMS } from "../../src/presentation/own-words";
import { keysIn } from "../language/compare.mjs";
import { t, translatorWith, WORDING } from "../support/words.mjs";

const OWN = Object.fromEntries(TERMS.map((term, index) => [term, `Word${index}`]));
const OLD_WORD = /\b(clos(e|es|ing)|near|far|away|fronts?|rears?)\b/i;
/** Everyday English that names no range or line. */
const EVERYDAY =
  /(got|back|move|tokens) away|how far|so far|too close|open or close|closing a window|and closes when/gi;

/** The key's text with a dash for each of its own values. */
function worded(translate, key) {
  const text = key.split(".").reduce((node, part) => node[part], WORDING);
  const names = [...text.matchAll(/{(\w+)}/g)].map(([, name]) => name);
  return translate(key, Object.fromEntries(names.map((name) => [name, "-"])));
}

test("with everything renamed, no text has an old word left", () => {
  const renamed = translatorWith(OWN);
  const texts = keysIn(WORDING)
    .filter((key) => !key.startsWith("ownWords.usual."))
    .map((key) => `${worded(renamed, key).replace(EVERYDAY, "")} (${key.replaceAll(".", "_")})`);
  expect(texts.filter((text) => OLD_WORD.test(text))).toEqual([]);
});

test("each word stands where its usual one did", () => {
  const keys = ["rules.gridless.range", "refusal.needsClose", "rules.lines.missile", "refusal.oneLineAtATime"];
  const both = (key) => [t, translatorWith(OWN)].map((translate) => worded(translate, key));
  const [range, close, missile, move] = keys.map(both);
  expect(range[0]).toMatch(/Close is arm's reach, Near is 1, Far is 2 to 11, Very Far is 12 or more, and Away is/);
  expect(range[1]).toMatch(/Word0 is arm's reach, Word1 is 1, Word2 is 2 to 11, Word3 is 12 or more, and Word4 is/);
  expect(close).toEqual([
    "The target must be Close. Close with it first.",
    "The target must be Word0. Move up to it first.",
  ]);
  expect(missile[0]).toMatch(/front and rear from your front or rear.* the far line\.$/);
  expect(missile[1]).toMatch(/Word5 and Word6 from your Word5 or Word6.* the Word7\.$/);
  expect(move.map((text) => text.split("to the ")[1])).toEqual(["rear line first.", "Word6 first."]);
});

test("a word may be another's usual one, and neither a word nor a name is read as a placeholder", () => {
  const translate = translatorWith({ veryFar: "Far", far: "{target} $&", near: "" });
  expect(translate("refusal.beyondThrowing", { target: "{far}" })).toMatch(
    /^\{far\} is Far, and a throw reaches \{target\} \$& at most/,
  );
  expect(translate("range.near")).toBe("Near");
});

test("a word that two ranges or two lines have is pointed out", () => {
  expect(ambiguousWords(t, { near: "close", farLine: "Far" })).toEqual(["close"]);
  expect(ambiguousWords(t, { near: "Close", close: "Melee" })).toEqual([]);
});

test("stored words are tidied, and damaged or newer ones are refused", () => {
  const read = (ownWords) => readOwnWords({ ownWords });
  expect(read(ownWordsText({ far: " Long\n shot " })).value).toEqual({ far: "Long shot" });
  expect(["{", '{"format":99}'].map((text) => read(text).error.code)).toEqual(["storedDamaged", "storedNewer"]);
});
