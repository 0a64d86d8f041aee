import type { LogEntry } from "../../authority/log";
import type { Notice } from "../../presentation/controls";
import { beyond, chatItem, type LogItem } from "../../presentation/log-view";
import { ONLOOKER } from "../../presentation/perspective";
import { isDoneOpenly } from "../../presentation/secrets";
import { participantOf, perspectiveOf, type Fight } from "../combat/fight";
import { t, templatePath } from "../core/module";
import { isScratch } from "../core/scratch-mark";

interface Whisper {
  readonly item: LogItem;
  readonly to: string[];
}

/** A roll message would otherwise take the mode that the executing GM happens to have chosen. */
function publicMode(): object {
  return game.release.generation < 14 ? { rollMode: "publicroll" } : { messageMode: "public" };
}

/** Whether everybody may see the entry's dice. */
export const isForAll = (fight: Fight, entry: LogEntry): boolean =>
  isDoneOpenly(entry, ONLOOKER) && !!chatItem(perspectiveOf(fight, ONLOOKER), entry);

/** Those who may know the same share a whisper. */
function whispersOf(fight: Fight, entry: LogEntry, open: LogItem | null): Whisper[] {
  const whispers = new Map<string, Whisper>();
  for (const user of game.users) {
    const item = beyond(open, chatItem(perspectiveOf(fight, participantOf(user, fight.scene)), entry));
    if (!item) continue;
    const key = JSON.stringify([item.lines, item.waived, item.folded]);
    whispers.set(key, { item, to: [...(whispers.get(key)?.to ?? []), user.id] });
  }
  return [...whispers.values()];
}

async function cardOf(item: LogItem): Promise<{ content: string; speaker: { alias: string } }> {
  const content = await foundry.applications.handlebars.renderTemplate(templatePath("chat-card"), { ...item });
  return { content, speaker: { alias: t("title") } };
}

/** One card for everybody, and a whisper of whatever more the GMs and a hidden unit's own players may know. */
export async function postCard(fight: Fight, entry: LogEntry, roll: Roll | undefined): Promise<void> {
  if (isScratch(fight.combat)) return;
  const open = chatItem(perspectiveOf(fight, ONLOOKER), entry);
  const whispers = whispersOf(fight, entry, open);
  if (open) {
    const card = await cardOf(open);
    if (roll && isDoneOpenly(entry, ONLOOKER)) await ChatMessage.create({ ...card, rolls: [roll] }, publicMode());
    else await ChatMessage.create(card);
  }
  // Players are shown that a whispered roll was made, so a whisper carries none.
  for (const { item, to } of whispers) await ChatMessage.create({ ...(await cardOf(item)), whisper: to });
}

export async function postNotice(notice: Notice): Promise<void> {
  const content = await foundry.applications.handlebars.renderTemplate(templatePath("notice-card"), { ...notice });
  await ChatMessage.create({ content, speaker: { alias: t("title") } });
}

export async function whisperLine(line: string, userId: string): Promise<void> {
  const card = await cardOf({ by: "", lines: [line], waived: undefined });
  await ChatMessage.create({ ...card, whisper: [userId], sound: CONFIG.sounds.notification });
}
