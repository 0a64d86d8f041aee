import type { Combats } from "../runner/combats";

export const prefersStillness = (): boolean => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Stops a token's animation for a user who prefers reduced motion. The GM's tab starts it for everyone. */
export function skipGlide(combats: Combats, token: TokenDocument): void {
  if (canvas.ready && prefersStillness() && combats.fightWith(token)) token.object?.stopAnimation();
}
