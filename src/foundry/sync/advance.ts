import { MODULE_ID, pause } from "../core/module";
import { landingOf, type Position } from "./tracker";

/** How long a game system or module may take before the update, and after it. */
const PATIENCE = 2000;

/** `undecided`: something is asking the GM first, and may move the tracker yet. */
export type Advance = "sent" | "declined" | "undecided";

/** What is to be saved in the same update. */
interface Rider {
  /** Given where the tracker would otherwise land, and may say otherwise. */
  changes(landing: Position): object;
  isStored(): boolean;
}

async function callSystem(combat: Combat, to: Position): Promise<void> {
  const isLastRow = combat.turn === combat.turns.length - 1;
  await (to.round > combat.round && !isLastRow ? combat.nextRound() : combat.nextTurn());
}

/**
 * Moves the tracker on by `nextTurn` or `nextRound`, which game systems and modules wrap. Neither takes data, so
 * the rider joins the update on its way out.
 */
export async function advanceTracker(combat: Combat, to: Position, rider: Rider): Promise<Advance> {
  let isSent = false;
  const sending = Hooks.on("preUpdateCombat", (document, changes) => {
    const landing = landingOf(combat, changes);
    const isAdvance = to.round > combat.round ? landing.round > combat.round : "turn" in changes;
    if (isSent || document !== combat || !isAdvance) return;
    isSent = true;
    foundry.utils.mergeObject(changes, rider.changes(landing));
  });
  let saving = 0;
  const saved = new Promise<void>((resume) => {
    saving = Hooks.on("updateCombat", (document) => {
      if (document === combat && rider.isStored()) resume();
    });
  });

  // A wrapper may not wait for the update, or may go on to an animation that never ends in a background tab.
  const called = callSystem(combat, to).then(
    () => (isSent ? pause(PATIENCE) : undefined),
    (error: unknown) => console.warn(`${MODULE_ID} |`, error),
  );
  const isOver = Promise.race([saved, called]).then(() => true);
  const hasAnswered = await Promise.race([isOver, pause(PATIENCE).then(() => isSent && isOver)]);
  Hooks.off("preUpdateCombat", sending);
  Hooks.off("updateCombat", saving);
  if (isSent) return "sent";
  return hasAnswered ? "declined" : "undecided";
}
