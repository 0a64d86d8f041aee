import { refuse } from "../../engine/result";
import { depthOf, LINES, SIDES, type Line, type LinesBattle, type LinesUnit, type Side } from "../../rules/lines/state";
import { pack, type Piece } from "../packing";
import type { Drop, Stage } from "../presenter";
import { centreOf, contains, inset, type Point, type Rect } from "../shapes";

export interface Band {
  readonly side: Side;
  readonly line: Line;
  readonly whole: Rect;
  readonly heading: Rect;
  /** Where its tokens stand. */
  readonly floor: Rect;
  /** Far off towards the enemy, so that tokens form ranks along that edge. */
  readonly focus: Point;
}

/** The share of the board's length that is left at each end for those who have fled. */
const MARGIN = 0.045;
const BAND = (1 - 2 * MARGIN) / 6;

/** A part of the board by its shares along the line of battle (allies first) and across it. */
export function part({ frame, direction }: Stage, along: number, length: number, across = 0, breadth = 1): Rect {
  const [x, y, width, height] =
    direction === "across" ? [along, across, length, breadth] : [across, 1 - along - length, breadth, length];
  return {
    x: frame.x + x * frame.width,
    y: frame.y + y * frame.height,
    width: width * frame.width,
    height: height * frame.height,
  };
}

export function bandOf(stage: Stage, side: Side, line: Line): Band {
  const forwards = side === "allies" ? 1 : -1;
  const along = MARGIN + BAND * (side === "allies" ? 2 - depthOf(line) : 3 + depthOf(line));
  const heading = stage.direction === "across" ? 0.11 : 0.15;
  return {
    side,
    line,
    whole: part(stage, along, BAND),
    heading: part(stage, along, BAND, 0, heading),
    floor: inset(part(stage, along, BAND, heading, 1 - heading), stage.cell * 0.08),
    focus: centreOf(part(stage, along + forwards * BAND * 3, BAND, heading, 1 - heading)),
  };
}

export const bandsOf = (stage: Stage): Band[] =>
  SIDES.flatMap((side) => LINES.map((line) => bandOf(stage, side, line)));

export function arrangeOnLines(
  battle: LinesBattle,
  stage: Stage,
  pieceOf: (unit: LinesUnit) => Piece,
): Map<string, Point> {
  const piecesWhere = (test: (unit: LinesUnit) => boolean): Piece[] => battle.units.filter(test).map(pieceOf);
  const standing = bandsOf(stage).map(({ side, line, floor, focus }) =>
    pack(
      floor,
      piecesWhere((unit) => unit.side === side && unit.at === line),
      stage.cell,
      focus,
    ),
  );
  const gone = SIDES.map((side) => {
    const margin = part(stage, side === "allies" ? 0 : 1 - MARGIN, MARGIN);
    return pack(
      margin,
      piecesWhere((unit) => unit.side === side && unit.status === "gone"),
      stage.cell,
    );
  });
  return new Map([...standing, ...gone].flatMap((spots) => [...spots]));
}

export function dropOnLines(stage: Stage, unit: LinesUnit, point: Point | undefined): Drop {
  const band = point && bandsOf(stage).find(({ whole }) => contains(whole, point));
  if (!band) return refuse({ code: "offTheLines" });
  if (band.side !== unit.side) return refuse({ code: "otherSidesLines" });
  return { ok: true, at: band.line, stays: band.line === unit.at };
}
