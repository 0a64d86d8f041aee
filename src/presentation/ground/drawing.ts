import { findUnit, sidesOf } from "../../engine/battle";
import { check } from "../../rules";
import { isStanding, passengersOf, spottedFor, spotterOf } from "../../rules/ground/presence";
import type { GroundUnit, Placed, Square } from "../../rules/ground/state";
import { fullHp, hasTrait, turningOf } from "../../rules/ground/stats";
import { retreatSquares } from "../../rules/ground/upkeep";
import { labelled, RANKS } from "../labels";
import { visibleUnits, type Translate } from "../perspective";
import type { BoardFrame, TokenBoxes } from "../presenter";
import {
  boxOfText,
  centreOf,
  circleAround,
  COLORS,
  cornersOf,
  inset,
  label,
  plaque,
  polygon,
  polyline,
  type Point,
  type Rect,
  type Shape,
} from "../shapes";
import { sideColor, sideName } from "../sides";
import { battlement } from "../terrain";
import { boardOf } from "./layout";
import { rectOf } from "./tokens";
import { chanceTag, columnName, type GroundView } from "./words";

const MAX_PIPS = 6;

/** The side's initial and the HP, on a plate at the token's foot. */
function plate(view: GroundView, unit: GroundUnit, box: Rect, cell: number, initial: string): Shape[] {
  const { battle } = view;
  const color = sideColor(view, unit.side);
  const full = fullHp(battle, unit);
  const [pitch, height] = [cell * 0.11, cell * 0.2];
  const width = height + pitch * (full > MAX_PIPS ? 4 : full) + cell * 0.03;
  const [x, y] = [centreOf(box).x - width / 2, box.y + box.height - height * 1.25];
  const middle = y + height / 2;
  const shapes = [
    polygon(cornersOf({ x, y, width, height }), { fill: COLORS.ink, stroke: color, strokeWidth: cell * 0.018 }),
    label({ x: x + height / 2, y: middle }, initial, height * 0.8, { color, maxWidth: height }),
  ];
  if (full > MAX_PIPS)
    shapes.push(
      label({ x: x + height + pitch * 2, y: middle }, `${unit.hp}/${full}`, height * 0.8, { maxWidth: pitch * 4 }),
    );
  for (let index = 0; full <= MAX_PIPS && index < full; index++) {
    const pip = { x: x + height + index * pitch, y: y + height * 0.2, width: pitch * 0.72, height: height * 0.6 };
    shapes.push(polygon(cornersOf(pip), { fill: color, fillOpacity: index < unit.hp ? 1 : 0.18 }));
  }
  return labelled(shapes, { x, y, width, height, rank: RANKS.health, unit: unit.id });
}

function headingArrow(box: Rect, heading: number, cell: number): Shape {
  const { x, y } = centreOf(box);
  const corner = (turn: number, reach: number): Point => {
    const [angle, radius] = [(heading * Math.PI) / 4 + turn, box.width / 2 + reach * cell];
    return { x: x + radius * Math.sin(angle), y: y - radius * Math.cos(angle) };
  };
  const points = [corner(0, 0.12), corner(0.33, -0.1), corner(-0.33, -0.1)];
  return polygon(points, { fill: COLORS.paper, stroke: COLORS.ink, strokeWidth: cell * 0.025 });
}

const BARRAGE = "#ff8a5c";

function blockedSquare(boardFrame: BoardFrame, at: Square, color: string): Shape[] {
  const { cell } = boardFrame;
  const rect = inset(rectOf(boardFrame, at), cell * 0.03);
  const { x, y, width } = rect;
  const paint = { stroke: color, strokeWidth: cell * 0.025, strokeOpacity: 0.7 };
  const hatching = [0.5, 1, 1.5].map((share) => {
    const [near, far] = [Math.max(0, share - 1) * width, Math.min(1, share) * width];
    return polyline(
      [
        { x: x + near, y: y + far },
        { x: x + far, y: y + near },
      ],
      paint,
    );
  });
  return [polygon(cornersOf(rect), { ...paint, fill: COLORS.ink, fillOpacity: 0.5 }), ...hatching];
}

/** A battlement along the foot of the square, which a token there leaves in sight. */
function coverSquare(boardFrame: BoardFrame, at: Square): Shape[] {
  const rect = inset(rectOf(boardFrame, at), boardFrame.cell * 0.04);
  const paint = { stroke: COLORS.paper, strokeWidth: boardFrame.cell * 0.02, fill: COLORS.paper, fillOpacity: 0.16 };
  const strip = { ...rect, y: rect.y + rect.height * 0.76 };
  return [polygon(cornersOf(rect), paint), ...battlement(strip, boardFrame.cell * 0.32)];
}

const tinted = (boardFrame: BoardFrame, at: Square, fill: string, fillOpacity: number): Shape =>
  polygon(cornersOf(inset(rectOf(boardFrame, at), boardFrame.cell * 0.07)), { fill, fillOpacity });

