import { findUnit, isPresent, isSeating } from "../../engine/battle";
import { refuse } from "../../engine/result";
import { AWAY, type Board } from "../../rules/gridless/board";
import { DEPTHS, FAR, isFar, isTight, placesOf, ringOf, ringPlace } from "../../rules/gridless/places";
import { areClose } from "../../rules/gridless/range";
import type { GridlessBattle, GridlessUnit } from "../../rules/gridless/state";
import { groupBy } from "../group-by";
import { pack, type Piece } from "../packing";
import type { BoardFrame, Drop, TokenBoxes } from "../presenter";
import { centreOf, clamp, contains, cornersOf, distanceBetween, inset, type Point, type Rect } from "../shapes";
import { boardOf } from "./layout";
import { placeAt, plotIdOf, plotsOf, RINGS, surroundsOthers, wedge } from "./plots";
import type { View } from "./words";

const HUDDLE_PITCH = 1.25;
const FULLEST = 0.5;

/** The huddles that everybody can see. A huddle of one is left by a hidden partner, whom it must not give away. */
export function huddlesAmong(board: Board, units: readonly GridlessUnit[]): GridlessUnit[][] {
  const huddled = units.filter(({ at, huddle, hidden }) => huddle > 0 && !hidden && !isTight(board, at ?? AWAY));
  return [...groupBy(huddled, ({ huddle }) => huddle).values()].filter(({ length }) => length > 1);
}

/** A huddle is packed as one large piece, under its first member's id, so that they stand side by side. */
function huddleUp(members: readonly Piece[], floor: Rect): { piece: Piece; offsets: [Piece, Point][] } {
  const size = Math.max(...members.map(({ width, height }) => Math.max(width, height)));
  const rows = clamp(Math.floor(floor.height / size), 1, Math.round(Math.sqrt(members.length)));
  const columns = Math.ceil(members.length / rows);
  const offset = (index: number, count: number, room: number): number =>
    (index - (count - 1) / 2) * clamp((room - size) / Math.max(1, count - 1), size / 8, size * HUDDLE_PITCH);
  const offsetOf = (index: number): Point => ({
    x: offset(index % columns, columns, floor.width),
    y: offset(Math.floor(index / columns), rows, floor.height),
  });
  const [first, lead] = [members[0], offsetOf(0)];
  const current = first?.current && { x: first.current.x - lead.x, y: first.current.y - lead.y };
  return {
    piece: { id: first?.id ?? "", hidden: false, width: columns * size, height: rows * size, current },
    offsets: members.map((member, index) => [member, offsetOf(index)]),
  };
}

/** A crowd is laid out as if its tokens were smaller, so that they overlap evenly and each can still be picked. */
function scaleToFit(pieces: readonly Piece[], floor: Rect): number {
  const covered = pieces.reduce((sum, { hidden, width, height }) => sum + (hidden ? 0 : width * height), 0);
  return Math.min(1, Math.sqrt((FULLEST * floor.width * floor.height) / covered) || 1);
}

/** Units that are out of the fight wait with those who are Away. */
export function arrange(
  { board, units }: GridlessBattle,
  boardFrame: BoardFrame,
  pieceOf: (unit: GridlessUnit) => Piece,
): Map<string, Point> {
  const centres = new Map<string, Point>();
  const plots = plotsOf(boardFrame, board.method);
  const placed = units.filter((unit) => unit.at !== null || !isPresent(unit));
  for (const [at, standing] of groupBy(placed, (unit) => plotIdOf(board.method, unit.at ?? AWAY))) {
    const plot = plots.get(at);
    if (!plot) continue;
    const { strip } = plot;
    const { floor } = strip ?? plot;
    const stand = (id: string, spot: Point): void => void centres.set(id, strip?.bend(spot) ?? spot);
    const scale = scaleToFit(standing.map(pieceOf), floor);
    const scaledPieceOf = (unit: GridlessUnit): Piece => {
      const { id, hidden, fallen, current, width, height } = pieceOf(unit);
      const now = (current && strip?.straighten(current)) ?? current;
      return { id, hidden, fallen, current: now, width: width * scale, height: height * scale };
    };
    const groups = huddlesAmong(board, standing);
    const huddled = new Set(groups.flat());
    const huddles = groups.map((members) => huddleUp(members.map(scaledPieceOf), floor));
    const loners = standing.filter((unit) => !huddled.has(unit)).map(scaledPieceOf);
    const spots = pack(floor, [...huddles.map(({ piece }) => piece), ...loners], boardFrame.cell * scale);
    for (const [id, spot] of spots) stand(id, spot);
    for (const { piece, offsets } of huddles) {
      const spot = spots.get(piece.id);
      if (spot) for (const [{ id }, { x, y }] of offsets) stand(id, { x: spot.x + x, y: spot.y + y });
    }
  }
  return centres;
}

export interface MapToken {
  readonly id: string;
  readonly name: string;
  readonly hidden: boolean;
  readonly centre: Point;
}

