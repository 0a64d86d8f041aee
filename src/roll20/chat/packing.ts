import { fromJson } from "../../authority/records";

// JSON, respelled in characters that chat leaves alone: {"to":[1,2]} is (to=(+1,2+)), and "a b" is a~0020b.

const SIGNS = new Map([
  ["{", "("],
  ["}", ")"],
  ["[", "(+"],
  ["]", "+)"],
  [":", "="],
]);
const JSON_SIGNS = new Map([...SIGNS].map(([json, sign]) => [sign, json]));
const LITERAL = /^(true|false|null|-?\d+(\.\d+)?(e-?\d+)?)$/;

const spell = (character: string): string => `~${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

export function packText(text: string): string {
  const word = text.replace(/[^\w-]/g, spell);
  return LITERAL.test(word) ? word.replace(/./, spell) : word || "~";
}

export const unpackText = (word: string): string =>
  word.replace(/~([\da-f]{4})?/g, (_, code?: string) => (code ? String.fromCharCode(parseInt(code, 16)) : ""));

export function packJson(json: string): string {
  return json.replace(
    /"(?:[^"\\]|\\.)*"|[{}[\]:+]/g,
    (token) => SIGNS.get(token) ?? (token === "+" ? "" : packText(String(fromJson(token)))),
  );
}

export function unpackJson(packed: string): string {
  return packed.replace(
    /\(\+|\+\)|[()=]|[\w~.-]+/g,
    (token) => JSON_SIGNS.get(token) ?? (LITERAL.test(token) ? token : JSON.stringify(unpackText(token))),
  );
}
