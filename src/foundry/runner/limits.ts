import type { Problem } from "../../engine/problems";

const MAX_PLAYER_COMMAND = 8000;
const MAX_GM_COMMAND = 2_000_000;
const RATE_WINDOW = 5000;
const RATE_LIMIT = 40;

export function sizeProblem(command: unknown, sender: User): Problem | undefined {
  const limit = sender.isGM ? MAX_GM_COMMAND : MAX_PLAYER_COMMAND;
  try {
    if ((JSON.stringify(command) ?? "").length <= limit) return undefined;
  } catch {
    // Nested too deeply to measure.
  }
  return { code: "messageTooLarge" };
}

/** Rate-limits each player's commands. */
export class RateLimiter {
  private readonly counts = new Map<string, { since: number; count: number }>();

  /** Counts a command, and returns how far over the limit its sender now is. */
  countCommand(sender: User.Stored): number {
    if (sender.isGM) return 0;
    const now = Date.now();
    const known = this.counts.get(sender.id);
    const { since, count } = known && now - known.since < RATE_WINDOW ? known : { since: now, count: 0 };
    this.counts.set(sender.id, { since, count: count + 1 });
    return Math.max(0, count + 1 - RATE_LIMIT);
  }
}
