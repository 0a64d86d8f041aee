import { canSee } from "../../authority/permission";
import { memoize } from "../../engine/memoize";
import type { TokenBoxes } from "../../presentation/board-view";
import type { Perspective } from "../../presentation/perspective";
import { presenterOf } from "../../presentation/presenters";
import { centreOf, distanceBetween, type Point, type Rect } from "../../presentation/shapes";
import type { Fight } from "../fights";
import { pastNotYourTurn } from "../neighbours/not-your-turn";
import { within } from "../net/within";
import { boardFrameOf } from "../scenes";

/** `ignoreTokens` is dnd5e's. */
const constrainOptions = { ignoreWalls: true, ignoreCost: true, ignoreTokens: true };
const FREELY = { autoRotate: false, showRuler: false, constrainOptions };

const GLIDE_TIME = 300;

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
  const boardFrame = boardFrameOf(fight);
  const boxes = new Map<string, Rect>();
  for (const { id } of fight.battle.units) {
    const token = fight.scene.tokens.get(id);
    if (token) boxes.set(id, Object.assign(boxOf(token), underWay.get(token)));
  }
  const ordinary = { width: boardFrame.cell, height: boardFrame.cell };
  const centres = presenterOf(fight.battle).arrange(fight.battle, boardFrame, ({ id, hidden }) => {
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

/** Whether the canvas keeps a token from this user: by vision or invisibility, or on another level. */
export function isOutOfSight({ object, parent }: TokenDocument): boolean {
  if (!canvas.ready || canvas.scene !== parent) return false;
  return !object || (!game.user.isGM && !object.visible);
}

/** The tokens that this tab's user can see. */
export function tokenBoxes(fight: Fight, { viewer }: Perspective): TokenBoxes {
  const seen = new Map(wantedBoxes(fight));
  for (const unit of fight.battle.units) {
    const token = fight.scene.tokens.get(unit.id);
    if (!canSee(viewer, unit) || (token && isOutOfSight(token))) seen.delete(unit.id);
  }
  return seen;
}

/** To displace a token is to pass nothing on the way: it leaves no ruler trail, and sets off no Region in between. */
const displaceTo = ({ x, y }: Point): Point & { action: "displace" } => ({ x, y, action: "displace" });

function displaceTogether(scene: Scene, spots: ReadonlyMap<string, Point>, options: object): Promise<unknown> {
  const movement = Object.fromEntries([...spots].map(([id, to]) => [id, { ...FREELY, waypoints: [displaceTo(to)] }]));
  // Only version 14 has this method, and the types are those of version 13.
  const moveTokens: unknown = game.release.generation >= 14 && Reflect.get(scene, "moveTokens");
  if (typeof moveTokens === "function") return moveTokens.call(scene, movement, options);
  const updates = [...spots.keys()].map((_id) => ({ _id }));
  return scene.updateEmbeddedDocuments("Token", updates, { ...options, movement } as object);
}

/** Moves tokens in one write. Any that another module leaves out of it is then moved by itself. */
export async function sendTokens(
  scene: Scene,
  spots: readonly (readonly [string, Point])[],
  animate: boolean,
): Promise<void> {
  const astray = (): { token: TokenDocument; id: string; to: Point }[] =>
    spots.flatMap(([id, { x, y }]) => {
      const token = scene.tokens.get(id);
      return token && !isSameSpot(boxOf(token), { x, y }) ? [{ token, id, to: { x, y } }] : [];
    });
  const moves = astray();
  if (moves.length === 0) return;
  const options = { animate, animation: { duration: GLIDE_TIME }, ...pastNotYourTurn() };
  for (const { token, to } of moves) underWay.set(token, to);
  try {
    await within(displaceTogether(scene, new Map(moves.map(({ id, to }) => [id, to])), options));
    const alone = { ...FREELY, ...pastNotYourTurn(), animate: false };
    await within(Promise.all(astray().map(({ token, to }) => token.move(displaceTo(to), { ...alone }))));
  } finally {
    for (const { token } of moves) underWay.delete(token);
  }
}
