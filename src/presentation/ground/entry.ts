import { isBlocked, keyOf, squaresWithin } from "../../rules/ground/grid";
import type { GroundBattle, Square } from "../../rules/ground/state";
import type { BoardFrame } from "../presenter";
import { clamp, type Point } from "../shapes";
import { squareAt } from "./geometry";

// Which edge of the board is each side's own.

export const EDGES = ["left", "right", "top", "bottom"] as const;
export type Edge = (typeof EDGES)[number];

const OPPOSITE = { left: "right", right: "left", top: "bottom", bottom: "top" } as const;

/** A unit that is already in the event. */
export interface Post {
  readonly side: string;
  readonly at: Square;
  readonly hidden?: boolean;
  /** Its side's edge at deployment, if that is known. By now it may have crossed the board. */
  readonly edge?: Edge;
}

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The distance to an edge, as a fraction of the board's size. */
function depthFrom({ board }: GroundBattle, edge: Edge, [x, y]: Square): number {
  const [across, down] = [(x + 0.5) / board.width, (y + 0.5) / board.height];
  return { left: across, right: 1 - across, top: down, bottom: 1 - down }[edge];
}

/** Each side's own edge: the one on record, or else one that is near to it and far from the other sides. */
export function edgesOf(battle: GroundBattle, posts: readonly Post[]): Map<string, Edge> {
  const sides = [...new Set(posts.map(({ side }) => side))].map((side) => {
    const own = posts.filter((post) => post.side === side);
    const at: Square = [mean(own.map(({ at }) => at[0])), mean(own.map(({ at }) => at[1]))];
    return { side, at, recorded: own.find(({ edge }) => edge)?.edge };
  });
  return new Map(
    sides.map(({ side, at, recorded }) => {
      const others = sides.filter((other) => other.side !== side);
      const remoteness = (edge: Edge): number =>
        2 * depthFrom(battle, edge, at) - (mean(others.map((other) => depthFrom(battle, edge, other.at))) || 0);
      return [side, recorded ?? EDGES.reduce((best, edge) => (remoteness(edge) < remoteness(best) ? edge : best))];
    }),
  );
}

/** A new side faces one that is there already, if it can. Past four sides, they share edges. */
function edgeForNewSide(held: readonly Edge[]): Edge {
  const facing = held.map((edge) => OPPOSITE[edge]);
  return [...facing, ...EDGES].find((edge) => !held.includes(edge)) ?? EDGES[held.length % EDGES.length] ?? "left";
}

/** The edges of the sides that are there, and of those that are about to arrive. */
export function edgesFor(battle: GroundBattle, arriving: readonly string[], posts: readonly Post[]): Map<string, Edge> {
  const edges = edgesOf(battle, posts);
  for (const side of arriving) if (!edges.has(side)) edges.set(side, edgeForNewSide([...edges.values()]));
  return edges;
}

const FURTHEST_SEARCH = 30;

function freeSquareNear(battle: GroundBattle, wanted: Square): Square {
  for (let radius = 0; radius <= FURTHEST_SEARCH; radius++) {
    const free = squaresWithin(battle, wanted, radius).find((at) => !isBlocked(battle, at));
    if (free) return free;
  }
  return wanted;
}

/** Where a latecomer enters: its token's square, or the nearest free one on the board. */
export function entrySquare(battle: GroundBattle, boardFrame: BoardFrame, point: Point): Square {
  const [x, y] = squareAt(boardFrame, point);
  return freeSquareNear(battle, [clamp(x, 0, battle.board.width - 1), clamp(y, 0, battle.board.height - 1)]);
}

/** The free squares along an edge, from its middle outwards and rank by rank. Past half the board, they are shared. */
function* squaresAlong(battle: GroundBattle, edge: Edge, taken: Set<number>): Generator<Square, never> {
  const { width, height } = battle.board;
  const isUpright = edge === "left" || edge === "right";
  const [breadth, depth] = isUpright ? [height, width] : [width, height];
  const capacity = breadth * Math.ceil(depth / 2);
  for (let count = 0; ; count++) {
    const file = count % breadth;
    const across = Math.floor((breadth - 1) / 2) + (file % 2 ? (file + 1) / 2 : -file / 2);
    const rank = Math.floor((count % capacity) / breadth);
    const along = edge === "left" || edge === "top" ? rank : depth - 1 - rank;
    const at: Square = isUpright ? [along, across] : [across, along];
    if (count >= capacity) yield freeSquareNear(battle, at);
    else if (!isBlocked(battle, at) && !taken.has(keyOf(battle, at))) yield at;
  }
}

/** A square for each of a roster's units, on its side's edge. */
export function musterSquares(battle: GroundBattle, sides: readonly string[], posts: readonly Post[] = []): Square[] {
  const edges = edgesFor(battle, sides, posts);
  // A gap in the line would give away a hidden unit.
  const taken = new Set(posts.filter(({ hidden }) => !hidden).map(({ at }) => keyOf(battle, at)));
  const lines = new Map<Edge, Generator<Square, never>>();
  return sides.map((side) => {
    const edge = edges.get(side) ?? "left";
    const line = lines.get(edge) ?? squaresAlong(battle, edge, taken);
    const at = line.next().value;
    lines.set(edge, line);
    taken.add(keyOf(battle, at));
    return at;
  });
}
