import { largestRect } from "../polygons";
import { contains, type Rect } from "../shapes";
import { withDistinctNames, type Area } from "./layout";
import { AWAY_BOX } from "./plots";

// Where new boxes and cards go, in percent of the board.

type AreaKind = "landmarks" | "zones";

/** All of the board above Away. */
const ROOM: Rect = { x: 1, y: 2, width: 98, height: AWAY_BOX.y - 3 };
/** Beside Away, for when that is full. */
const STRIP: Rect = { x: 1, y: AWAY_BOX.y - 1, width: AWAY_BOX.x - 2, height: 14 };
const WIDEST_IN_STRIP = 21;
/** Maps are wider than they are tall. */
const USUAL_ASPECT = 1.5;
const SMALLEST = 8;
const MIDDLE: Rect = { x: 30, y: 26, width: 40, height: 36 };
const CARD = { width: 29, height: 35 };
/** The share of its slot that a card may take. The rest is open ground. */
const CARD_SHARE = 0.84;

/** The edges of `count` equal parts, in whole percent so that neighbours meet exactly. */
function divide(start: number, length: number, count: number): [start: number, length: number][] {
  const edge = (index: number): number => Math.round(start + (length * index) / count);
  return Array.from({ length: count }, (_, index) => [edge(index), Math.max(1, edge(index + 1) - edge(index))]);
}

/** Rows that fill the room, with no more than one slot's difference between them. */
function slotsIn(room: Rect, count: number): Rect[] {
  const wanted = Math.round(Math.sqrt((count * room.height) / (room.width * USUAL_ASPECT)));
  const rows = Math.min(count, Math.max(1, wanted));
  return divide(room.y, room.height, rows).flatMap(([y, height], row) => {
    const columns = Math.floor((count + rows - 1 - row) / rows);
    return divide(room.x, room.width, columns).map(([x, width]) => ({ x, y, width, height }));
  });
}

function cardIn(slot: Rect): Rect {
  const width = Math.max(1, Math.min(CARD.width, Math.floor(slot.width * CARD_SHARE)));
  const height = Math.max(1, Math.min(CARD.height, Math.floor(slot.height * CARD_SHARE)));
  return { x: slot.x + Math.floor((slot.width - width) / 2), y: slot.y, width, height };
}

/** Boxes touch, so that they are offered as links. */
function boxesIn(kind: AreaKind, room: Rect, count: number): Rect[] {
  return slotsIn(room, count).map((slot) => (kind === "zones" ? slot : cardIn(slot)));
}

const isSameBox = (a: Rect, b: Rect | undefined): boolean =>
  a.x === b?.x && a.y === b.y && a.width === b.width && a.height === b.height;

/** The largest part of a room that lies to one side of a box. It is the whole room if they do not overlap. */
function clearOf(room: Rect, box: Rect): Rect {
  const [x, y] = [Math.max(room.x, box.x + box.width), Math.max(room.y, box.y + box.height)];
  const parts = [
    { ...room, width: Math.min(room.width, box.x - room.x) },
    { ...room, height: Math.min(room.height, box.y - room.y) },
    { ...room, x, width: room.x + room.width - x },
    { ...room, y, height: room.y + room.height - y },
  ];
  return parts.reduce((a, b) => (a.width * a.height >= b.width * b.height ? a : b));
}

function freeRoom(taken: readonly Rect[], count: number): Rect {
  const freeIn = (room: Rect): Rect =>
    taken.reduce(
      clearOf,
      largestRect(room, (point) => !taken.some((box) => contains(box, point))),
    );
  const strip = freeIn(STRIP);
  const rooms = [freeIn(ROOM), { ...strip, width: Math.min(strip.width, count * WIDEST_IN_STRIP) }];
  return rooms.find(({ width, height }) => Math.min(width, height) >= SMALLEST) ?? MIDDLE;
}

/**
 * The areas with some more. Until the GM has moved or linked one, they all share the map evenly. After that, the new
 * ones share the largest space that is left. `others` are the zones that the host has drawn.
 */
export function withNewAreas(
  kind: AreaKind,
  areas: readonly Area[],
  added: readonly Pick<Area, "id" | "name">[],
  others: readonly Rect[] = [],
  isLinked: boolean = false,
): Area[] {
  const even = boxesIn(kind, ROOM, areas.length);
  const isUntouched = !isLinked && others.length === 0 && areas.every((area, index) => isSameBox(area, even[index]));
  const boxes = isUntouched
    ? boxesIn(kind, ROOM, areas.length + added.length)
    : [...areas, ...boxesIn(kind, freeRoom([...areas, ...others], added.length), added.length)];
  const all = [...areas, ...added].map((area, index) => {
    const { x, y, width, height } = boxes[index] ?? MIDDLE;
    return { image: "", ...area, x, y, width, height };
  });
  return withDistinctNames(all);
}
