import * as v from "valibot";
import { readEntry, stepOf, type LogEntry } from "../../authority/log";
import { readOr } from "../../authority/records";
import type { Battle } from "../../engine/battle";
import {
  cardOf,
  chatItem,
  isRetraction,
  joinCards,
  privatePart,
  turnOf,
  type Card,
  type LogItem,
  type Turn,
} from "../../presentation/log-view";
import { nameOf, ONLOOKER, type Perspective } from "../../presentation/perspective";
import type { Notice } from "../../presentation/presenter";
import { isDoneOpenly } from "../../presentation/secrets";
import { sideColor } from "../../presentation/sides";
import { conditionsShown } from "../../presentation/unit-view";
import { imageOf, participantOf, perspectiveOf, type Fight } from "../combat/fight";
import { isScratch } from "../core/flags";
import { asFlags, callIfAny, inBackground, recordsOf, t } from "../core/module";
import { renderSection, type Contexts } from "../core/templates";

/** A step's text for one audience. An empty `to` means everybody. */
interface AudienceText {
  readonly item: LogItem;
  readonly view: Perspective;
  readonly to: string[];
}

interface Posting {
  readonly entry: LogEntry;
  readonly roll: Roll | undefined;
  /** The lease term in which the entry was saved. */
  readonly term: string;
}

/** A card further up the chat than this is out of sight, so the turn gets a new one. */
const MAX_MESSAGES_BACK = 12;
/** A card is rebuilt each time it grows, so a very long step continues on a new card. */
const MAX_ENTRIES_ON_A_CARD = 100;

/** Forces a public roll, whatever roll mode the executing GM has selected. */
function publicMode(): object {
  return game.release.generation < 14 ? { rollMode: "publicroll" } : { messageMode: "public" };
}

const ourSpeaker = (): { alias: string } => ({ alias: t("title") });

/** Whether everybody may see the entry's dice. */
export const isForAll = (fight: Fight, entry: LogEntry): boolean =>
  isDoneOpenly(entry, ONLOOKER) && !!chatItem(perspectiveOf(fight, ONLOOKER), entry);

