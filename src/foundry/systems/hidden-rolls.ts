import type { Unit } from "../../engine/battle";
import { read, readText } from "../../systems/read";
import { holdsToken, type Fight } from "../combat/fight";
import { asFlags, MODULE_ID } from "../core/module";
import type { Combats } from "../runner/combats";
import { enabledContext } from "../scene/setup";

// Whispers the game system's own chat cards where they would reveal a hidden unit.

const FLAG = "hiddenSpeaker";

/** The units that match a message's speaker: by token, else by actor, else by name. */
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

const tokensOf = ({ scene }: Fight, units: readonly Unit[]): TokenDocument[] =>
  units.flatMap(({ id }) => scene.tokens.get(id) ?? []);

/** Those of this user's targets that are hidden, and that the message names in its text or its data. */
function hiddenTargetsIn(message: ChatMessage): TokenDocument[] {
  const hidden = [...game.user.targets].map(({ document }) => document).filter(({ hidden }) => hidden);
  // Our own flag holds the charge, which names every target and is never shown.
  const text =
    hidden.length > 0 ? JSON.stringify(message._source, (key, value) => (key === MODULE_ID ? undefined : value)) : "";
  return hidden.filter(({ id, name }) => [id, name].some((word) => word && text.includes(word)));
}

/** The hidden tokens that a message would give away: its speaker's, or else those that it is aimed at. */
function secretsIn(combats: Combats, message: ChatMessage): TokenDocument[] {
  for (const fight of combats.allRunners().flatMap(({ store }) => store.fight() ?? [])) {
    const units = speakersIn(fight, message.speaker);
    if (units.length > 0)
      return units.every(({ hidden }) => hidden) ? tokensOf(fight, units) : hiddenTargetsIn(message);
  }
  // Outside a fight, as for an initiative roll, the speaker is matched only by token.
  const scene = enabledContext(game.scenes.get(readText(message.speaker, "scene")))?.scene;
  const token = scene?.tokens.get(readText(message.speaker, "token"));
  return token?.hidden ? [token] : [];
}

/** Whether the message was typed in chat, which gives it a style. A hidden unit's speech stays public. */
const isSpeech = (message: ChatMessage): boolean => !message.isRoll && Boolean(message.style);

export function concealHiddenRolls(combats: Combats): void {
  Hooks.on("preCreateChatMessage", (message) => {
    const secrets = isSpeech(message) ? [] : secretsIn(combats, message);
    if (secrets.length === 0) return;
    const audience = game.users.filter((user) =>
      secrets.every((token) => user.isGM || token.testUserPermission(user, "OWNER")),
    );
    const whisper = message.whisper.length > 0 ? {} : { whisper: audience.map(({ id }) => id) };
    message.updateSource({ ...whisper, sound: null, ...asFlags({ [FLAG]: "true" }) });
  });
  // Foundry would still show everybody that a roll was made.
  Hooks.on("renderChatMessageHTML", (message, html) => {
    if (read(message, `flags.${MODULE_ID}.${FLAG}`) && !message.isContentVisible) html.style.display = "none";
  });
}
