import { isActive } from "../../engine/battle";
import { AWAY, LINK_TRAITS, linksOf, traitsInForce, type Link } from "../../rules/gridless/board";
import { isFar, OPEN, ringOf, SECTORS } from "../../rules/gridless/places";
import { foesOf, rangeOf, rangeOfSteps } from "../../rules/gridless/range";
import { DECISIVE_LEAD, LEADS, type GridlessUnit } from "../../rules/gridless/state";
import { RANKS } from "../labels";
import { visibleUnits, type Translate } from "../perspective";
import { areaOf, between, boundsOf, nearestOn, type Polygon } from "../polygons";
import type { BoardFrame, TokenBoxes } from "../presenter";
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
  plaqueWidth,
  polygon,
  polyline,
  type Point,
  type Rect,
  type Shape,
} from "../shapes";
import { drawTerrain } from "../terrain";
import { layoutOf } from "./layout";
import { arc, cardOf, onRings, plotIdOf, plotsOf, RINGS, surroundsOthers, wedge, type Plot } from "./plots";
import { huddlesAmong } from "./tokens";
import { chaseInSight, signed, type View } from "./words";

const RANGE_COLORS = { close: "#ff8d7e", near: "#ffd45e", far: "#8fd0ff", veryFar: "#cdb2ff", away: "#c2c8d4" };
const ZONE_COLORS = ["#8fd0ff", "#ffd45e", "#cdb2ff", "#6be3dc", "#f2a9cb"];

/** Each trait's colour, and the strokes of its badge as x, y pairs from -2 to 2, with x towards the second zone. */
// prettier-ignore
const BADGES: Readonly<Record<(typeof LINK_TRAITS)[number], readonly [string, ...number[][]]>> = {
  barrier: ["#ffd45e", [-1, -2, -1, 2], [1, -2, 1, 2], [-2, 0, 2, 0]],
  impassable: ["#ff8d7e", [-2, -2, 2, 2], [-2, 2, 2, -2]],
  oneWay: ["#7ee6a2", [-2, 0, 2, 0], [0, -2, 2, 0, 0, 2]],
  blocksSight: ["#cdb2ff", [-2, 0, 0, -1.3, 2, 0, 0, 1.3, -2, 0], [-2, 2, 2, -2]],
  obstructs: ["#6be3dc", [-2, 1.6, -0.8, -0.6, 0.4, 1.6, -2, 1.6], [-0.2, 0.4, 0.9, -1.8, 2.2, 1.6, 0.4, 1.6]],
  exposes: ["#f5905b", [0, -2, 0, 0.7], [0, 1.5, 0, 2.3]],
  door: ["#f6f1e4", [-1.3, 2, -1.3, -2, 1.3, -2, 1.3, 2, -1.3, 2], [0, 0, 1.3, 0]],
};

const field = (points: Polygon, fill: string, fillOpacity: number, cell: number): Shape[] => [
  polygon(points, { fill, fillOpacity }),
  ...edged(points, fill, cell * 0.04, polygon),
];

function drawCircles({ frame, cell }: BoardFrame, t: Translate): Shape[] {
  const sectors = Array.from({ length: SECTORS }, (_, sector) => sector);
  const [[, hub], , [, , rim]] = RINGS;
  const rings = RINGS.flatMap(([depth, inner, outer]) => {
    const range = rangeOfSteps(depth);
    const color = RANGE_COLORS[range];
    return [
      ...sectors.map((sector) =>
        polygon(wedge(frame, inner, outer, sector), { fill: color, fillOpacity: 0.1 + (sector % 2) * 0.07 }),
      ),
      ...edged(arc(frame, outer, 0, SECTORS), color, cell * 0.04),
      ...plaque(onRings(frame, outer - 0.02, 5.5), t(`range.${range}`), cell * 0.36, color, {
        maxWidth: frame.width / 6,
      }),
    ];
  });
  const spokes = sectors.flatMap((sector) => [
    polyline(
      [hub, rim].map((radius) => onRings(frame, radius, sector + 0.5)),
      { stroke: COLORS.paper, strokeWidth: cell * 0.025, strokeOpacity: 0.5 },
    ),
    label(onRings(frame, 0.925, sector), t(`gridless.sector.${sector}`).toUpperCase(), cell * 0.27),
  ]);
  const color = RANGE_COLORS.close;
  return [
    ...rings,
    ...spokes,
    ...field(arc(frame, hub, 0, SECTORS), color, 0.2, cell),
    ...plaque(onRings(frame, hub - 0.02, 0), t("range.close"), cell * 0.36, color),
  ];
}

