import { distanceBetween, type Point, type Rect } from "../../presentation/shapes";

/** `x` and `y` lag behind while a token is animated, so this reads the stored ones. */
export function boxOf(token: TokenDocument): Rect {
  const { x, y, width, height } = token._source;
  const size = token.getSize({ width, height });
  return { x, y, width: size.width, height: size.height };
}

export const isSameSpot = (a: Point, b: Point): boolean => distanceBetween(a, b) < 1;

/** Whether this user cannot see the token, because of vision, invisibility or its level. */
export function isOutOfSight({ object, parent }: TokenDocument): boolean {
  if (!canvas.ready || canvas.scene !== parent) return false;
  return !object || (!game.user.isGM && !object.visible);
}

export function selectedTokensOn(scene: Scene): TokenDocument[] {
  return canvas.ready && canvas.scene === scene
    ? (canvas.tokens?.controlled ?? []).map(({ document }) => document)
    : [];
}
