import type { Participant } from "../../authority/permission";
import { currentFight } from "../fight";
import { t } from "../text";
import { markupOf, type Content } from "./html";
import { note } from "./widgets";

/** What chat would act on, or would end a quoted name at. */
const CHAT_SYNTAX = /["[\]{}<>#*`\\\p{Cc}\p{Zl}\p{Zp}]|&\w+;/u;

function send(prefix: string, content: Content, archived: boolean): void {
  const markup = markupOf(content);
  if (markup) sendChat(t("title"), `${prefix}<div>${markup}</div>`, null, { noarchive: !archived });
}

/** Whispers go by name, and a name cannot be escaped. It must be harmless, and lead to nobody else. */
function isAddressable({ id, name }: Participant): boolean {
  const isSame = (other: string): boolean => String(other).trim().toLowerCase() === name.trim().toLowerCase();
  const isTheirs = (character: Roll20.Thing<"character">): boolean => {
    const controllers = character.get("controlledby").split(",");
    const players = controllers.filter((other) => !playerIsGM(other));
    return players.length === 1 && players[0] === id;
  };
  const isShared =
    findObjs({ _type: "player" }).some((other) => other.id !== id && isSame(other.get("_displayname"))) ||
    findObjs({ _type: "character" }).some((other) => isSame(other.get("name")) && !isTheirs(other));
  return !isShared && !isSame("gm") && !isSame("") && !CHAT_SYNTAX.test(name);
}

/** What happened stays in the chat archive; menus do not. */
export const announce = (content: Content): void => send("", content, true);
export const whisperGm = (content: Content): void => send("/w gm ", content, true);

/**
 * A player who cannot be whispered gets the card in the open, where its buttons still work for nobody else. If it
 * might name a hidden unit of theirs, the GM gets it instead.
 */
export function whisper(viewer: Participant, content: Content): void {
  if (!markupOf(content)) return;
  if (viewer.isGM) return send("/w gm ", content, false);
  if (isAddressable(viewer)) return send(`/w "${viewer.name}" `, content, false);
  const hasSecret = currentFight()?.battle.units.some(({ id, hidden }) => hidden && viewer.owns(id));
  send(hasSecret ? "/w gm " : "", [content, note(t("roll20.cannotWhisper", { name: viewer.name }))], false);
}