function drawLandmarks({ frame, cell, layout }: BoardFrame, t: Translate, open: Plot | undefined): Shape[] {
  const cards = layoutOf(layout).landmarks.flatMap((landmark): Shape[] => {
    const { whole, middle, picture } = cardOf(frame, landmark);
    const caption = (range: "close" | "near", x: number, y: number): Shape[] =>
      plaque({ x: x + cell * 0.6, y: y + cell * 0.27 }, t(`range.${range}`), cell * 0.3, RANGE_COLORS[range]);
    const title = { x: centreOf(whole).x, y: (whole.y + middle.y) / 2 };
    return [
      polygon(cornersOf(whole), { fill: COLORS.ink, fillOpacity: 0.4 }),
      ...field(cornersOf(whole), RANGE_COLORS.near, 0.12, cell),
      ...field(cornersOf(middle), RANGE_COLORS.close, 0.22, cell),
      ...(landmark.image ? [{ kind: "image", src: landmark.image, ...picture } as const] : []),
      label(title, landmark.name, cell * 0.46, { maxWidth: middle.width }),
      ...caption("close", middle.x, middle.y),
      ...caption("near", whole.x, middle.y + middle.height),
    ];
  });
  return [...cards, ...(open ? heading(open, t("gridless.open"), cell, RANGE_COLORS.far) : [])];
}

/** In the corner above its tokens, since links mostly meet the middle of an edge. */
function heading({ floor }: Plot, text: string, cell: number, color: string): Shape[] {
  const width = Math.min(floor.width * 0.9, plaqueWidth(text, cell * 0.38));
  return plaque({ x: floor.x + width / 2 + cell * 0.08, y: floor.y - cell * 0.24 }, text, cell * 0.38, color, {
    maxWidth: width,
  });
}

/** A bridge where the zones come nearest, with a badge for each trait in force. */
function drawLink(link: Link, a: Plot, b: Plot, cell: number): Shape[] {
  const [small, large] = areaOf(a.points) < areaOf(b.points) ? [a, b] : [b, a];
  const home = centreOf(small.floor);
  const far = nearestOn(large.points, home);
  const near = nearestOn(small.points, far);
  const angle = Math.atan2(far.y - home.y, far.x - home.x);
  const turned = ({ x, y }: Point, by: number, along: number, across: number): Point => ({
    x: x + cell * (along * Math.cos(by) - across * Math.sin(by)),
    y: y + cell * (along * Math.sin(by) + across * Math.cos(by)),
  });
  const inForce = traitsInForce(link);
  const traits = LINK_TRAITS.filter((trait) => inForce[trait]);
  const middle = between(near, far, 0.5);
  const badges = traits.flatMap((trait, index) => {
    const [stroke, ...strokes] = BADGES[trait];
    const centre = turned(middle, angle, 0, (index - (traits.length - 1) / 2) * 0.68);
    const by = trait === "oneWay" ? angle + (small === a ? 0 : Math.PI) : 0;
    const paint = { stroke: trait === "door" && link.open ? COLORS.reach : stroke, strokeWidth: cell * 0.055 };
    const pointsOf = (line: number[]): Point[] =>
      line.flatMap((x, at) => (at % 2 ? [] : turned(centre, by, x * 0.09, (line[at + 1] ?? 0) * 0.09)));
    return [
      polygon(circleAround(centre, cell * 0.32, 16), { ...paint, fill: COLORS.ink }),
      ...strokes.map((line) => polyline(pointsOf(line), paint)),
    ];
  });
  const ends = [turned(near, angle, -0.48, 0), turned(far, angle, 0.48, 0)];
  return [...edged(ends, inForce.impassable ? RANGE_COLORS.close : COLORS.paper, cell * 0.1), ...badges];
}

export function draw(boardFrame: BoardFrame, t: Translate, view: View | null): Shape[] {
  const layout = layoutOf(boardFrame.layout);
  const { method } = view?.battle.board ?? layout;
  const { cell } = boardFrame;
  const plots = plotsOf(boardFrame, method);
  const named = (id: string, name: string, color: string): Shape[] => {
    const plot = plots.get(id);
    return plot ? [...field(plot.points, color, 0.14, cell), ...heading(plot, name, cell, color)] : [];
  };
  const away = named(AWAY, t("range.away"), RANGE_COLORS.away);
  const terrain = (view ? view.battle.terrain : layout.terrain) ?? [];
  const ground = terrain.flatMap((entry) => {
    const plot = plots.get(plotIdOf(method, entry.at));
    if (!plot) return [];
    const points = surroundsOthers(method, entry.at) ? cornersOf(plot.floor) : plot.points;
    return drawTerrain(t, entry, { points, floor: plot.floor }, cell, view?.viewer.isGM ?? false);
  });
  if (method === "circles") return [...drawCircles(boardFrame, t), ...ground, ...away];
  if (method === "landmarks") return [...drawLandmarks(boardFrame, t, plots.get(OPEN)), ...ground, ...away];
  return [
    ...layout.zones.flatMap(({ id, name }, index) =>
      named(id, name, ZONE_COLORS[index % ZONE_COLORS.length] ?? COLORS.paper),
    ),
    ...ground,
    ...away,
    ...(view ? linksOf(view.battle.board) : layout.links).flatMap((link) => {
      const [a, b] = link.between.map((id) => plots.get(id));
      return a && b ? drawLink(link, a, b, cell) : [];
    }),
  ];
}

