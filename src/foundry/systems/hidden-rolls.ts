import type { Unit } from "../../engine/battle";
import { read, readText } from "../../systems/read";
import { holdsToken, participantOf, type Fight } from "../combat/fight";
import { asFlags, MODULE_ID } from "../core/module";
import type { Combats } from "../runner/combats";

// The game system posts its own cards, and knows nothing of hidden units.

declare global {
  interface FlagConfig {
    ChatMessage: { "battle-zones": Record<string, string> };
  }
}

const FLAG = "hiddenSpeaker";

/** The units that a message may speak for: by its token, else by its actor, else by the name that it goes under. */
function speakersIn(fight: Fight, speaker: unknown): Unit[] {
  const [scene, token, actor, alias] = ["scene", "token", "actor", "alias"].map((field) => readText(speaker, field));
  const units = fight.battle.units.filter(({ id }) => {
    const own = holdsToken(fight, id) && fight.scene.tokens.get(id);
    if (!own) return false;
    if (token) return id === token && (!scene || scene === fight.scene.id);
    return actor ? own.actorId === actor : [own.name, own.actor?.name].includes(alias);
  });
  const acting = units.filter((unit) => unit.acting);
  return acting.length > 0 ? acting : units;
}

/** The ids of the users who may hear from a speaker that is hidden. Undefined for any other speaker. */
function audienceOf(combats: Combats, speaker: unknown): string[] | undefined {
  for (const fight of combats.allRunners().flatMap(({ store }) => store.fight() ?? [])) {
    const units = speakersIn(fight, speaker);
    if (units.length === 0 || !units.every(({ hidden }) => hidden)) continue;
    const mayHear = (user: User.Stored): boolean => units.some(({ id }) => participantOf(user, fight.scene).owns(id));
    return game.users.filter(mayHear).map(({ id }) => id);
  }
  return undefined;
}

/** Foundry gives a style to what is typed in chat. A voice out of the dark is meant to be heard. */
const isSpeech = (message: ChatMessage): boolean => !message.isRoll && Boolean(message.style);

export function concealHiddenRolls(combats: Combats): void {
  Hooks.on("preCreateChatMessage", (message) => {
    const audience = isSpeech(message) ? undefined : audienceOf(combats, message.speaker);
    if (!audience) return;
    const whisper = message.whisper.length > 0 ? {} : { whisper: audience };
    message.updateSource({ ...whisper, sound: null, ...asFlags({ [FLAG]: "true" }) });
  });
  // Foundry would still show everybody that a roll was made.
  Hooks.on("renderChatMessageHTML", (message, html) => {
    if (read(message, `flags.${MODULE_ID}.${FLAG}`) && !message.isContentVisible) html.style.display = "none";
  });
}
