import { isActive } from "../../engine/battle";
import { foesOf, rangeOf } from "../../rules/gridless/range";
import { DECISIVE_LEAD, LEADS, type GridlessBattle, type GridlessUnit } from "../../rules/gridless/state";
import { RANKS } from "../labels";
import { visibleUnits, type Perspective } from "../perspective";
import { between } from "../polygons";
import type { BoardFrame } from "../presenter";
import {
  centreOf,
  circleAround,
  COLORS,
  cornersOf,
  distanceBetween,
  edged,
  inset,
  label,
  plaque,
  polygon,
  type Rect,
  type Shape,
} from "../shapes";
import { RANGE_COLORS } from "./drawing";
import { isFar, ringOf } from "./plots";
import { chaseInSight, signed } from "./prompts";

type View = Perspective<GridlessBattle>;
type Tokens = ReadonlyMap<string, Rect>;

const ENGAGED = "#ff5548";
/** So that a great melee stays quick to draw. */
const MAX_FOES_COMPARED = 12;

/** A ring of teeth, and a bar to the nearest foe. */
function markEngaged({ battle }: View, unit: GridlessUnit, box: Rect, tokens: Tokens, cell: number): Shape[] {
  const foes: Rect[] = [];
  for (const { id } of foesOf(battle, unit)) {
    foes.push(tokens.get(id) ?? box);
    if (foes.length === MAX_FOES_COMPARED) break;
  }
  if (foes.length === 0) return [];
  const centre = centreOf(box);
  const gapTo = (other: Rect): number => distanceBetween(centre, centreOf(other)) || 1;
  const foe = foes.reduce((nearest, other) => (gapTo(other) < gapTo(nearest) ? other : nearest));
  const teeth = circleAround(centre, box.width * 0.56, 20).map((point, index) =>
    index % 2 ? between(centre, point, 0.8) : point,
  );
  const shares = [(box.width * 0.4) / gapTo(foe), 1 - (foe.width * 0.4) / gapTo(foe)];
  return [
    polygon(teeth, { stroke: ENGAGED, strokeWidth: cell * 0.05 }),
    ...edged(
      shares.map((share) => between(centre, centreOf(foe), share)),
      ENGAGED,
      cell * 0.07,
    ),
  ];
}

/** Above the frame, where it covers nothing. */
function chaseTrack(view: View, { frame, cell }: BoardFrame): Shape[] {
  const chase = chaseInSight(view);
  if (!chase) return [];
  const pitch = frame.width * 0.03;
  const y = frame.y - pitch * 0.7;
  const xOf = (lead: number): number => frame.x + pitch * (lead + DECISIVE_LEAD + 1);
  return [
    label({ x: xOf(-2.2), y: y - pitch * 0.9 }, view.t("gridless.chase.escape"), pitch * 0.48),
    label({ x: xOf(2.2), y: y - pitch * 0.9 }, view.t("gridless.chase.capture"), pitch * 0.48),
    ...LEADS.flatMap((lead) => {
      const centre = { x: xOf(lead), y };
      const isNow = lead === chase.lead;
      const paint = { fill: isNow ? COLORS.acting : COLORS.ink, stroke: COLORS.paper, strokeWidth: cell * 0.025 };
      return [
        polygon(circleAround(centre, pitch * (isNow ? 0.56 : 0.42), 16), paint),
        label(centre, signed(lead), pitch * (isNow ? 0.6 : 0.42)),
      ];
    }),
  ];
}

export function decorate(view: View, boardFrame: BoardFrame, tokens: Tokens, focus: GridlessUnit | undefined): Shape[] {
  const { battle, t } = view;
  const { cell } = boardFrame;
  const marks = visibleUnits(view).flatMap((unit) => {
    const box = tokens.get(unit.id);
    if (!box || unit.at === null) return [];
    const caption = (share: number, text: string, color: string, rank: number): Shape[] =>
      plaque({ x: centreOf(box).x, y: box.y + box.height * share }, text, cell * 0.28, color, { rank, unit: unit.id });
    const range = focus?.at && unit.id !== focus.id && isActive(unit) && rangeOf(battle, focus, unit);
    const depth = battle.board.method === "circles" ? ringOf(unit.at)?.depth : undefined;
    return [
      ...(unit.object ? edged(cornersOf(inset(box, cell * 0.03)), COLORS.objects, cell * 0.04, polygon) : []),
      ...markEngaged(view, unit, box, tokens, cell),
      ...(range ? caption(0.04, t(`range.${range}`), RANGE_COLORS[range], RANKS.range) : []),
      ...(isFar(depth) ? caption(0.74, t("gridless.movesOut", { depth }), COLORS.paper, RANKS.detail) : []),
    ];
  });
  return [...marks, ...chaseTrack(view, boardFrame)];
}
