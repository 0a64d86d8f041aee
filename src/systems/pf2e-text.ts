import { readText } from "./read";

// pf2e keeps the reach of actions, and of some spells, only in their description. Its `@` links are the same in every
// language; the prose is understood in English.

const CREATURES = "creature|enem(?:y|ie)|foe|target|opponent|all(?:y|ie)|humanoid|animal|undead";
const COUNTS = ["one", "two", "three", "four", "five", "six", "seven", "eight"];

/** "Makes two claw Strikes", "Strides and Strikes" or "The wolf Strikes twice", to the end of the sentence. */
const MAKES_STRIKES =
  /(\b(makes?|making|attempts?)\b[^.]*\bStrikes?|\b(and|then|can) Strikes?|^[^.]*\bStrikes (once|twice|with|an?|the|each|up to))\b[^.]*/;

export const descriptionOf = (system: unknown): string =>
  readText(system, "description.value").replace(/<[^>]*>/g, " ");

/** The name of the common ability, such as `Grab`, that a description refers to in place of a text of its own. */
export const glossaryEntry = (text: string): string => /@Localize\[[\w.]*Glossary\.(\w+)/.exec(text)?.[1] ?? "";

export const forcesSave = (text: string): boolean => /@Check\[[^\]]*(fortitude|reflex|will)/.test(text);

/** The first template in the text. Only a burst can be centred away from its user. */
export function templateIn(text: string): { feet: number; isBurst: boolean } | undefined {
  const match = /@Template\[[^\]]*distance:(\d+)[^\]]*\]/.exec(text);
  return match ? { feet: Number(match[1]), isBurst: match[0].includes("burst") } : undefined;
}

/** The first range in the text, in feet, or NaN. */
export const rangeIn = (text: string): number =>
  Number(/(?<=within |range of )\d+(?= feet)|\d+(?= feet away)/.exec(text)?.[0]);

/** How far off the affected creatures may be. A distance that the user moves is not that. */
export function creaturesIn(text: string): { feet: number; area: boolean } | undefined {
  const pattern = String.raw`\b((?:each|every|all|any) (?:\w+ )?)?(?:${CREATURES})(s?)\b[^.,;]{0,30}? within (\d+) feet`;
  const match = new RegExp(pattern, "i").exec(text);
  return match ? { feet: Number(match[3]), area: Boolean(match[1] || match[2]) } : undefined;
}

function countOf(word: string): number {
  if (word === "a" || word === "an") return 1;
  return word === "twice" ? 2 : COUNTS.indexOf(word) + 1;
}

/** How many Strikes an action's cost includes. Infinity if that depends, as with one for each head. */
export function strikesIn(text: string): number {
  if (/^(ReactiveStrike|AttackOfOpportunity|ThrowRock)$/.test(glossaryEntry(text))) return 1;
  // A trigger or requirement often speaks of a Strike that has been made already.
  const effect = text.split(/\bEffect\b/).pop() ?? "";
  const sentence = MAKES_STRIKES.exec(effect)?.[0];
  if (!sentence) return 0;
  if (/\b((for|with|against|from) (each|every)|Strikes each|number of|as many)\b/.test(sentence)) return Infinity;
  const counts = sentence.match(new RegExp(String.raw`\b(twice|${COUNTS.join("|")}|an?(?=( \w+){0,2} Strike))\b`, "g"));
  return counts?.reduce((sum, word) => sum + countOf(word), 0) ?? 1;
}