export function drawGrid(boardFrame: BoardFrame, t: Translate, view: GroundView | null): Shape[] {
  const { frame, cell } = boardFrame;
  const board = view?.battle.board ?? boardOf(boardFrame);
  if (!board) return [label(centreOf(frame), t("invalid.noSquareGrid"), cell / 2, { maxWidth: frame.width })];
  const paint = { stroke: COLORS.paper, strokeWidth: cell * 0.02, strokeOpacity: 0.22 };
  const line = (from: Square, to: Square): Shape => polyline([rectOf(boardFrame, from), rectOf(boardFrame, to)], paint);
  const caption = (at: Square, text: string): Shape => {
    const shape = label(rectOf(boardFrame, at), text, cell * 0.24);
    return { ...shape, label: { ...boxOfText(shape), rank: RANKS.coordinate } };
  };
  const whole = { ...frame, width: board.width * cell, height: board.height * cell };
  return [
    ...Array.from({ length: board.width }, (_, x) => [
      line([x, 0], [x, board.height]),
      caption([x + 0.5, 0.16], columnName(x)),
    ]).flat(),
    ...Array.from({ length: board.height }, (_, y) => [
      line([0, y], [board.width, y]),
      caption([0.17, y + 0.5], `${y + 1}`),
    ]).flat(),
    polygon(cornersOf(whole), { stroke: COLORS.paper, strokeWidth: cell * 0.04, strokeOpacity: 0.7 }),
    ...(board.cover ?? []).flatMap((at) => coverSquare(boardFrame, at)),
    ...board.blocked.flatMap((at) => blockedSquare(boardFrame, at, COLORS.paper)),
    ...(view?.battle.obstacles ?? []).flatMap(({ at }) => blockedSquare(boardFrame, at, COLORS.acting)),
  ];
}

/** What the gun can shell, the chance in each square that holds an enemy, and a line to it from its spotter. */
function barrageMarks({ battle, t }: GroundView, boardFrame: BoardFrame, gun: Placed, tokens: TokenBoxes): Shape[] {
  const { cell } = boardFrame;
  const spotters = new Set<Square>();
  const shapes = spottedFor(battle, gun).flatMap((square): Shape[] => {
    const verdict = check(battle, { type: "attack", unit: gun.id, square });
    if (!verdict.ok) return [];
    const rect = rectOf(boardFrame, square);
    const tag = chanceTag(verdict, (id) => tokens.has(id));
    const spotter = tag && spotterOf(battle, gun, square);
    const post = spotter && tokens.has(spotter) && findUnit(battle, spotter)?.at;
    const tint = tinted(boardFrame, square, BARRAGE, tag ? 0.3 : 0.16);
    if (!tag || !post) return [tint];
    spotters.add(post);
    const paint = { stroke: BARRAGE, strokeWidth: cell * 0.03 };
    return [
      tint,
      polyline([centreOf(rectOf(boardFrame, post)), centreOf(rect)], paint),
      ...plaque({ x: centreOf(rect).x, y: rect.y }, tag, cell * 0.3, BARRAGE, { rank: RANKS.chance }),
    ];
  });
  const captions = [...spotters].flatMap(([x, y]) =>
    plaque(rectOf(boardFrame, [x + 0.5, y - 0.14]), t("ground.mark.spotter"), cell * 0.22, BARRAGE, {
      rank: RANKS.chance,
    }),
  );
  return [...shapes, ...captions];
}

/** A save leaves most units the same objects. `look` is all else that their marks depend on. */
const latestMarks = new WeakMap<GroundUnit, { readonly look: readonly unknown[]; readonly shapes: Shape[] }>();

/** Each token's ring in its side's colour, its plate, its heading and its seat. */
function tokenMarks(view: GroundView, tokens: TokenBoxes, cell: number): Shape[] {
  const { battle, t } = view;
  const passengers = passengersOf(battle);
  const initials = new Map(sidesOf(battle).map((side) => [side, [...sideName(t, side)][0]]));
  return visibleUnits(view).flatMap((unit) => {
    const { id, side, aboard } = unit;
    const box = tokens.get(id);
    if (!box) return [];
    const seat = aboard
      ? t("ground.mark.aboard")
      : tokens.has(passengers.get(id)?.id ?? "") && t("ground.mark.carrying");
    const [color, initial = ""] = [sideColor(view, side), initials.get(side)];
    const heading = unit.heading !== null && turningOf(battle, unit) ? unit.heading : null;
    const look = [box.x, box.y, box.width, box.height, cell, color, initial, seat, heading, fullHp(battle, unit)];
    const latest = latestMarks.get(unit);
    if (latest?.look.every((value, index) => value === look[index])) return latest.shapes;
    const centre = centreOf(box);
    const top = { x: centre.x, y: box.y + cell * 0.17 };
    const shapes = [
      polygon(circleAround(centre, box.width * 0.39, 16), { stroke: color, strokeWidth: cell * 0.045 }),
      ...plate(view, unit, box, cell, initial),
      ...(heading === null ? [] : [headingArrow(box, heading, cell)]),
      ...(seat ? plaque(top, seat, cell * 0.2, COLORS.paper, { rank: RANKS.health, unit: id }) : []),
    ];
    latestMarks.set(unit, { look, shapes });
    return shapes;
  });
}

export function drawMarks(view: GroundView, boardFrame: BoardFrame, tokens: TokenBoxes, focus?: GroundUnit): Shape[] {
  const { battle } = view;
  const isAiming = focus?.acting && isStanding(focus) && tokens.has(focus.id) && hasTrait(battle, focus, "artillery");
  const retreats = visibleUnits(view)
    .filter(isStanding)
    .flatMap((unit) => (unit.owes && tokens.has(unit.id) ? retreatSquares(battle, unit) : []));
  return [
    ...(isAiming ? barrageMarks(view, boardFrame, focus, tokens) : []),
    ...retreats.map((at) => tinted(boardFrame, at, COLORS.acting, 0.3)),
    ...tokenMarks(view, tokens, boardFrame.cell),
  ];
}
