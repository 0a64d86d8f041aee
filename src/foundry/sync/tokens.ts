import { memoize } from "../../engine/memoize";
import type { TokenBoxes } from "../../presentation/board-view";
import { canSee } from "../../authority/permission";
import type { Perspective } from "../../presentation/perspective";
import { presenterOf } from "../../presentation/presenters";
import { centreOf, distanceBetween, type Point, type Rect } from "../../presentation/shapes";
import type { Fight } from "../fights";
import { stageOf } from "../scenes";

/** Where this tab is sending tokens, so that it neither vetoes its own moves nor sends a token twice. */
const underWay = new WeakMap<TokenDocument, Point>();

/** `x` and `y` lag behind while a token is animated, so this reads the stored ones. */
export function boxOf(token: TokenDocument): Rect {
  const { x, y, width, height } = token._source;
  return { x, y, ...token.getSize({ width, height }) };
}

export const isSameSpot = (a: Point, b: Point): boolean => distanceBetween(a, b) < 1;

export function isOwnMove(token: TokenDocument, to: Point): boolean {
  const destination = underWay.get(token);
  return destination !== undefined && isSameSpot(destination, to);
}

/** Where the battle wants each unit's token; a unit with no place yet stays where its token is. */
const wantedBoxes = memoize((fight: Fight): Map<string, Rect> => {
  const stage = stageOf(fight);
  const boxes = new Map<string, Rect>();
  for (const { id } of fight.battle.units) {
    const token = fight.scene.tokens.get(id);
    if (token) boxes.set(id, { ...boxOf(token), ...underWay.get(token) });
  }
  const ordinary = { width: stage.cell, height: stage.cell };
  const centres = presenterOf(fight.battle).arrange(fight.battle, stage, ({ id, hidden }) => {
    const box = boxes.get(id);
    const { width, height } = box ?? ordinary;
    return { id, hidden, width, height, current: box && centreOf(box) };
  });
  for (const [id, { x, y }] of centres) {
    const { width, height } = boxes.get(id) ?? ordinary;
    boxes.set(id, { x: Math.round(x - width / 2), y: Math.round(y - height / 2), width, height });
  }
  return boxes;
});

export function tokenBoxes(fight: Fight, { viewer }: Perspective): TokenBoxes {
  const boxes = wantedBoxes(fight);
  const seen = fight.battle.units.filter((unit) => canSee(viewer, unit));
  return new Map(seen.flatMap(({ id }) => [boxes.get(id) ?? []].flat().map((box) => [id, box])));
}

/** Glides there if `animate`, and jumps if a region or another module stops it on the way. */
export async function sendToken(token: TokenDocument, { x, y }: Point, animate: boolean): Promise<void> {
  const destination = { x, y };
  const options = { autoRotate: false, showRuler: false, constrainOptions: { ignoreWalls: true, ignoreCost: true } };
  const isOverdue = (): boolean => underWay.get(token) === destination && !isSameSpot(boxOf(token), destination);
  underWay.set(token, destination);
  try {
    if (animate) await token.move({ x, y }, options);
    if (isOverdue()) await token.move({ x, y, action: "displace" }, { ...options, animate: false });
  } finally {
    if (underWay.get(token) === destination) underWay.delete(token);
  }
}

/** Moves every token that is not where the battle says, all at once. */
export function placeTokens(fight: Fight): Promise<unknown> {
  const moves = [...wantedBoxes(fight)].flatMap(([id, box]) => {
    const token = fight.scene.tokens.get(id);
    return token && !isSameSpot(underWay.get(token) ?? boxOf(token), box) ? [sendToken(token, box, true)] : [];
  });
  return Promise.all(moves);
}
