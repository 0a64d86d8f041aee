import type { Problem } from "../../engine/problems";
import type { Point } from "../../presentation/shapes";
import type { AnyCommand, Command } from "../../rules/commands";

export interface ShownRefusal {
  readonly problem: Problem;
  readonly command?: AnyCommand | undefined;
  /** Called instead of resending the command, when the GM overrides the refusal in this tab. */
  readonly override?: () => unknown;
}

/** What this tab's user has selected. It is never stored, and the rules do not depend on it. */
export interface Selection {
  /** The unit that the user picked. Null means the awaited one. */
  readonly picked: string | null;
  /** The key of the action button whose targets or places are listed. */
  readonly opened: string | null;
  readonly refusal: ShownRefusal | null;
  /** The move that arrow keys are plotting, from the token's centre on. */
  readonly trail: { readonly points: readonly Point[]; readonly command: Command } | null;
}

export const NO_SELECTION: Selection = { picked: null, opened: null, refusal: null, trail: null };
