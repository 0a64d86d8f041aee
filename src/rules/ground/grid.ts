import { memoize } from "../../engine/memoize";
import { invalid, type Refusal } from "../../engine/result";
import type { GroundBattle, Square } from "./state";
import { MAX_SIDE } from "./unit-types";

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

/** The steps that cover an offset. */
export const span = (diagonals: number, across: number, down: number): number =>
  diagonals === 2 ? Math.abs(across) + Math.abs(down) : Math.max(Math.abs(across), Math.abs(down));

export const distance = ({ options }: GroundBattle, a: Square, b: Square): number =>
  span(options.diagonals, a[0] - b[0], a[1] - b[1]);

/** The heading nearest to the line from one square to another. */
export function headingTo(from: Square, to: Square): number {
  return (Math.round((Math.atan2(to[0] - from[0], from[1] - to[1]) * 4) / Math.PI) + 8) % 8;
}

export function squaresWithin({ board, options }: GroundBattle, center: Square, radius: number): Square[] {
  const squares: Square[] = [];
  const [right, bottom] = [
    Math.min(board.width - 1, center[0] + radius),
    Math.min(board.height - 1, center[1] + radius),
  ];
  for (let y = Math.max(0, center[1] - radius); y <= bottom; y++) {
    for (let x = Math.max(0, center[0] - radius); x <= right; x++)
      if (span(options.diagonals, x - center[0], y - center[1]) <= radius) squares.push([x, y]);
  }
  return squares;
}

/** Unlike `keyOf`, it also tells apart squares that are off the board. */
const codeOf = (at: Square): number => at[1] * (2 * MAX_SIDE + 1) + at[0];

const featuresOf = memoize(({ blocked, cover = [] }: GroundBattle["board"]) => ({
  blocked: new Set(blocked.map(codeOf)),
  cover: new Set(cover.map(codeOf)),
}));

export function isBlocked({ board, obstacles }: GroundBattle, at: Square): boolean {
  return featuresOf(board).blocked.has(codeOf(at)) || obstacles.some((each) => isSameSquare(at, each.at));
}

export function hasFreeSquare({ blocked, width, height }: GroundBattle["board"]): boolean {
  return new Set(blocked.map(String)).size < width * height;
}

export const isCover = ({ board }: GroundBattle, at: Square | null): boolean =>
  at !== null && featuresOf(board).cover.has(codeOf(at));
