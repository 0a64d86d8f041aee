import { invalid, type Refusal } from "../../engine/result";
import type { GroundBattle, Square } from "./state";

/** The step that each heading takes. */
export const HEADING_OFFSETS: readonly Square[] = [
  [0, -1],
  [1, -1],
  [1, 0],
  [1, 1],
  [0, 1],
  [-1, 1],
  [-1, 0],
  [-1, -1],
];

export function stepFrom(at: Square, heading: number): Square {
  const step = HEADING_OFFSETS[heading] ?? [0, 0];
  return [at[0] + step[0], at[1] + step[1]];
}

export const keyOf = ({ board }: GroundBattle, at: Square): number => at[1] * board.width + at[0];
export const isSameSquare = (a: Square, b: Square | null): boolean => a[0] === b?.[0] && a[1] === b[1];

export function isOnBoard({ board }: GroundBattle, at: Square): boolean {
  return at[0] >= 0 && at[1] >= 0 && at[0] < board.width && at[1] < board.height;
}

export function refuseOffBoard(battle: GroundBattle, squares: readonly Square[]): Refusal | undefined {
  const { width, height } = battle.board;
  return squares.every((at) => isOnBoard(battle, at)) ? undefined : invalid("offBoard", { width, height });
}

export function distance({ options }: GroundBattle, a: Square, b: Square): number {
  const across = Math.abs(a[0] - b[0]);
  const down = Math.abs(a[1] - b[1]);
  return options.diagonals === 2 ? across + down : Math.max(across, down);
}

/** The heading nearest to the line from one square to another. */
export function headingTo(from: Square, to: Square): number {
  return (Math.round((Math.atan2(to[0] - from[0], from[1] - to[1]) * 4) / Math.PI) + 8) % 8;
}

export function squaresWithin(battle: GroundBattle, center: Square, radius: number): Square[] {
  const squares: Square[] = [];
  for (let y = center[1] - radius; y <= center[1] + radius; y++) {
    for (let x = center[0] - radius; x <= center[0] + radius; x++) {
      const at: Square = [x, y];
      if (isOnBoard(battle, at) && distance(battle, center, at) <= radius) squares.push(at);
    }
  }
  return squares;
}

export function isBlocked({ board, obstacles }: GroundBattle, at: Square): boolean {
  return board.blocked.some((each) => isSameSquare(at, each)) || obstacles.some((each) => isSameSquare(at, each.at));
}

export function hasFreeSquare({ blocked, width, height }: GroundBattle["board"]): boolean {
  return new Set(blocked.map(String)).size < width * height;
}

export const isCover = ({ board }: GroundBattle, at: Square | null): boolean =>
  board.cover?.some((each) => isSameSquare(each, at)) ?? false;
