import * as v from "valibot";
import { readEntry, stepOf, type LogEntry } from "../../authority/log";
import { readOr } from "../../authority/records";
import type { Battle } from "../../engine/battle";
import type { Notice } from "../../presentation/controls";
import { beyond, chatItem, isRetraction, type LogItem } from "../../presentation/log-view";
import { nameOf, ONLOOKER, type Perspective } from "../../presentation/perspective";
import { isDoneOpenly } from "../../presentation/secrets";
import { sideColor } from "../../presentation/side-colors";
import { cardOf, joined, turnOf, type Card, type Turn } from "../../presentation/turn-card";
import { imageOf, participantOf, perspectiveOf, type Fight } from "../combat/fight";
import { renderSection, type Contexts } from "../core/contexts";
import { asFlags, recordsOf, t } from "../core/module";
import { isScratch } from "../core/scratch-mark";

/** What some users are told of a step. With no `to`, it is for everybody. */
interface Telling {
  readonly item: LogItem;
  readonly view: Perspective;
  readonly to: string[];
}

/** A card that lies further up than this is out of sight, and the turn gets a new one. */
const MOST_MESSAGES_BACK = 12;
/** A card is worded anew each time that it grows, so a very long step goes on in another. */
const MAX_ENTRIES_ON_A_CARD = 100;

/** A roll message would otherwise take the mode that the executing GM happens to have chosen. */
function publicMode(): object {
  return game.release.generation < 14 ? { rollMode: "publicroll" } : { messageMode: "public" };
}

/** Whether everybody may see the entry's dice. */
export const isForAll = (fight: Fight, entry: LogEntry): boolean =>
  isDoneOpenly(entry, ONLOOKER) && !!chatItem(perspectiveOf(fight, ONLOOKER), entry);

/** Those who may know the same share a whisper. */
function whispersOf(fight: Fight, entry: LogEntry, open: LogItem | null): Telling[] {
  const whispers = new Map<string, Telling>();
  for (const user of game.users) {
    const view = perspectiveOf(fight, participantOf(user, fight.scene));
    const item = beyond(open, chatItem(view, entry, fight.setup.resultsOnly));
    if (!item) continue;
    const key = JSON.stringify([item.lines, item.waived, item.folded]);
    whispers.set(key, { item, view, to: [...(whispers.get(key)?.to ?? []), user.id] });
  }
  return [...whispers.values()];
}

async function contentOf(data: Contexts["chat-card"]): Promise<string> {
  const html = await renderSection({ template: "chat-card", data });
  return html.replace(/\n\s*/g, " ");
}

/** The numbers of the log entries that a card tells of. */
export const stepsOf = (message: ChatMessage): number[] => readOr(v.array(v.number()), recordsOf(message), "steps", []);

/** Nothing is added to a card from before an undo or the fight's start. An imported battle can have a turn again, with an earlier log. */
function messageFor(key: string, entry: LogEntry): ChatMessage | undefined {
  const recent = game.messages.contents.slice(-MOST_MESSAGES_BACK).reverse();
  const found = recent.find(
    (message) => message.author?.isGM && (recordsOf(message).turn === key || recordsOf(message).isBreak),
  );
  if (!found || recordsOf(found).turn !== key) return undefined;
  const steps = stepsOf(found);
  return steps.length < MAX_ENTRIES_ON_A_CARD && steps.every((number) => number < entry.number) ? found : undefined;
}

/** What an audience was told of the turn's earlier steps, worded again from the log. A card holds only their numbers. */
function earlierCards(fight: Fight, numbers: readonly number[], { view, to }: Telling): Card[] {
  const { resultsOnly } = fight.setup;
  return numbers.flatMap((number) => {
    const entry = readEntry(fight.ledger, number);
    const open = entry && chatItem(perspectiveOf(fight, ONLOOKER), entry, resultsOnly);
    const item = entry && to.length > 0 ? beyond(open ?? null, chatItem(view, entry, resultsOnly)) : open;
    return entry && item ? cardOf(view, entry, item, (unit) => imageOf(fight, unit)) : [];
  });
}

/** Adds to the card that its readers have for the turn or the step, or else posts one. */
async function tell(
  fight: Fight,
  entry: LogEntry,
  turn: Turn | undefined,
  telling: Telling,
  roll?: Roll,
): Promise<void> {
  const { item, view, to } = telling;
  const key = [fight.combat.id, turn?.key ?? stepOf(entry), ...to].join(" ");
  const message = turn || entry.partOf !== undefined ? messageFor(key, entry) : undefined;
  const steps = message ? stepsOf(message) : [];
  const card = joined([
    ...earlierCards(fight, steps, telling),
    cardOf(view, entry, item, (unit) => imageOf(fight, unit)),
  ]);
  const heading = turn && {
    name: nameOf(view, turn.unit.id),
    image: imageOf(fight, turn.unit),
    color: sideColor(view, turn.unit.side),
    round: t("status.round", { round: turn.round }),
  };
  const isBreak = entry.events.some((event) => isRetraction(event) || event.type === "fightStarted");
  const flags = asFlags({
    turn: key,
    steps: JSON.stringify([...steps, entry.number]),
    ...(isBreak && { isBreak: "true" }),
  });
  const data = { content: await contentOf({ ...card, turn: heading }), ...flags };
  if (message) {
    await message.update({ ...data, ...(roll && { rolls: [...message._source.rolls, JSON.stringify(roll)] }) });
  } else {
    const whole = { ...data, speaker: { alias: t("title") }, whisper: to };
    await (roll ? ChatMessage.create({ ...whole, rolls: [roll] }, publicMode()) : ChatMessage.create(whole));
  }
}

/** One card for everybody, and a whisper of whatever more the GMs and a hidden unit's own players may know. */
export async function postCard(fight: Fight, before: Battle, entry: LogEntry, roll: Roll | undefined): Promise<void> {
  if (isScratch(fight.combat)) return;
  const view = perspectiveOf(fight, ONLOOKER);
  const open = chatItem(view, entry, fight.setup.resultsOnly);
  const whispers = whispersOf(fight, entry, open);
  const first = entry.partOf === undefined ? undefined : readEntry(fight.ledger, entry.partOf);
  const turn = turnOf(before, fight.battle, entry, first);
  if (open)
    await tell(fight, entry, turn, { item: open, view, to: [] }, isDoneOpenly(entry, ONLOOKER) ? roll : undefined);
  // Players are shown that a whispered roll was made, so a whisper carries none.
  for (const whisper of whispers) await tell(fight, entry, turn, whisper);
}

export async function postNotice(notice: Notice, linked?: JournalEntry): Promise<ChatMessage.Stored | undefined> {
  const content = await renderSection({ template: "notice-card", data: { ...notice, uuid: linked?.uuid } });
  return ChatMessage.create({ content, speaker: { alias: t("title") } });
}

export async function whisperLine(line: string, userId: string): Promise<void> {
  const content = await contentOf({ steps: [line] });
  await ChatMessage.create({
    content,
    speaker: { alias: t("title") },
    whisper: [userId],
    sound: CONFIG.sounds.notification,
  });
}
