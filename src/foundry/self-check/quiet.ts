import { isScratch } from "../core/scratch-mark";
import { listening } from "./observe";

function stopClock(combat: Combat, _changes: unknown, options: object): void {
  // Foundry copies the options back after the hook, so one that was deleted would stay.
  if (isScratch(combat) && "worldTime" in options) options.worldTime = { delta: 0 };
}

function allowMessage({ speaker }: ChatMessage): boolean {
  const actor = game.actors.get(speaker.actor ?? "");
  return !actor || !isScratch(actor);
}

/** Keeps scratch combats from moving the world's time, and the game system from speaking for scratch units. */
export function quietly<Value>(work: () => Promise<Value>): Promise<Value> {
  return listening("preUpdateCombat", stopClock, () => listening("preCreateChatMessage", allowMessage, work));
}
