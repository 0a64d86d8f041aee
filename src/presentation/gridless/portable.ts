import { invalid, type Result } from "../../engine/result";
import { readBoard } from "../../rules/gridless/board";
import { boundsOf } from "../polygons";
import { clamp, type Rect } from "../shapes";
import { boardOf, readLayout, terrainFor, type Area, type Layout } from "./layout";

/** An outline belongs to the map that it was drawn on, so it becomes the box around it. */
function asBox({ points, parts: _parts, ...area }: Area, frame: Rect | undefined): Area {
  if (!points || !frame) return area;
  const percent = (length: number, whole: number, least: number, most: number): number =>
    clamp(Math.round((100 * length) / whole), least, most);
  const box = boundsOf(points);
  const [x, y] = [percent(box.x - frame.x, frame.width, 0, 99), percent(box.y - frame.y, frame.height, 0, 99)];
  return {
    ...area,
    x,
    y,
    width: percent(box.width, frame.width, 1, 100 - x),
    height: percent(box.height, frame.height, 1, 100 - y),
  };
}

/** The whole layout, with the host's own shapes as boxes. `frame` is where it lies on its map. */
export function withBoxesOnly(layout: Layout, frame: Rect | undefined): Layout {
  const { formerRegions: _formerRegions, ...rest } = layout;
  return { ...rest, zones: layout.zones.map((zone) => asBox(zone, frame)), regions: [] };
}

const isOnMap = ({ x, y, width, height }: Area): boolean =>
  Math.min(x, y) >= 0 && Math.min(width, height) > 0 && Math.max(x, y, width, height) <= 100;

/** Only what its method uses, and only if a fight could begin on it. */
export function portableLayout(stored: unknown, frame?: Rect): Result<{ value: Layout }> {
  const read = readLayout(stored);
  if (!read.ok) return read;
  const board = readBoard(boardOf(stored), "layout");
  if (!board.ok) return board;
  const { method, zones, links, landmarks } = withBoxesOnly(read.value, frame);
  const own = {
    zones: method === "zones" ? zones : [],
    links: method === "zones" ? links : [],
    landmarks: method === "landmarks" ? landmarks.map((card) => asBox(card, frame)) : [],
  };
  const stray = [...own.zones, ...own.landmarks].find((area) => !isOnMap(area));
  if (stray) return invalid("placeOffMap", { id: stray.name });
  return { ok: true, value: { method, ...own, terrain: terrainFor(board.value, stored), regions: [] } };
}
