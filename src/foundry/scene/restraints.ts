import type { Problem } from "../../engine/problems";
import { isHeldByTokenBar } from "../neighbours/monks-tokenbar";

/** What stops a player from dragging this token, and so stops their buttons too. */
export function restraintOf(token: TokenDocument): Problem | undefined {
  const unit = token.id ?? "";
  if (game.paused) return { code: "gamePaused" };
  if (token.locked) return { code: "tokenLocked", unit };
  return isHeldByTokenBar(token) ? { code: "tokenHeld", unit } : undefined;
}