const ENGAGED = "#ff5548";
/** So that a great melee stays quick to draw. */
const MAX_FOES_COMPARED = 12;

/** A ring of teeth, and a bar to the nearest foe unless a huddle's outline holds them both. */
function markEngaged(
  { battle }: View,
  unit: GridlessUnit,
  box: Rect,
  tokens: TokenBoxes,
  cell: number,
  isHuddled: boolean,
): Shape[] {
  const foes: Rect[] = [];
  for (const { id } of foesOf(battle, unit)) {
    foes.push(tokens.get(id) ?? box);
    if (isHuddled || foes.length === MAX_FOES_COMPARED) break;
  }
  if (foes.length === 0) return [];
  const centre = centreOf(box);
  const points = circleAround(centre, box.width * 0.56, 20).map((point, index) =>
    index % 2 ? between(centre, point, 0.8) : point,
  );
  const teeth = polygon(points, { stroke: ENGAGED, strokeWidth: cell * 0.05 });
  if (isHuddled) return [teeth];
  const gapTo = (other: Rect): number => distanceBetween(centre, centreOf(other)) || 1;
  const foe = foes.reduce((nearest, other) => (gapTo(other) < gapTo(nearest) ? other : nearest));
  const shares = [(box.width * 0.4) / gapTo(foe), 1 - (foe.width * 0.4) / gapTo(foe)];
  const bar = shares.map((share) => between(centre, centreOf(foe), share));
  return [teeth, ...edged(bar, ENGAGED, cell * 0.07)];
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

export function decorate(
  view: View,
  boardFrame: BoardFrame,
  tokens: TokenBoxes,
  focus: GridlessUnit | undefined,
): Shape[] {
  const { battle, t } = view;
  const { cell } = boardFrame;
  const isShown = ({ id, at }: GridlessUnit): boolean => at !== null && tokens.has(id);
  const badges = new Map(
    Object.entries(RANGE_COLORS).map(([range, color]) => [range, { text: t(`range.${range}`), color }]),
  );

  /** Its range from the selected unit, and its depth in the Far ring. */
  function badgeOf(unit: GridlessUnit): { text: string; color: string } {
    const range = focus?.at && unit.id !== focus.id && isActive(unit) && rangeOf(battle, focus, unit);
    const depth = battle.board.method === "circles" ? ringOf(unit.at)?.depth : undefined;
    const badge = (range && badges.get(range)) || { text: "", color: COLORS.paper };
    if (!isFar(depth)) return badge;
    return { ...badge, text: [badge.text, t("gridless.movesOut", { depth })].filter(Boolean).join(" · ") };
  }
  function badgeOver(box: Rect, unit: GridlessUnit, { text, color } = badgeOf(unit)): Shape[] {
    const about = { rank: RANKS.range, unit: unit.id, avoidsFaces: true };
    return text ? plaque({ x: centreOf(box).x, y: box.y - cell * 0.15 }, text, cell * 0.25, color, about) : [];
  }

  // A huddle has one outline, and one badge for the members that are as far away as its first.
  const sharedBadges = new Map<GridlessUnit, string>();
  const outlines = huddlesAmong(battle.board, battle.units.filter(isShown)).flatMap((members) => {
    const bounds = boundsOf(members.flatMap(({ id }) => tokens.get(id) ?? []).flatMap(cornersOf));
    const whole = { ...inset(bounds, -cell * 0.14), height: bounds.height + cell * 0.46 };
    const first = members.find((unit) => unit.id !== focus?.id && isActive(unit));
    for (const unit of members) sharedBadges.set(unit, first ? badgeOf(first).text : "");
    return [...edged(cornersOf(whole), COLORS.paper, cell * 0.04, polygon), ...(first ? badgeOver(whole, first) : [])];
  });
  const marks = visibleUnits(view).flatMap((unit) => {
    const box = tokens.get(unit.id);
    if (!box || unit.at === null) return [];
    const badge = badgeOf(unit);
    return [
      ...(unit.object ? edged(cornersOf(inset(box, cell * 0.03)), COLORS.objects, cell * 0.04, polygon) : []),
      ...markEngaged(view, unit, box, tokens, cell, sharedBadges.has(unit)),
      ...(sharedBadges.get(unit) === badge.text ? [] : badgeOver(box, unit, badge)),
    ];
  });
  return [...outlines, ...marks, ...chaseTrack(view, boardFrame)];
}
