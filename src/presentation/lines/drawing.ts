import type { BattleEvent } from "../../engine/events";
import { terrainAt } from "../../engine/terrain";
import { depthOf, SIDES } from "../../rules/lines/state";
import type { Perspective, Translate } from "../perspective";
import type { BoardFrame } from "../presenter";
import {
  centreOf,
  COLORS,
  cornersOf,
  inset,
  label,
  polygon,
  polyline,
  type Effect,
  type Point,
  type Shape,
} from "../shapes";
import { fixedColor } from "../side-colors";
import { drawTerrain } from "../terrain/drawing";
import { terrainIn } from "../terrain/layout";
import { bandOf, bandsOf, part, type Band } from "./geometry";

/**
 * Chevrons that point at the enemy, from three on the front to one on the far line. They show side and depth without
 * colour.
 */
function chevrons(
  { side, line }: Band,
  { direction }: BoardFrame,
  centre: Point,
  size: number,
  stroke: string,
): Shape[] {
  const forwards = side === "allies" ? 1 : -1;
  const at = (along: number, across: number): Point =>
    direction === "across"
      ? { x: centre.x + along * forwards * size, y: centre.y + across * size }
      : { x: centre.x + across * size, y: centre.y - along * forwards * size };
  const count = 3 - depthOf(line);
  return Array.from({ length: count }, (_, index) => {
    const offset = (index - (count - 1) / 2) * 1.3;
    const points = [at(offset - 0.5, -1), at(offset + 0.5, 0), at(offset - 0.5, 1)];
    return polyline(points, { stroke, strokeWidth: size * 0.45 });
  });
}

function drawBand(band: Band, boardFrame: BoardFrame, t: Translate): Shape[] {
  const { side, line } = band;
  const color = fixedColor(boardFrame.sideColors, side) ?? COLORS[side];
  const unit = Math.min(band.heading.height, band.heading.width * 0.8);
  const gap = unit * 0.035;
  const [whole, heading] = [cornersOf(inset(band.whole, gap)), inset(band.heading, gap)];
  const { x, y } = centreOf(heading);
  const maxWidth = heading.width * 0.9;
  return [
    polygon(whole, {
      fill: color,
      fillOpacity: 0.17 - depthOf(line) * 0.05,
      stroke: COLORS.ink,
      strokeWidth: gap * 2,
      strokeOpacity: 0.45,
    }),
    polygon(cornersOf(heading), { fill: COLORS.ink, fillOpacity: 0.85 }),
    polygon(whole, { stroke: color, strokeWidth: gap * 0.8, strokeOpacity: 0.9 }),
    label({ x, y: y - unit * 0.31 }, t(`side.${side}`).toUpperCase(), unit * 0.19, { color, maxWidth }),
    label({ x, y: y + unit * 0.02 }, t(`line.short.${line}`), unit * 0.34, { maxWidth }),
    ...chevrons(band, boardFrame, { x, y: y + unit * 0.33 }, unit * 0.07, color),
  ];
}

export function drawLines(boardFrame: BoardFrame, t: Translate, view: Perspective | null): Shape[] {
  const clash = polygon(cornersOf(part(boardFrame, 0.4988, 0.0024)), { fill: COLORS.paper, fillOpacity: 0.9 });
  const bands = bandsOf(boardFrame);
  const terrain = view ? view.battle.terrain : terrainIn(boardFrame.layout);
  const ground = bands.flatMap(({ side, line, floor }) => {
    const entry = terrainAt({ terrain }, { at: line, side });
    return entry
      ? drawTerrain(t, entry, { points: cornersOf(floor), floor }, boardFrame.cell, !!view?.viewer.isGM)
      : [];
  });
  return [...bands.flatMap((band) => drawBand(band, boardFrame, t)), ...ground, clash];
}

/** Chevrons that run from a side's rear line to its front, as it slips. */
export function slipSweep(event: BattleEvent, boardFrame: BoardFrame): Effect[] {
  const side = event.type === "slipped" && SIDES.find((each) => each === event.side);
  if (!side) return [];
  const [rear, front] = [bandOf(boardFrame, side, "rear"), bandOf(boardFrame, side, "front")];
  const [from, to] = [centreOf(rear.floor), centreOf(front.floor)];
  const shapes = chevrons(front, boardFrame, from, boardFrame.cell * 1.1, COLORS.paper);
  return [0, 180].map((delay) => ({ shapes, shift: { x: to.x - from.x, y: to.y - from.y }, delay }));
}
