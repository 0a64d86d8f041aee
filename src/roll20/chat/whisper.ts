import type { Participant } from "../../authority/permission";
import { everyCharacter, everyPlayer } from "../lookups";
import { t } from "../text";
import { markupOf, note, type Content } from "./widgets";

/** What chat would act on, or would end a quoted name at. A single pair of brackets is neither. */
const CHAT_SYNTAX = /["{}<>#*`\\\p{Cc}\p{Zl}\p{Zp}]|\[\[|\][\](]|&\w+;/u;

/** Cards that are longer than this together go as a message each. */
const MAX_JOINED_LENGTH = 16_000;

function send(prefix: string, content: Content, archived: boolean): void {
  const markup = markupOf(content);
  if (markup) sendChat(t("title"), `${prefix}<div>${markup}</div>`, null, { noarchive: !archived });
}

const lowered = (name: string): string => String(name).trim().toLowerCase();
const firstWord = (name: string): string => lowered(name).split(" ")[0] ?? "";

/**
 * Whispers go by name, and a name cannot be escaped. So this is the first that is harmless and leads to nobody else: the
 * player's own, that of a character which only they control, or the first word of their own.
 */
function addressOf({ id, name }: Participant): string | undefined {
  const isTheirs = (character: Roll20.Thing<"character">): boolean =>
    character
      .get("controlledby")
      .split(",")
      .filter((other) => !playerIsGM(other))
      .join() === id;
  const characters = everyCharacter();
  const theirs = characters.filter(isTheirs);
  const others = [
    "gm",
    ...everyPlayer().flatMap((other) => (other.id === id ? [] : other.get("_displayname"))),
    ...characters.flatMap((other) => (isTheirs(other) ? [] : other.get("name"))),
  ];
  const isSafe = (text: string, keyOf: (name: string) => string): boolean =>
    lowered(text) !== "" && !CHAT_SYNTAX.test(text) && !others.some((other) => keyOf(other) === lowered(text));
  const whole = [name, ...theirs.map((character) => character.get("name"))].find((text) => isSafe(text, lowered));
  if (whole) return `"${whole}"`;
  return isSafe(firstWord(name), firstWord) ? firstWord(name) : undefined;
}

/** In characters of markup. Results that follow go in another message. */
const MAX_RESULTS_LENGTH = 15_000;
/** Results that are yet to be sent, so that all that one click leads to is one message. */
const results = { open: "", secret: "" };
/** Public results that go out with those of the next step. */
const held: Content[] = [];

/** What happened stays in the chat archive; menus do not. */
export function sendResults(): void {
  const { open, secret } = results;
  results.open = results.secret = "";
  send("", { markup: open }, true);
  send("/w gm ", { markup: secret }, true);
}

function addResult(audience: keyof typeof results, content: Content): void {
  const markup = markupOf(content);
  if (results[audience].length + markup.length > MAX_RESULTS_LENGTH) sendResults();
  results[audience] += markup;
}

export const announce = (content: Content): void => addResult("open", [held.splice(0), content]);

export const announceWithNext = (content: Content): void => void held.push(content);

export const hasNews = (): boolean => results.open !== "";
export const whisperGm = (content: Content): void => addResult("secret", content);

/** The GM gets the card of a player who cannot be whispered, since it may hold what only that player is to know. */
export function whisper(viewer: Participant, content: Content): void {
  const { length } = markupOf(content);
  if (length === 0) return;
  if (length > MAX_JOINED_LENGTH && Array.isArray(content)) return content.forEach((card) => whisper(viewer, card));
  sendResults();
  const address = viewer.isGM ? "gm" : addressOf(viewer);
  if (address) send(`/w ${address} `, content, false);
  else send("/w gm ", [content, note(t("roll20.cannotWhisper", { name: viewer.name }))], false);
}
