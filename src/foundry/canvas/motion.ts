import type { Combats } from "../runner/combats";

export const prefersStillness = (): boolean => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** The executing GM's tab starts a glide for everyone, so each viewer who wants none cuts it short. */
export function skipGlide(combats: Combats, token: TokenDocument): void {
  if (canvas.ready && prefersStillness() && combats.fightWith(token)) token.object?.stopAnimation();
}
