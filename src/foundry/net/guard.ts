import type { Problem } from "../../engine/result";

const MAX_PLAYER_COMMAND = 8000;
const MAX_GM_COMMAND = 2_000_000;
const FLOOD_WINDOW = 5000;
const FLOOD_LIMIT = 40;

const windows = new Map<string, { since: number; count: number }>();

export function sizeProblem(command: unknown, sender: User): Problem | undefined {
  const limit = sender.isGM ? MAX_GM_COMMAND : MAX_PLAYER_COMMAND;
  try {
    if ((JSON.stringify(command) ?? "").length <= limit) return undefined;
  } catch {
    // Nested too deeply to measure.
  }
  return { code: "messageTooLarge" };
}

/** How many orders a player is over the limit by. */
export function floodExcess(sender: User.Stored): number {
  if (sender.isGM) return 0;
  const now = Date.now();
  const known = windows.get(sender.id);
  const window = known && now - known.since < FLOOD_WINDOW ? known : { since: now, count: 0 };
  window.count += 1;
  windows.set(sender.id, window);
  return Math.max(0, window.count - FLOOD_LIMIT);
}
