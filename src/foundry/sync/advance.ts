import { logWarning, pause } from "../core/module";
import { landingOf, type Position } from "./tracker";

/** How long to wait for a game system or module, both before the update and after it. */
const ADVANCE_TIMEOUT = 2000;

/** `undecided` means that a wrapper is still waiting, as on a dialog, and may move the tracker later. */
export type Advance = "sent" | "declined" | "undecided";

/** Extra data to save in the same update as the tracker's move. */
interface ExtraUpdate {
  /** Gets the position that the update would reach, and may override it. */
  changes(landing: Position): object;
  isStored(): boolean;
}

async function callSystem(combat: Combat, to: Position): Promise<void> {
  const isLastRow = combat.turn === combat.turns.length - 1;
  await (to.round > combat.round && !isLastRow ? combat.nextRound() : combat.nextTurn());
}

/**
 * Advances the tracker through `nextTurn` or `nextRound`, which game systems and modules wrap. Neither accepts data, so
 * `extra` is merged into their update in `preUpdateCombat`.
 */
export async function advanceTracker(combat: Combat, to: Position, extra: ExtraUpdate): Promise<Advance> {
  let isSent = false;
  const sending = Hooks.on("preUpdateCombat", (document, changes) => {
    const landing = landingOf(combat, changes);
    const isAdvance = to.round > combat.round ? landing.round > combat.round : "turn" in changes;
    if (isSent || document !== combat || !isAdvance) return;
    isSent = true;
    foundry.utils.mergeObject(changes, extra.changes(landing));
  });
  let saving = 0;
  const saved = new Promise<void>((resume) => {
    saving = Hooks.on("updateCombat", (document) => {
      if (document === combat && extra.isStored()) resume();
    });
  });

  // Do not rely on the promise: a wrapper may not await the update, or may await an animation in a background tab.
  const called = callSystem(combat, to).then(() => (isSent ? pause(ADVANCE_TIMEOUT) : undefined), logWarning);
  const isOver = Promise.race([saved, called]).then(() => true);
  const hasAnswered = await Promise.race([isOver, pause(ADVANCE_TIMEOUT).then(() => isSent && isOver)]);
  Hooks.off("preUpdateCombat", sending);
  Hooks.off("updateCombat", saving);
  if (isSent) return "sent";
  return hasAnswered ? "declined" : "undecided";
}
