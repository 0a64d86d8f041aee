import { refuse } from "../../engine/result";
import { depthOf, LINES, SIDES, type Line, type LinesBattle, type LinesUnit, type Side } from "../../rules/lines/state";
import { pack, type Piece } from "../packing";
import type { BoardFrame, Drop } from "../presenter";
import { centreOf, contains, inset, type Point, type Rect } from "../shapes";

export interface Band {
  readonly side: Side;
  readonly line: Line;
  readonly whole: Rect;
  readonly heading: Rect;
  /** Where its tokens stand. */
  readonly floor: Rect;
  /** A point far towards the enemy. Tokens gather near it, and so line up along that edge. */
  readonly focus: Point;
}

/** The share of the board's length that is left at each end for those who have fled. */
const MARGIN = 0.045;
const BAND = (1 - 2 * MARGIN) / 6;

/** A rectangle of the board, in fractions along the battle's axis (0 is the allies' end) and across it. */
export function part({ frame, direction }: BoardFrame, along: number, length: number, across = 0, breadth = 1): Rect {
  const [x, y, width, height] =
    direction === "across" ? [along, across, length, breadth] : [across, 1 - along - length, breadth, length];
  return {
    x: frame.x + x * frame.width,
    y: frame.y + y * frame.height,
    width: width * frame.width,
    height: height * frame.height,
  };
}

export function bandOf(boardFrame: BoardFrame, side: Side, line: Line): Band {
  const forwards = side === "allies" ? 1 : -1;
  const along = MARGIN + BAND * (side === "allies" ? 2 - depthOf(line) : 3 + depthOf(line));
  const heading = boardFrame.direction === "across" ? 0.11 : 0.15;
  return {
    side,
    line,
    whole: part(boardFrame, along, BAND),
    heading: part(boardFrame, along, BAND, 0, heading),
    floor: inset(part(boardFrame, along, BAND, heading, 1 - heading), boardFrame.cell * 0.08),
    focus: centreOf(part(boardFrame, along + forwards * BAND * 3, BAND, heading, 1 - heading)),
  };
}

export const bandsOf = (boardFrame: BoardFrame): Band[] =>
  SIDES.flatMap((side) => LINES.map((line) => bandOf(boardFrame, side, line)));

export function arrangeOnLines(
  battle: LinesBattle,
  boardFrame: BoardFrame,
  pieceOf: (unit: LinesUnit) => Piece,
): Map<string, Point> {
  const piecesWhere = (test: (unit: LinesUnit) => boolean): Piece[] => battle.units.filter(test).map(pieceOf);
  const standing = bandsOf(boardFrame).map(({ side, line, floor, focus }) => {
    const pieces = piecesWhere((unit) => unit.side === side && unit.at === line);
    return pack(floor, pieces, boardFrame.cell, focus);
  });
  const gone = SIDES.map((side) => {
    const margin = part(boardFrame, side === "allies" ? 0 : 1 - MARGIN, MARGIN);
    const pieces = piecesWhere((unit) => unit.side === side && unit.status === "gone");
    return pack(margin, pieces, boardFrame.cell);
  });
  return new Map([...standing, ...gone].flatMap((spots) => [...spots]));
}

export function dropOnLines(boardFrame: BoardFrame, unit: LinesUnit, point: Point | undefined): Drop {
  const band = point && bandsOf(boardFrame).find(({ whole }) => contains(whole, point));
  if (!band) return refuse({ code: "offTheLines" });
  if (band.side !== unit.side) return refuse({ code: "otherSidesLines" });
  return { ok: true, at: band.line, stays: band.line === unit.at };
}
