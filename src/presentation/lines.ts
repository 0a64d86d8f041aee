import * as v from "valibot";
import { isLastOfSide } from "../authority/appeals";
import { idsOf, isPresent } from "../engine/battle";
import { hasMoveLeft } from "../engine/budget";
import { parse, refuse } from "../engine/result";
import { listOf } from "../engine/schemas";
import { terrainAt } from "../engine/terrain";
import type { BattleEvent } from "../engine/vocabulary";
import {
  depthOf,
  LINES,
  lineTerrainSchema,
  SIDES,
  type Line,
  type LinesBattle,
  type LinesUnit,
  type Side,
} from "../rules/lines/state";
import {
  budgetCorrections,
  budgetOptions,
  budgetRules,
  budgetStats,
  FLIGHT_ACTIONS,
  flightActionOf,
  otherSideButton,
  placeMenu,
  presetMenu,
  presetPrompts,
  wordDeed,
  type NamedPlace,
} from "./budget-view";
import { pack, type Piece } from "./packing";
import { nameOf, visibleUnits, type Perspective, type Translate } from "./perspective";
import type { BoardFrame, Drop, Presenter } from "./presenter";
import { aheadPrompts } from "./seating";
import {
  centreOf,
  COLORS,
  contains,
  cornersOf,
  inset,
  label,
  polygon,
  polyline,
  type Effect,
  type Point,
  type Rect,
  type Shape,
} from "./shapes";
import { fixedColor, sideName } from "./sides";
import { drawTerrain, terrainIn } from "./terrain";

interface Band {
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

const bandsOf = (boardFrame: BoardFrame): Band[] =>
  SIDES.flatMap((side) => LINES.map((line) => bandOf(boardFrame, side, line)));

function arrangeOnLines(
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

function dropOnLines(boardFrame: BoardFrame, unit: LinesUnit, point: Point | undefined): Drop {
  const band = point && bandsOf(boardFrame).find(({ whole }) => contains(whole, point));
  if (!band) return refuse({ code: "offTheLines" });
  if (band.side !== unit.side) return refuse({ code: "otherSidesLines" });
  return { ok: true, at: band.line, stays: band.line === unit.at };
}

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

function drawLines(boardFrame: BoardFrame, t: Translate, view: Perspective | null): Shape[] {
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
function slipSweep(event: BattleEvent, boardFrame: BoardFrame): Effect[] {
  const side = event.type === "slipped" && SIDES.find((each) => each === event.side);
  if (!side) return [];
  const [rear, front] = [bandOf(boardFrame, side, "rear"), bandOf(boardFrame, side, "front")];
  const [from, to] = [centreOf(rear.floor), centreOf(front.floor)];
  const shapes = chevrons(front, boardFrame, from, boardFrame.cell * 1.1, COLORS.paper);
  return [0, 180].map((delay) => ({ shapes, shift: { x: to.x - from.x, y: to.y - from.y }, delay }));
}

const layoutSchema = v.object({ terrain: v.optional(listOf(lineTerrainSchema), []) });

const asLine = (at: unknown): Line | undefined => LINES.find((line) => line === at);
const placesOf = (t: Translate): NamedPlace[] => LINES.map((at) => ({ at, label: t(`line.short.${at}`) }));

export const linesPresenter: Presenter<LinesBattle> = {
  options: budgetOptions(0),
  turnable: true,
  actions: [
    { key: "seat", icon: "location-dot", lit: true },
    { key: "melee", icon: "hand-fist", aimed: true },
    { key: "missile", icon: "crosshairs", aimed: true },
    { key: "touch", icon: "hand-sparkles", aimed: true },
    { key: "spell", icon: "wand-sparkles", aimed: true },
    { key: "move", icon: "person-walking" },
    ...FLIGHT_ACTIONS,
    { key: "flee", icon: "person-running", direct: true },
    { key: "other", icon: "flask", direct: true },
    { key: "endTurn", icon: "hourglass-end", direct: true },
  ],

  rules: (options) => [
    ...["board", "surprise", "melee", "missile", "touch", "spell", "move", "other", "slip"].map((key) => ({
      key: `lines.${key}`,
    })),
    { key: "lines.holding", ours: true },
    { key: "lines.seating", ours: true },
    { key: "lines.latecomers" },
    { key: "lines.withdraw", ours: true },
    ...budgetRules(options),
  ],

  placeName: ({ t }, at) => (asLine(at) ? t(`line.name.${asLine(at)}`) : t("unit.unseated")),

  wordEvent(view, event, values) {
    const { t } = view;
    const to = event.type === "moved" && asLine(event.to);
    if (to) return t("line.moved", { ...values, to: t(`line.inText.${to}`) });
    return event.type === "slipped" && event.lines === 2 ? t("line.slippedTwo", values) : wordDeed(view, event, values);
  },

  // Thrown and ranged weapons reach alike here, so they share a button.
  actionOf(command) {
    const { type, kind } = command;
    if (type === "setAloft") return flightActionOf(command);
    if (type !== "attack") return undefined;
    if (kind === "thrown") return null;
    return kind === "ranged" ? "missile" : String(kind);
  },

  escapeOf: ({ battle }, unit) =>
    hasMoveLeft(unit) && isLastOfSide(battle, unit) && { type: "withdraw", side: unit.side, unit: unit.id },

  crowds: (view) =>
    [...SIDES].reverse().flatMap((side) =>
      LINES.map((line) => {
        const names = { side: sideName(view.t, side), line: view.t(`line.name.${line}`) };
        const ids = idsOf(visibleUnits(view).filter((unit) => unit.side === side && unit.at === line && !unit.hidden));
        return { label: view.t("line.whole", names), place: view.t("line.ofSide", names), ids };
      }),
    ),

  terrain: {
    switches: ["cover", "dark"],
    places: ({ t }) =>
      SIDES.flatMap((side) =>
        LINES.map((at) => ({
          at,
          side,
          label: t("terrain.lineOf", { side: sideName(t, side), at: t(`line.name.${at}`) }),
        })),
      ),
  },

  prompts: (view) => [presetPrompts, aheadPrompts].flatMap((ask) => ask(view, placesOf(view.t))),
  stats: (view, unit) => (isPresent(unit) ? budgetStats(view, unit) : []),
  corrections: (view, unit) => [placeMenu(view, unit, placesOf(view.t)), ...budgetCorrections(view, unit)],

  queueControls(view, unit) {
    const { id, surprised } = unit;
    return [
      ...(unit.at === null ? [presetMenu(view, unit, placesOf(view.t))] : []),
      {
        label: view.t("seating.surprised", { unit: nameOf(view, id) }),
        short: view.t("seating.short.surprised"),
        icon: "face-surprise",
        pressed: surprised,
        command: { type: "setSurprised", units: [id], surprised: !surprised },
      },
      otherSideButton(view, unit),
    ];
  },

  setupFields: ({ layout }) => ({ terrain: terrainIn(layout) }),
  portableLayout: (layout) => parse(layoutSchema, layout ?? {}, "layout"),
  canShrink: () => true,
  extentOf: ({ frame }) => frame,
  draw: drawLines,
  sweepOf: slipSweep,
  arrange: arrangeOnLines,
  outline: (_battle, boardFrame, unit, at) => cornersOf(bandOf(boardFrame, unit.side, asLine(at) ?? "front").floor),
  drop: (_view, boardFrame, unit, path) => dropOnLines(boardFrame, unit, path[path.length - 1]),
};
