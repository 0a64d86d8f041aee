import * as v from "valibot";
import { COMMAND_ROLES, fieldsWith } from "../authority/mentions";
import { restraintOn } from "../authority/permission";
import { isSeating, type Battle, type Unit } from "../engine/battle";
import { receivedSchema } from "../engine/command";
import { refuse, type Result } from "../engine/result";
import type { AnyCommand, Command } from "../rules/commands";
import { describeChoice, placeOf, targetsOf, type Action } from "./action-menu";
import { boundsOf } from "./gridless/polygons";
import { visibleUnits, type Perspective } from "./perspective";
import type { BoardFrame } from "./presenter";
import { presenterOf } from "./presenters";
import {
  centreOf,
  circleAround,
  COLORS,
  contains,
  cornersOf,
  edged,
  label,
  plaque,
  polygon,
  polyline,
  type Point,
  type Rect,
  type Shape,
} from "./shapes";
import { awaitedIn } from "./status-view";

/** Where the tokens that the viewer can see are. */
export type TokenBoxes = ReadonlyMap<string, Rect>;

/** A lit target or place, and the command that choosing it sends. */
export interface Hotspot {
  readonly points: readonly Point[];
  readonly label: string;
  readonly tag: string | undefined;
  readonly target: string | undefined;
  readonly command: Command;
}

const radiusOf = ({ width, height }: Rect): number => Math.max(width, height) * 0.5;

export function hotspotsOf(
  view: Perspective,
  boardFrame: BoardFrame,
  unit: Unit,
  actions: readonly Action[],
  tokens: TokenBoxes,
): Hotspot[] {
  const legal = actions
    .flatMap(({ choices }) => choices)
    .filter(({ command, verdict }) => verdict.ok && !restraintOn(command, view.viewer));
  return legal.flatMap((choice) => {
    const { command } = choice;
    const [target] = targetsOf(command);
    const box = tokens.get(target ?? "");
    const place = placeOf(command);
    const outline = place === undefined ? [] : presenterOf(view.battle).outline(view.battle, boardFrame, unit, place);
    const points = box ? circleAround(centreOf(box), radiusOf(box), 20) : outline;
    if (points.length === 0) return [];
    const text = describeChoice(view, choice);
    return [{ points, label: text.label, tag: text.tag, target, command }];
  });
}

function lightUp({ points, target, tag }: Hotspot, { cell }: BoardFrame, tokens: TokenBoxes): Shape[] {
  const paint = { stroke: COLORS.reach, strokeWidth: cell * 0.05 };
  const box = tokens.get(target ?? "");
  if (!box) {
    const lit = polygon(points, { ...paint, strokeOpacity: 0.8, fill: COLORS.reach, fillOpacity: 0.12 });
    const bounds = boundsOf(points);
    return [lit, ...(tag ? plaque(centreOf(bounds), tag, cell * 0.3, COLORS.reach, bounds.width) : [])];
  }
  // Ticks make a reticle, so that a target differs from the acting unit's ring by more than its colour.
  const diagonals = (radius: number): Point[] => circleAround(centreOf(box), radius, 8).filter((_, index) => index % 2);
  const outer = diagonals(radiusOf(box) + cell * 0.14);
  const ticks = diagonals(radiusOf(box) - cell * 0.1).map((inner, index) =>
    polyline([inner, outer[index] ?? inner], paint),
  );
  const caption = tag
    ? [label({ x: centreOf(box).x, y: box.y - cell * 0.2 }, tag, cell * 0.3, { color: COLORS.reach })]
    : [];
  return [
    polygon(points, { stroke: COLORS.ink, strokeWidth: cell * 0.08, strokeOpacity: 0.6 }),
    polygon(points, paint),
    ...ticks,
    ...caption,
  ];
}

function markAwaited(box: Rect, cell: number): Shape[] {
  const ring = circleAround(centreOf(box), radiusOf(box), 24);
  return [
    polygon(ring, { stroke: COLORS.ink, strokeWidth: cell * 0.1, strokeOpacity: 0.6 }),
    polygon(ring, { stroke: COLORS.acting, strokeWidth: cell * 0.07 }),
  ];
}

function markDown(box: Rect, cell: number): Shape[] {
  const corners = cornersOf(box);
  const paint = { stroke: COLORS.paper, strokeWidth: cell * 0.06, strokeOpacity: 0.75 };
  return [0, 1].map((parity) =>
    polyline(
      corners.filter((_, index) => index % 2 === parity),
      paint,
    ),
  );
}

