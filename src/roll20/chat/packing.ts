import { fromJson } from "../../authority/records";

// JSON, respelled in characters that chat leaves alone: {"to":[1,2]} is (to=(+1,2+)), and "a b" is a~0020b.

const SIGNS: ReadonlyMap<string, string> = new Map([
  ["{", "("],
  ["}", ")"],
  ["[", "(+"],
  ["]", "+)"],
  [":", "="],
]);
const JSON_SIGNS: ReadonlyMap<string, string> = new Map([...SIGNS].map(([json, sign]) => [sign, json]));
const LITERAL = /^(true|false|null|-?\d+(\.\d+)?(e-?\d+)?)$/;

const spell = (character: string): string => `~${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Text that would read as a number or as `true` has its first character spelled out. Empty text is a lone `~`. */
export function packText(text: string): string {
  const word = text.replace(/[^\w-]/g, spell);
  return LITERAL.test(word) ? word.replace(/./, spell) : word || "~";
}

export const unpackText = (word: string): string =>
  word.replace(/~([\da-f]{4})?/g, (_, code?: string) => (code ? String.fromCharCode(parseInt(code, 16)) : ""));

export function packJson(json: string): string {
  return json.replace(/"(?:[^"\\]|\\.)*"|[{}[\]:+]/g, (token) => {
    // The plus of an exponent, as in 1e+21, is not needed and would read as part of a bracket.
    if (token === "+") return "";
    return SIGNS.get(token) ?? packText(String(fromJson(token)));
  });
}

export function unpackJson(packed: string): string {
  return packed.replace(
    /\(\+|\+\)|[()=]|[\w~.-]+/g,
    (token) => JSON_SIGNS.get(token) ?? (LITERAL.test(token) ? token : JSON.stringify(unpackText(token))),
  );
}
