import { callIfAny } from "../core/call-if-any";
import { inBackground, recordsOf } from "../core/module";
import { isScratch } from "../core/scratch-mark";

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
