import type { OddsCount } from "../presentation/ground/odds";
import type { Point } from "../presentation/shapes";
import type { Arrangement, Cause } from "./tracker/change";

/** What one viewer was last whispered. */
interface Prompted {
  readonly prompts: ReadonlySet<string>;
  /** Changes when they should get a new card for the turn. */
  readonly turnKey: string;
}

/** The script's state outside `state`. A sandbox restart loses it, so all prompts are then sent again. */
export interface Session {
  /** Runs while an area's victims are being damaged one by one. */
  casualtyTimer?: unknown;
  /** Runs after a person has changed the tracker, since another script may carry that further. */
  trackerTimer?: unknown;
  /** What caused the last tracker change, until the battle has followed it. */
  trackerCause?: Cause;
  /** How the GM last arranged the tracker while no fight was running. */
  arrangement?: Arrangement | undefined;
  /** The end time of the timer whose announcements are scheduled. */
  watchedTimer?: number;
  odds?: OddsCount;
  /** The warnings that the GM has already had about changes that the battle cannot follow. */
  warnings: ReadonlySet<string>;
  /** Where the script last left each token of the fight. */
  spots: Map<string, Point>;
  /** The attacks that are charged, and whose rolls have yet to reach the chat. */
  readonly paidRolls: Set<{ readonly character: string | undefined }>;
  /** By viewer. */
  readonly prompted: Map<string, Prompted>;
  /** The unit that each viewer last played, which stays selected while a whole side acts. */
  readonly selections: Map<string, string>;
}

export const newSession = (): Session => ({
  warnings: new Set(),
  spots: new Map(),
  paidRolls: new Set(),
  prompted: new Map(),
  selections: new Map(),
});
