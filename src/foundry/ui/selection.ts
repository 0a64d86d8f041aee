import type { AnyCommand, Command } from "../../rules/commands";
import type { Problem } from "../../engine/problems";
import type { Point } from "../../presentation/shapes";

export interface ShownRefusal {
  readonly problem: Problem;
  readonly command?: AnyCommand | undefined;
  /** Replaces plain sending when the GM overrides it from this tab. */
  readonly override?: () => unknown;
}

/** What this tab's user is attending to. None of it is stored, and the rules depend on none of it. */
export interface Selection {
  /** The unit that they picked, if not simply the awaited one. */
  readonly picked: string | null;
  /** The key of the action button whose targets or places are listed. */
  readonly opened: string | null;
  readonly refusal: ShownRefusal | null;
  /** The move that arrow keys are plotting, from the token's centre on. */
  readonly trail: { readonly points: readonly Point[]; readonly command: Command } | null;
}

export const NO_SELECTION: Selection = { picked: null, opened: null, refusal: null, trail: null };
