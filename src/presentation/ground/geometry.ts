import { isPresent, isSeating } from "../../engine/battle";
import { refuse } from "../../engine/result";
import { check } from "../../rules";
import { isOnBoard, isSameSquare, keyOf } from "../../rules/ground/grid";
import { isBarredTo } from "../../rules/ground/routes";
import type { GroundBattle, GroundUnit, Square } from "../../rules/ground/state";
import type { Command, CommandOf } from "../../rules/rule-sets";
import type { Piece } from "../packing";
import type { Perspective } from "../perspective";
import type { BoardFrame, Drop } from "../presenter";
import { centreOf, type Point, type Rect } from "../shapes";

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
  view: Perspective<GroundBattle>,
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
  const moves = [0.001, -0.001].map((lean): Command => ({
    type: "move",
    unit: id,
    path: trace(battle, start, stops, lean),
  }));
  return { ok: true, at, stays, command: moves.find((move) => check(battle, move).ok) ?? moves[0] };
}

/** Seats every waiting unit whose token stands on a square that it may take. */
export function deployCommand(
  battle: GroundBattle,
  boardFrame: BoardFrame,
  tokens: ReadonlyMap<string, Rect>,
): CommandOf<"deploy"> {
  const places = battle.units.flatMap((unit) => {
    const box = isPresent(unit) && !unit.at ? tokens.get(unit.id) : undefined;
    const at = box && squareAt(boardFrame, centreOf(box));
    return at && isOnBoard(battle, at) && !isBarredTo(battle, unit, at) ? [{ unit: unit.id, at }] : [];
  });
  return { type: "deploy", places };
}
