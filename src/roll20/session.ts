/** What one person was last whispered. */
export interface Prompted {
  readonly prompts: ReadonlySet<string>;
  readonly turn: string;
}

/** All that the script keeps outside `state`. A restart of the sandbox forgets it, and so sends everything once more. */
class Session {
  /** Runs while an area's victims are being damaged one by one. */
  casualtyTimer: unknown = undefined;
  /** What the battle cannot follow, as the GM was last warned of it. */
  warnings: ReadonlySet<string> = new Set();
  /** By viewer. */
  readonly prompted = new Map<string, Prompted>();
  /** The unit that each viewer last played, which stays selected while a whole side acts. */
  readonly selections = new Map<string, string>();
}

export const session = new Session();