/** The whispers for an entry. Users who get the same text share one. */
function whispersOf(fight: Fight, entry: LogEntry, open: LogItem | null): AudienceText[] {
  const whispers = new Map<string, AudienceText>();
  for (const user of game.users) {
    const view = perspectiveOf(fight, participantOf(user, fight.scene));
    const item = privatePart(open, chatItem(view, entry, fight.setup.resultsOnly));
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

/** The numbers of the log entries on a card. */
export const stepsOf = (message: ChatMessage): number[] => readOr(v.array(v.number()), recordsOf(message), "steps", []);

/**
 * The recent card to extend, if any. Cards from before an undo or the fight's start are never extended, nor is one with
 * later entries than this, which happens when an older battle is imported. Nor is one from another lease term, whose
 * tab may have frozen with an update of it on the way.
 */
function messageFor(key: string, { entry, term }: Posting): ChatMessage | undefined {
  const recent = game.messages.contents.slice(-MAX_MESSAGES_BACK).reverse();
  const found = recent.find(
    (message) => message.author?.isGM && (recordsOf(message).turn === key || recordsOf(message).isBreak),
  );
  if (!found || recordsOf(found).turn !== key || recordsOf(found).term !== term) return undefined;
  const steps = stepsOf(found);
  return steps.length < MAX_ENTRIES_ON_A_CARD && steps.every((number) => number < entry.number) ? found : undefined;
}

/** Rebuilds a card's earlier steps from the log, since the card stores only their numbers. */
function earlierCards(fight: Fight, numbers: readonly number[], { view, to }: AudienceText): Card[] {
  const { resultsOnly } = fight.setup;
  return numbers.flatMap((number) => {
    const entry = readEntry(fight.ledger, number);
    const open = entry && chatItem(perspectiveOf(fight, ONLOOKER), entry, resultsOnly);
    const item = entry && to.length > 0 ? privatePart(open ?? null, chatItem(view, entry, resultsOnly)) : open;
    return entry && item ? cardOf(view, entry, item, (unit) => imageOf(fight, unit)) : [];
  });
}

/** Extends this audience's card for the turn or step, or posts a new one. */
async function postOrExtend(fight: Fight, posting: Posting, turn: Turn | undefined, text: AudienceText): Promise<void> {
  const { entry, roll, term } = posting;
  const { item, view, to } = text;
  const key = [fight.combat.id, turn?.key ?? stepOf(entry), ...to].join(" ");
  const message = turn || entry.partOf !== undefined ? messageFor(key, posting) : undefined;
  const steps = message ? stepsOf(message) : [];
  const card = joinCards([
    ...earlierCards(fight, steps, text),
    cardOf(view, entry, item, (unit) => imageOf(fight, unit)),
  ]);
  const heading = turn && {
    name: nameOf(view, turn.unit.id),
    image: imageOf(fight, turn.unit),
    conditions: conditionsShown(view, turn.unit),
    color: sideColor(view, turn.unit.side),
    round: t("status.round", { round: turn.round }),
  };
  const isBreak = entry.events.some((event) => isRetraction(event) || event.type === "fightStarted");
  const flags = asFlags({
    turn: key,
    term,
    steps: JSON.stringify([...steps, entry.number]),
    ...(isBreak && { isBreak: "true" }),
  });
  const data = { content: await contentOf({ ...card, turn: heading }), ...flags };
  if (message) {
    await message.update({ ...data, ...(roll && { rolls: [...message._source.rolls, JSON.stringify(roll)] }) });
  } else {
    const whole = { ...data, speaker: ourSpeaker(), whisper: to };
    await (roll ? ChatMessage.create({ ...whole, rolls: [roll] }, publicMode()) : ChatMessage.create(whole));
  }
}

/** Posts a public card, and whispers anything secret to the GMs and to a hidden unit's owners. */
export async function postCard(fight: Fight, before: Battle, posting: Posting): Promise<void> {
  if (isScratch(fight.combat)) return;
  const { entry } = posting;
  const view = perspectiveOf(fight, ONLOOKER);
  const open = chatItem(view, entry, fight.setup.resultsOnly);
  const whispers = whispersOf(fight, entry, open);
  const first = entry.partOf === undefined ? undefined : readEntry(fight.ledger, entry.partOf);
  const turn = turnOf(before, fight.battle, entry, first);
  const unrolled = { ...posting, roll: undefined };
  if (open)
    await postOrExtend(fight, isDoneOpenly(entry, ONLOOKER) ? posting : unrolled, turn, { item: open, view, to: [] });
  // Foundry shows all players that a whispered roll was made, so whispers carry no roll.
  for (const whisper of whispers) await postOrExtend(fight, unrolled, turn, whisper);
}

export async function postNotice(notice: Notice, linked?: JournalEntry): Promise<ChatMessage.Stored | undefined> {
  const content = await renderSection({ template: "notice-card", data: { ...notice, uuid: linked?.uuid } });
  return ChatMessage.create({ content, speaker: ourSpeaker() });
}

export async function whisperLine(line: string, userId: string): Promise<void> {
  const content = await contentOf({ steps: [line] });
  await ChatMessage.create({ content, speaker: ourSpeaker(), whisper: [userId], sound: CONFIG.sounds.notification });
}

/** Time for Foundry to redraw the card, and any pop-up that it has. */
const REDRAW_TIME = 200;

/** Whether it is a turn's card or the self-check's. A game system's cards can also carry flags of ours. */
const isOurs = (message: ChatMessage): boolean => "turn" in recordsOf(message) || isScratch(message);

/** Shows a card's pop-up. The old one is removed first, since Foundry may leave it on screen after an update. */
function popUp(message: ChatMessage): void {
  if (!ui.chat.rendered || !game.messages.has(message.id ?? "")) return;
  for (const old of document.querySelectorAll(`#chat-notifications [data-message-id="${message.id}"]`)) old.remove();
  // The types lack this method.
  inBackground(callIfAny(ui.chat, "notify", message, { newMessage: true }));
}

/** Shows a pop-up when a turn's card grows. Foundry shows one only for a new message. */
export function announceUpdatedCards(): void {
  Hooks.on("updateChatMessage", (message, changes) => {
    if ("content" in changes && isOurs(message) && message.isContentVisible)
      setTimeout(() => popUp(message), REDRAW_TIME);
  });
  // Some builds put an updated whisper in everybody's log, with its content left out.
  Hooks.on("renderChatMessageHTML", (message, html) => {
    if (isOurs(message) && !message.visible) html.style.display = "none";
  });
}