/** A pair of wings, and a shadow on the ground beneath. */
function markAloft(box: Rect, cell: number): Shape[] {
  const centre = centreOf(box);
  const radius = radiusOf(box);
  // prettier-ignore
  const feathers = [[-0.1, -0.2], [0.42, -0.5], [0.36, -0.24], [0.2, -0.18], [0.28, -0.06], [0.12, 0], [0.16, 0.1], [-0.04, 0.12]];
  const wings = [-1, 1].map((way) =>
    feathers.map(([out = 0, down = 0]) => ({ x: centre.x + way * (radius + out * cell), y: centre.y + down * cell })),
  );
  const shadow = circleAround({ x: 0, y: 0 }, radius * 0.7, 12).map(({ x, y }) => ({
    x: centre.x + x,
    y: centre.y + radius + cell * 0.46 + y * 0.18,
  }));
  return [
    polygon(shadow, { fill: COLORS.ink, fillOpacity: 0.55 }),
    ...wings.map((wing) => polygon(wing, { fill: COLORS.aloft, stroke: COLORS.ink, strokeWidth: cell * 0.025 })),
  ];
}

/** A move that is still being plotted, with a ring where it would end. */
export function markTrail(points: readonly Point[], { cell }: BoardFrame): Shape[] {
  const end = points[points.length - 1];
  if (!end) return [];
  return [
    ...edged(points, COLORS.acting, cell * 0.07),
    polygon(circleAround(end, cell * 0.22, 20), { fill: COLORS.acting, stroke: COLORS.ink, strokeWidth: cell * 0.03 }),
  ];
}

/** All that is drawn over the board: whose turn it is, who is down or aloft, what is lit, and the rule set's own marks. */
export function marksOf(
  view: Perspective,
  boardFrame: BoardFrame,
  tokens: TokenBoxes,
  hotspots: readonly Hotspot[],
  focus: Unit | undefined,
): Shape[] {
  const boxesOf = (units: readonly Unit[]): Rect[] => units.flatMap(({ id }) => tokens.get(id) ?? []);
  return [
    ...boxesOf(visibleUnits(view).filter(({ status }) => status === "down")).flatMap((box) =>
      markDown(box, boardFrame.cell),
    ),
    ...boxesOf(visibleUnits(view).filter(({ aloft }) => aloft)).flatMap((box) => markAloft(box, boardFrame.cell)),
    ...hotspots.flatMap((hotspot) => lightUp(hotspot, boardFrame, tokens)),
    ...boxesOf(awaitedIn(view)).flatMap((box) => markAwaited(box, boardFrame.cell)),
    ...(presenterOf(view.battle).decorate?.(view, boardFrame, tokens, focus) ?? []),
  ];
}

function commandFor(battle: Battle, unit: Unit, at: unknown, byGm: boolean, move: Command | undefined): Command {
  if (unit.object) return { type: "place", unit: unit.id, at };
  if (!isSeating(battle)) return move ?? { type: "move", unit: unit.id, to: String(at) };
  return { type: byGm && unit.at !== null ? "place" : "seat", unit: unit.id, at };
}

/** What dragging a token along `path` asks for. The command is null when the token stays in its place. */
export function dragCommand(
  view: Perspective,
  boardFrame: BoardFrame,
  unit: Unit,
  path: readonly Point[],
  tokens: TokenBoxes,
): Result<{ command: Command | null }> {
  if (path.length === 0) return refuse({ code: "offTheBoard" });
  const drop = presenterOf(view.battle).drop(view, boardFrame, unit, path, tokens);
  if (!drop.ok) return drop;
  return {
    ok: true,
    command: drop.stays ? null : commandFor(view.battle, unit, drop.at, view.viewer.isGM, drop.command),
  };
}

/**
 * What a click on the board asks of an opened button where nothing is lit, so that its refusal can say why. Undefined
 * if the click has nothing to do with that button.
 */
export function commandAt(
  view: Perspective,
  boardFrame: BoardFrame,
  unit: Unit,
  { choices }: Action,
  tokens: TokenBoxes,
  point: Point,
): AnyCommand | undefined {
  const under = [...tokens].filter(([, box]) => contains(box, point)).map(([id]) => id);
  const aimed = choices.find(({ command }) => targetsOf(command).some((id) => under.includes(id)));
  if (aimed) return aimed.command;
  const model = choices.find(({ command }) => placeOf(command) !== undefined)?.command;
  // A click on a token selects it, unless its square is being shelled.
  if (!model || (under.length > 0 && model.type !== "attack")) return undefined;
  const drop = presenterOf(view.battle).drop(view, boardFrame, unit, [point], tokens);
  const [field = ""] = fieldsWith("place", COMMAND_ROLES, model);
  return drop.ok ? v.parse(receivedSchema, { ...model, [field]: drop.at }) : undefined;
}
