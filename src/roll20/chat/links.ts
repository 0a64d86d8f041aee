import * as v from "valibot";
import { fromJson } from "../../authority/records";
import { refuse, type Refusal, type Result } from "../../engine/result";
import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import { checksum } from "../../engine/text";
import { entity, type Html } from "./widgets";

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
function packText(text: string): string {
  const word = text.replace(/[^\w-]/g, spell);
  return LITERAL.test(word) ? word.replace(/./, spell) : word || "~";
}

const unpackText = (word: string): string =>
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

// A button is `!bz <verb> <values>|<answer>|<answer>`. It says all that it means, but for its long values.

const KINDS = ["number", "word", "text", "selected"] as const;
const blankSchema = v.strictObject({ blank: v.picklist(KINDS), at: v.number() });

/** A value that is filled in on clicking: by the answer to a question, or by the tokens that are selected. */
export class Blank {
  constructor(
    readonly kind: (typeof KINDS)[number],
    readonly question: string,
  ) {}
}

/** A value of which any part but its `type` may be left blank. */
export type WithBlanks<Value> = Value extends object
  ? { readonly [Key in keyof Value]: Key extends "type" ? Value[Key] : Fillable<Value[Key]> }
  : Value;
type Fillable<Value> = Value extends undefined ? Value : Blank | WithBlanks<Value>;

/** A query cannot be escaped, since its entities are decoded before it is read. */
const plainly = (text: string): string => text.replace(/[^a-zA-Z0-9 .+()'-]/g, "");
const query = (...parts: string[]): string => `?{${parts.join("|")}}`;

// Roll20 asks once for each prompt, so the blanks of one button need different ones. One of them at most may be text.
export const SELECTED = new Blank("selected", "");
export const askText = (prompt: string): Blank => new Blank("text", query(plainly(prompt)));
export const askToken = (prompt: string): Blank =>
  new Blank("word", `${entity("@")}{target|${plainly(prompt)}|token_id}`);
export const askNumber = (prompt: string, initial?: number): Blank =>
  new Blank("number", query(plainly(prompt), ...(initial === undefined ? [] : [String(initial)])));

/** A drop-down of two or more entries. An empty value leaves the field out. */
export function askAmong(prompt: string, entries: readonly { label: string; value: string }[]): Blank {
  const options = entries.map(({ label, value }) => `${plainly(label).trim() || "-"},${packText(value)}`);
  return new Blank("word", query(plainly(prompt), ...options));
}

/** `main.ts` adds `values`: each verb's name, with the values that its schema accepts. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface Vocabulary {}
type Values = Vocabulary["values"];

/** The verbs that take the values `Given`, such as the fight's number. */
export type VerbOn<Given extends string> = {
  [Name in keyof Values]: [Given] extends [keyof Values[Name]] ? Name : never;
}[keyof Values];

/** A verb's values other than `Given`. They may be left out if all are optional. */
export type ValuesFor<Name extends keyof Values, Given extends string = "verb"> = WithBlanks<
  Omit<Values[Name], Given>
> & {
  readonly [Key in Given]?: never;
};
export type Rest<Others> = Record<never, never> extends Others ? [values?: Others] : [values: Others];

export const link = <Name extends keyof Values>(verb: Name, ...[values]: Rest<ValuesFor<Name>>): Html =>
  writeLink(verb, values);

// A long list or text, such as a hundred selected units, would make a card of many buttons huge. It waits in memory, and
// the buttons name it by its checksum. After a restart of the sandbox such a button is out of date.

const LONGEST_IN_LINK = 150;
const MAX_KEPT = 200;
const keptSchema = v.strictObject({ kept: v.string() });
/** Checksums by JSON text, the least recently used first. */
const keptValues = new Map<string, string>();

function shortened(value: unknown): unknown {
  const json = typeof value === "string" || Array.isArray(value) ? JSON.stringify(value) : "";
  if (json.length <= LONGEST_IN_LINK || (Array.isArray(value) && value.some((item) => item instanceof Blank)))
    return value;
  const kept = keptValues.get(json) ?? checksum(json);
  keptValues.delete(json);
  keptValues.set(json, kept);
  const [oldest = ""] = keptValues.keys();
  if (keptValues.size > MAX_KEPT) keptValues.delete(oldest);
  return { kept };
}

export function writeLink(verb: string, values?: object): Html {
  if (!values) return { markup: `!bz ${verb}` };
  const found = new Set<Blank>();
  // This pass only collects the blanks, however deep they lie.
  JSON.stringify(values, (_, value: unknown) => {
    if (value instanceof Blank) found.add(value);
    return value;
  });
  const asked = [...found].filter(({ question }) => question);
  // Text goes last, since it may hold bars itself.
  asked.sort((a, b) => Number(a.kind === "text") - Number(b.kind === "text"));
  const json = JSON.stringify(values, (_, value: unknown) =>
    value instanceof Blank ? { blank: value.kind, at: asked.indexOf(value) } : shortened(value),
  );
  return { markup: [`!bz ${verb} ${packJson(json)}`, ...asked.map(({ question }) => question)].join("|") };
}

/** The value of a blank. `answers` are the parts of the message after its bars. */
function fill(
  { blank, at }: v.InferOutput<typeof blankSchema>,
  answers: readonly string[],
  selected: readonly string[],
): Result<{ value: unknown }> {
  const answer = answers[at]?.trim() ?? "";
  switch (blank) {
    case "text":
      return { ok: true, value: answers.slice(at).join("|").trim().slice(0, MAX_TEXT_LENGTH) };
    case "word":
      return { ok: true, value: unpackText(answer) || undefined };
    case "selected":
      return selected.length > 0 ? { ok: true, value: selected } : refuse({ code: "selectUnits" });
    case "number":
      if (!Number.isFinite(Number(answer))) return refuse({ code: "notANumber", value: answer });
      return { ok: true, value: answer === "" ? undefined : Number(answer) };
  }
}

export const isForUs = (content: string): boolean => /^!bz(\s|$)/i.test(content);

/** `selected` are the ids of the fight's units that the sender has selected. */
export function readLink(content: string, selected: readonly string[]): Result<{ verb: string; values: unknown }> {
  // The one verb that is typed: a layout's text is pasted after it.
  const pasted = /^!bz\s+import\b/i.exec(content);
  if (pasted) return { ok: true, verb: "import", values: { text: content.slice(pasted[0].length) } };

  const [opening = "", ...answers] = content.split("|");
  const [, verb = "menu", packed = "()"] = opening.trim().split(/\s+/);

  let refusal: Refusal | undefined;
  const revive = (_key: string, value: unknown): unknown => {
    if (v.is(blankSchema, value)) {
      const filled = fill(value, answers, selected);
      if (filled.ok) return filled.value;
      refusal ??= filled;
      return undefined;
    }
    if (v.is(keptSchema, value)) {
      const [json] = [...keptValues].find(([, kept]) => kept === value.kept) ?? [];
      if (!json) refusal ??= refuse({ code: "buttonExpired" });
      return fromJson(json);
    }
    // A blank that was left empty leaves a hole in its list, and `filter` skips holes.
    return Array.isArray(value) ? value.filter(() => true) : value;
  };
  try {
    const values: unknown = JSON.parse(unpackJson(packed), revive);
    return refusal ?? { ok: true, verb: verb.toLowerCase(), values };
  } catch {
    return refuse({ code: "notUnderstood" });
  }
}
