import type { Home } from "../../authority/host-view";
import type { Problem } from "../../engine/result";
import { distanceBetween, type Point, type Rect } from "../../presentation/shapes";
import { within } from "../core/async";
import { logWarning } from "../core/module";
import { isHeldByTokenBar, PAST_RIDEABLE, pastNotYourTurn } from "../neighbours";
import { homeOf } from "./levels";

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

/** Why a player cannot move this token. It applies to both drags and buttons. */
export function restraintOf(token: TokenDocument): Problem | undefined {
  const unit = token.id ?? "";
  if (game.paused) return { code: "gamePaused" };
  if (token.locked) return { code: "tokenLocked", unit };
  return isHeldByTokenBar(token) ? { code: "tokenHeld", unit } : undefined;
}

/** Without an elevation or a level, the token keeps its own. */
export type Spot = Home;

/** `ignoreTokens` is dnd5e's. */
const constrainOptions = { ignoreWalls: true, ignoreCost: true, ignoreTokens: true };
const FREELY = { autoRotate: false, showRuler: false, constrainOptions };

const GLIDE_TIME = 300;

/** A `displace` move teleports: it leaves no ruler trail, and triggers no Region on the way. */
const displaceTo = (spot: Spot): Spot & { action: "displace" } => ({ ...spot, action: "displace" });

export async function displaceTogether(
  scene: Scene,
  spots: ReadonlyMap<string, Spot>,
  options: object,
): Promise<unknown> {
  const movement = Object.fromEntries([...spots].map(([id, to]) => [id, { ...FREELY, waypoints: [displaceTo(to)] }]));
  // Only version 14 has this method, and the types are those of version 13.
  const moveTokens: unknown = game.release.generation >= 14 && Reflect.get(scene, "moveTokens");
  if (typeof moveTokens === "function") return moveTokens.call(scene, movement, options);
  const updates = [...spots.keys()].map((_id) => ({ _id }));
  return scene.updateEmbeddedDocuments("Token", updates, { ...options, movement } as object);
}

interface Move {
  readonly id: string;
  readonly token: TokenDocument;
  readonly to: Spot;
}

function movesToMake(scene: Scene, spots: ReadonlyMap<string, Spot>): Move[] {
  return [...spots].flatMap(([id, { x, y, elevation, level }]) => {
    const token = scene.tokens.get(id);
    if (!token) return [];
    if (level !== undefined && level !== homeOf(token).level) return [{ id, token, to: { x, y, elevation, level } }];
    if (elevation !== undefined && elevation !== token._source.elevation)
      return [{ id, token, to: { x, y, elevation } }];
    return isSameSpot(boxOf(token), { x, y }) ? [] : [{ id, token, to: { x, y } }];
  });
}

/** Moves tokens and tracks the moves in progress, so that this tab does not veto its own moves. */
export class TokenMover {
  private readonly destinations = new WeakMap<TokenDocument, Point>();

  /** The destination is not compared, since a game system may have shortened the path. */
  isOwnMove(token: TokenDocument, method: string): boolean {
    return method === "api" && this.destinations.has(token);
  }

  /** Where the token will stand once any move under way is saved. */
  finalBoxOf(token: TokenDocument): Rect {
    return { ...boxOf(token), ...this.destinations.get(token) };
  }

  /** Moves tokens in one update. Any token that is still out of place, as after a veto, is then moved separately. */
  async move(scene: Scene, spots: ReadonlyMap<string, Spot>, animate: boolean): Promise<void> {
    const moves = movesToMake(scene, spots);
    if (moves.length === 0) return;
    const pastNeighbours = { ...pastNotYourTurn(), ...PAST_RIDEABLE };
    const options = { animate, animation: { duration: GLIDE_TIME }, ...pastNeighbours };
    for (const { token, to } of moves) this.destinations.set(token, to);
    try {
      const together = displaceTogether(scene, new Map(moves.map(({ id, to }) => [id, to])), options);
      await within(together.catch(logWarning));
      const leftOut = movesToMake(scene, spots).map(({ token, to }) =>
        token.move(displaceTo(to), { ...FREELY, ...pastNeighbours, animate: false }),
      );
      await within(Promise.all(leftOut));
    } finally {
      for (const { token } of moves) this.destinations.delete(token);
    }
  }
}
