import { isPresent, isSeating } from "../../engine/battle";
import { refuse } from "../../engine/result";
import { check, type Command, type CommandOf } from "../../rules";
import { isBlocked, isOnBoard, isSameSquare, keyOf, squaresWithin } from "../../rules/ground/grid";
import { isBarredTo } from "../../rules/ground/routes";
import type { GroundBattle, GroundUnit, Square } from "../../rules/ground/state";
import type { Piece } from "../packing";
import type { BoardFrame, Drop, TokenBoxes } from "../presenter";
import { centreOf, clamp, type Point, type Rect } from "../shapes";
import type { GroundView } from "./words";

export function rectOf({ frame, cell }: BoardFrame, [x, y]: Square): Rect {
  return { x: frame.x + x * cell, y: frame.y + y * cell, width: cell, height: cell };
}

export function squareAt({ frame, cell }: BoardFrame, { x, y }: Point): Square {
  return [Math.floor((x - frame.x) / cell), Math.floor((y - frame.y) / cell)];
}

/**
 * Tokens that share a square stand in a ring, so that a part of each is uncovered. The hidden have a ring of their
 * own and leave no gap. A wreck stays in the square where its token is.
 */
export function fanOut(
  battle: GroundBattle,
  boardFrame: BoardFrame,
  pieceOf: (unit: GroundUnit) => Piece,
): Map<string, Point> {
  const rings = new Map<number, { at: Square; hidden: boolean; ids: string[] }>();
  const ringKey = (at: Square, hidden: boolean): number => 2 * keyOf(battle, at) + Number(hidden);
  for (const unit of battle.units) {
    const wreck = isPresent(unit) ? undefined : pieceOf(unit).current;
    const at = wreck ? squareAt(boardFrame, wreck) : unit.at;
    if (!at || !isOnBoard(battle, at)) continue;
    const key = ringKey(at, unit.hidden);
    const ring = rings.get(key) ?? { at, hidden: unit.hidden, ids: [] };
    rings.set(key, ring);
    ring.ids.push(unit.id);
  }
  const centres = new Map<string, Point>();
  for (const { at, hidden, ids } of rings.values()) {
    const { x, y } = centreOf(rectOf(boardFrame, at));
    const isAlone = ids.length === 1 && !(hidden && rings.has(ringKey(at, false)));
    const radius = isAlone ? 0 : boardFrame.cell * Math.min(0.45, 0.26 + 0.03 * ids.length);
    ids.forEach((id, index) => {
      const angle = Math.PI * ((hidden ? 1.75 : 1.25) + (2 * index) / ids.length);
      centres.set(id, { x: x + radius * Math.cos(angle), y: y + radius * Math.sin(angle) });
    });
  }
  return centres;
}

/** The squares entered on straight lines through the stops. `lean` settles a line that runs between two squares. */
function trace(battle: GroundBattle, start: Square, stops: readonly Square[], lean: number): Square[] {
  const path: Square[] = [];
  let at = start;
  for (const stop of stops) {
    const [x, y] = at;
    const steps = Math.max(Math.abs(stop[0] - x), Math.abs(stop[1] - y));
    for (let step = 1; step <= steps; step++) {
      const along = (from: number, to: number): number => Math.floor(from + ((to - from) * step) / steps + 0.5 + lean);
      const next: Square = [along(x, stop[0]), along(y, stop[1])];
      const needsCorner = battle.options.diagonals === 2 && next[0] !== at[0] && next[1] !== at[1];
      if (needsCorner) path.push(lean > 0 ? [next[0], at[1]] : [at[0], next[1]]);
      path.push(next);
      at = next;
    }
  }
  return path;
}

export function dropOnSquares(
  view: GroundView,
  boardFrame: BoardFrame,
  unit: GroundUnit,
  points: readonly Point[],
): Drop {
  const { battle } = view;
  const stops = points.map((point) => squareAt(boardFrame, point));
  const at = stops[stops.length - 1];
  if (!at || !stops.every((stop) => isOnBoard(battle, stop))) return refuse({ code: "offTheBoard" });
  const stays = isSameSquare(at, unit.at);
  const { id, at: start } = unit;
  if (isSeating(battle)) return { ok: true, at, stays };
  if (!start) return { ok: true, at, stays, command: { type: view.viewer.isGM ? "place" : "seat", unit: id, at } };
  if (unit.owes === "retreat") return { ok: true, at, stays, command: { type: "retreat", unit: id, to: at } };
  const paths = [0.001, -0.001].map((lean) => trace(battle, start, stops, lean));
  const moves = paths.map((path): Command => ({ type: "move", unit: id, path }));
  return { ok: true, at, stays, command: moves.find((move) => check(battle, move).ok) ?? moves[0] };
}

/** Seats every waiting unit whose token stands on a square that it may take. */
export function deployCommand(battle: GroundBattle, boardFrame: BoardFrame, tokens: TokenBoxes): CommandOf<"deploy"> {
  const places = battle.units.flatMap((unit) => {
    const box = isPresent(unit) && !unit.at ? tokens.get(unit.id) : undefined;
    const at = box && squareAt(boardFrame, centreOf(box));
    return at && isOnBoard(battle, at) && !isBarredTo(battle, unit, at) ? [{ unit: unit.id, at }] : [];
  });
  return { type: "deploy", places };
}

// Where units enter: each side has an edge of the board as its own.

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

/** Gives a square for one new unit after another, on its side's edge. */
export function musterer(battle: GroundBattle, posts: readonly Post[]): (side: string) => { at: Square; edge: Edge } {
  const edges = edgesOf(battle, posts);
  // A gap in the line would give away a hidden unit.
  const taken = new Set(posts.filter(({ hidden }) => !hidden).map(({ at }) => keyOf(battle, at)));
  const lines = new Map<Edge, Generator<Square, never>>();
  return (side) => {
    const edge = edges.get(side) ?? edgeForNewSide([...edges.values()]);
    const line = lines.get(edge) ?? squaresAlong(battle, edge, taken);
    const at = line.next().value;
    edges.set(side, edge);
    lines.set(edge, line);
    taken.add(keyOf(battle, at));
    return { at, edge };
  };
}