export function placeUnder(board: Board, boardFrame: BoardFrame, point: Point): string {
  const at = placeAt(boardFrame, board.method, point);
  return placesOf(board).has(at) ? at : AWAY;
}

export function objectRecruits(
  boardFrame: BoardFrame,
  tokens: readonly MapToken[],
  board: Board | undefined = boardOf(boardFrame.layout),
): object[] {
  if (!board) return [];
  return tokens.map(({ centre, ...token }) => ({ ...token, object: true, at: placeUnder(board, boardFrame, centre) }));
}

/** The depth at which a unit enters a sector of the Far ring: the one nearest its own. */
const entryDepth = (battle: GridlessBattle, { at }: GridlessUnit): number =>
  isSeating(battle) ? FAR : clamp(ringOf(at)?.depth ?? FAR, FAR, DEPTHS - 1);

/** What is lit for a place. In the Far ring that is only the depths that a drag can mean. */
export function outline(battle: GridlessBattle, boardFrame: BoardFrame, unit: GridlessUnit, place: unknown): Point[] {
  const { method } = battle.board;
  const at = String(place);
  const plot = plotsOf(boardFrame, method).get(plotIdOf(method, at));
  const ring = method === "circles" ? ringOf(at) : undefined;
  if (!plot) return [];
  // The places within must stay free to click.
  if (surroundsOthers(method, at) || plot.holdsZones) return cornersOf(plot.floor);
  if (!ring || !isFar(ring.depth)) return [...plot.points];

  const outwards = ring.depth - entryDepth(battle, unit);
  if (plot.at !== plotIdOf(method, unit.at ?? "")) return outwards === 0 ? [...plot.points] : [];
  const [, inner, outer] = RINGS[1];
  const edge = (third: number): number => inner + ((outer - inner) * (outwards + third)) / 3;
  return Math.abs(outwards) > 1 ? [] : wedge(boardFrame.frame, edge(1), edge(2), ring.sector);
}

/** In cells: the least that a drag must gain to mean a depth, and the longest that means only one beyond the ring. */
const LEAST_GAIN = 0.4;
const SHORT_DRAG = 1.6;

/**
 * Within its own sector of the Far ring, a token is dragged a depth inwards or outwards. The ring may be hardly wider
 * than a token, so a short drag or a key means the same where it ends beyond the edge.
 */
function farPlace(
  battle: GridlessBattle,
  { frame, cell }: BoardFrame,
  unit: GridlessUnit,
  at: string,
  from: Point,
  to: Point,
): string {
  if (battle.board.method !== "circles") return at;
  const [own, ring] = [ringOf(unit.at), ringOf(at)];
  if (own && isFar(own.depth)) {
    const centre = centreOf(frame);
    const travel = distanceBetween(from, to);
    const gain = distanceBetween(to, centre) - distanceBetween(from, centre);
    const step = Math.abs(gain) > cell * LEAST_GAIN ? Math.sign(gain) : 0;
    const isInSector = ring?.sector === own.sector;
    const isAlongSector = isInSector || Math.abs(gain) > travel * Math.SQRT1_2;
    const overshoots = step !== 0 && isAlongSector && travel <= cell * SHORT_DRAG && !isSeating(battle);
    if (overshoots || (isInSector && isFar(ring.depth))) return ringPlace(own.depth + step, own.sector);
  }
  return ring?.depth === FAR ? ringPlace(entryDepth(battle, unit), ring.sector) : at;
}

/** Onto another token closes with it, well clear of its huddle steps aside, and anywhere else goes to that place. */
export function drop(
  { battle }: View,
  boardFrame: BoardFrame,
  unit: GridlessUnit,
  path: readonly Point[],
  tokens: TokenBoxes,
): Drop {
  const point = path[path.length - 1];
  const own = tokens.get(unit.id);
  // The margin lets a token be dropped in a corner of the map, and still ends a keyboard's stride.
  if (!point || !contains(inset(boardFrame.frame, -boardFrame.cell * 3), point)) return refuse({ code: "offTheBoard" });
  const plot = placeAt(boardFrame, battle.board.method, point);
  const at = farPlace(battle, boardFrame, unit, plot, own ? centreOf(own) : point, point);
  if (isSeating(battle) || unit.object) return { ok: true, at, stays: at === unit.at };

  const others = [...tokens].flatMap(([id, box]) => {
    const other = findUnit(battle, id);
    return other?.at && id !== unit.id && !other.hidden ? [{ id, box, close: areClose(battle, unit, other) }] : [];
  });
  const under = others.find(({ box }) => contains(box, point));
  if (under) return { ok: true, at, stays: under.close, command: { type: "move", unit: unit.id, closeTo: under.id } };
  const company = others.filter(({ close }) => close).map(({ box }) => box);
  const huddle = own ? [...company, own] : company;
  const isClear = !huddle.some((box) => contains(inset(box, -boardFrame.cell * 0.4), point));
  const stepsAside = company.length > 0 && !isTight(battle.board, at) && isClear;
  return { ok: true, at, stays: at === unit.at && !stepsAside };
}
