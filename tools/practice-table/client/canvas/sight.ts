import { currentUser } from "../documents/registry";
import type { TokenDocument } from "../documents/token";

const levelOf = ({ _source, parent }: TokenDocument): unknown => _source.level ?? parent.levels?.contents[0]?.id;

/** A player sees their own tokens, and others on their level that are not invisible and that no wall hides from them. */
export function canSee(token: TokenDocument): boolean {
  if (currentUser().isGM) return true;
  if (token.hidden) return false;
  if (token.isOwner) return true;
  const { tokens, walls, tokenVision } = token.parent;
  const sees = (eyes: TokenDocument): boolean =>
    eyes.isOwner &&
    levelOf(eyes) === levelOf(token) &&
    !(tokenVision && walls.some((wall) => wall._blocks("sight", eyes._savedCenter, token._savedCenter)));
  const isSpectator = !tokens.some(({ isOwner }) => isOwner);
  return !(tokenVision && token.actor?.statuses.has("invisible")) && (isSpectator || tokens.some(sees));
}
