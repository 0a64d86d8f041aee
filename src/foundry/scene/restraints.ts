import type { Problem } from "../../engine/problems";
import { isHeldByTokenBar } from "../neighbours/monks-tokenbar";

/** Why a player cannot move this token. It applies to both drags and buttons. */
export function restraintOf(token: TokenDocument): Problem | undefined {
  const unit = token.id ?? "";
  if (game.paused) return { code: "gamePaused" };
  if (token.locked) return { code: "tokenLocked", unit };
  return isHeldByTokenBar(token) ? { code: "tokenHeld", unit } : undefined;
}
