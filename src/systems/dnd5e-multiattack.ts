import { MAX_ATTACKS, type AttackGroup, type Routine } from "./adapter";

// dnd5e keeps a monster's Multiattack only as English prose, with links to the items that it names.

/** An item that makes an attack roll. */
export interface AttackItem {
  readonly id: string;
  readonly name: string;
  /** Whether it counts for "melee attacks", and for "ranged attacks". */
  readonly melee: boolean;
  readonly ranged: boolean;
}

const COUNTS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
const COUNT = String.raw`\b(?:${COUNTS.join("|")}|\d\d?(?= ))\b`;

/** "or it makes two", "or two", but not the "or" between two weapons. */
const NEXT_ALTERNATIVE = new RegExp(String.raw`\bor (?=(?:[a-z ]*\bmakes )?${COUNT})`);

/** The placeholder for a link to anything but an attack. An attack's is its index as a letter, such as `<b>`. */
const OTHER = "<?>";
const markOf = (index: number): string => (index < 0 ? OTHER : `<${String.fromCharCode(97 + index)}>`);

/** "Claws (Bear Form Only)" is "claw". */
const stemOf = (name: string): string =>
  name
    .toLowerCase()
    .replace(/\(.*|[^a-z ]/g, "")
    .trim()
    .replace(/s$/, "");

/** Lower-cases the text, and replaces each link and attack name with its placeholder. */
function marked(html: string, attackItems: readonly AttackItem[]): string {
  const byLink = (link: string): number => {
    const keys = link.replace(/ \w+=.*/, "").split(".");
    return attackItems.findIndex(({ id, name }) => keys.includes(id) || stemOf(name) === stemOf(keys.join(" ")));
  };
  // The ampersand is in brackets because Roll20's script editor would decode the entity.
  const text = html
    .replace(/<\/p>/g, ".")
    .replace(/<[^>]*>|[&]nbsp;|\[\[lookup [^\]]*\]\](\{[^}]*\})?/g, " ")
    .replace(/(?:\[\[\/item ([^\]]*)\]\]|@UUID\[([^\]]*)\])(?:\{([^}]*)\})?/g, (_all, link, uuid, label = "") => {
      const index = byLink(String(link ?? uuid));
      return markOf(index < 0 ? byLink(String(label)) : index);
    })
    .replace(/\s+/g, " ")
    .toLowerCase();
  const stems = attackItems.map(({ name }) => stemOf(name));
  const longestFirst = stems.filter(Boolean).sort((a, b) => b.length - a.length);
  const names = new RegExp(String.raw`(?<![\w<])(${longestFirst.join("|") || "$^"})s?\b`, "g");
  return text.replace(names, (_all, stem: string) => markOf(stems.indexOf(stem)));
}

/** Reads a phrase that starts with its count, such as "two with its <a>" or "three melee attacks". */
function groupIn(phrase: string, attackItems: readonly AttackItem[]): AttackGroup | undefined {
  const word = phrase.split(" ")[0] ?? "";
  const count = Math.min(MAX_ATTACKS, COUNTS.indexOf(word) + 1 || Number(word));
  const named = attackItems.filter((_item, index) => phrase.includes(markOf(index)));
  if (!count || (named.length === 0 && (phrase.includes(OTHER) || !phrase.includes("attack")))) return undefined;
  const kind = (["melee", "ranged"] as const).find((each) => phrase.includes(each));
  const items = named.length > 0 || !kind ? named : attackItems.filter((item) => item[kind]);
  return items.length > 0 ? { count, items: items.map(({ id }) => id) } : { count };
}

function groupsIn(alternative: string, attackItems: readonly AttackItem[]): AttackGroup[] {
  const [, limited] = alternative.split("two attacks, only one of which");
  const others = attackItems.filter((_item, index) => limited && !limited.includes(markOf(index))).map(({ id }) => id);
  if (limited) return [{ count: 1 }, { count: 1, items: others }];
  // In "three attacks: one with its bite and two with its claws", the first count is only the sum.
  const detail = alternative.replace(new RegExp(String.raw`^.*attacks ?[:—–-] ?(?=${COUNT})`), "");
  const phrases = detail.replace(/\b(makes?|and) an? /g, "$1 one ").split(new RegExp(`(?=${COUNT})`));
  return phrases.flatMap((phrase) => groupIn(phrase.replace(/\buses? .*/, ""), attackItems) ?? []);
}

/** Parses a Multiattack's text. Other actions that replace or accompany the attacks are left to the GM. */
export function routineInMultiattack(html: string, attackItems: readonly AttackItem[]): Routine {
  const routine: Routine = [];
  const text = marked(html, attackItems)
    .replace(/, each [^.]*/g, "")
    .replace(/uses? (?:its )?(<[a-z]>) twice/g, "makes two $1");
  for (const sentence of text.split(".")) {
    if (!/\b(makes?|attacks)\b/.test(sentence) || /\b(replace|in place of)\b/.test(sentence)) continue;
    // "Or it makes three if it is hasted" is not for every turn.
    const usual = sentence.split(NEXT_ALTERNATIVE).filter((each, index) => index === 0 || !/\bif\b/.test(each));
    const alternatives = usual.map((each) => groupsIn(each, attackItems));
    if (/\balso make\b/.test(sentence)) routine[routine.length - 1]?.push(...(alternatives[0] ?? []));
    else if (!/^ ?if\b/.test(sentence)) routine.push(...alternatives.filter((groups) => groups.length > 0));
  }
  return routine;
}
