import { memoize } from "../../engine/memoize";
import type { TokenBoxes } from "../../presentation/board-view";
import { canSee } from "../../authority/permission";
import type { Perspective } from "../../presentation/perspective";
import { presenterOf } from "../../presentation/presenters";
import { centreOf, distanceBetween, type Point, type Rect } from "../../presentation/shapes";
import type { Fight } from "../fights";
import { within } from "../net/within";
import { stageOf } from "../scenes";

/** `ignoreTokens` is dnd5e's. */
const constrainOptions = { ignoreWalls: true, ignoreCost: true, ignoreTokens: true };
const FREELY = { autoRotate: false, showRuler: false, constrainOptions };

/** Where this tab is sending tokens, so that it does not veto its own moves. */
const underWay = new WeakMap<TokenDocument, Point>();

/** `x` and `y` lag behind while a token is animated, so this reads the stored ones. */
export function boxOf(token: TokenDocument): Rect {
  const { x, y, width, height } = token._source;
  const size = token.getSize({ width, height });
  return { x, y, width: size.width, height: size.height };
}

export const isSameSpot = (a: Point, b: Point): boolean => distanceBetween(a, b) < 1;

/** Not judged by where it ends, since a game system may have cut the path short. */
export const isOwnMove = (token: TokenDocument, method: string): boolean => method === "api" && underWay.has(token);

/** Where the battle wants each unit's token; a unit with no place yet stays where its token is. */
export const wantedBoxes = memoize((fight: Fight): Map<string, Rect> => {
  const stage = stageOf(fight);
  const boxes = new Map<string, Rect>();
  for (const { id } of fight.battle.units) {
    const token = fight.scene.tokens.get(id);
    if (token) boxes.set(id, Object.assign(boxOf(token), underWay.get(token)));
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
  const seen = new Map(wantedBoxes(fight));
  for (const unit of fight.battle.units) if (!canSee(viewer, unit)) seen.delete(unit.id);
  return seen;
}

/** Moves tokens in one write. Any that a region or another module stops on the way then jumps. */
export async function sendTokens(
  scene: Scene,
  spots: Iterable<readonly [string, Point]>,
  animate: boolean,
): Promise<void> {
  const moves = [...spots].flatMap(([_id, { x, y }]) => {
    const token = scene.tokens.get(_id);
    return token && !isSameSpot(boxOf(token), { x, y }) ? [{ token, to: { _id, x, y } }] : [];
  });
  if (moves.length === 0) return;
  // Version 13 takes these for each token, and version 14 for the whole update.
  const movement = Object.fromEntries(moves.map(({ to }) => [to._id, FREELY]));
  const options: object = { animate, ...(game.release.generation < 14 ? { movement } : FREELY) };
  for (const { token, to } of moves) underWay.set(token, to);
  try {
    await within(
      scene.updateEmbeddedDocuments(
        "Token",
        moves.map(({ to }) => ({ ...to })),
        options,
      ),
    );
    const stopped = moves.filter(({ token, to }) => scene.tokens.has(to._id) && !isSameSpot(boxOf(token), to));
    const jumps = stopped.map(({ token, to: { x, y } }) =>
      token.move({ x, y, action: "displace" }, { ...FREELY, animate: false }),
    );
    await within(Promise.all(jumps));
  } finally {
    for (const { token } of moves) underWay.delete(token);
  }
}
