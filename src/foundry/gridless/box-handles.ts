import { areasOf } from "../../presentation/gridless/drafting";
import { layoutOf, type Area } from "../../presentation/gridless/layout";
import { frameWithin } from "../../presentation/presenter";
import {
  centreOf,
  COLORS,
  contains,
  cornersOf,
  edged,
  inset,
  polygon,
  polyline,
  type Point,
  type Rect,
  type Shape,
} from "../../presentation/shapes";
import type { Handle } from "../combat/plugins";
import { boardFrameOf, type SetupContext } from "../scene/setup";
import { boxOf } from "../scene/tokens";
import { shifted } from "./box-dragging";
import type { LayoutEditor } from "./layout-editor";
import { areaIn } from "./layout-edits";

/** In cells. */
const GRIP = 0.55;

/** A cross to move by, and a slash to resize by. */
function drawGrip(grip: Rect, resizes: boolean): Shape[] {
  const { x, y, width, height } = inset(grip, grip.width / 4);
  const centre = centreOf(grip);
  const paint = { stroke: COLORS.paper, strokeWidth: grip.width / 10 };
  // prettier-ignore
  const strokes: Point[][] = resizes
    ? [[{ x, y: y + height }, { x: x + width, y }], [{ x: centre.x, y: y + height }, { x: x + width, y: centre.y }]]
    : [[{ x, y: centre.y }, { x: x + width, y: centre.y }], [{ x: centre.x, y }, { x: centre.x, y: y + height }]];
  return [
    polygon(cornersOf(grip), { fill: COLORS.ink, fillOpacity: 0.85 }),
    ...strokes.map((points) => polyline(points, paint)),
  ];
}

/** Each box and card has a grip to move it and one to resize it. With `isEditing`, all of it can be taken hold of. */
export function boxHandles(editor: LayoutEditor, context: SetupContext, isEditing: boolean): Handle[] {
  const { scene } = context;
  const { frame, cell, layout } = boardFrameOf(context);
  const isOnToken = (point: Point): boolean => scene.tokens.some((token) => contains(boxOf(token), point));

  function handleOf(area: Area, resizes: boolean): Handle {
    const box = frameWithin(frame, area);
    const size = Math.min(cell * GRIP, box.width / 3, box.height / 3);
    const grip = {
      x: box.x + box.width - size,
      y: box.y + (resizes ? box.height - size : 0),
      width: size,
      height: size,
    };
    const moved = ({ x, y }: Point): Rect =>
      shifted(area, { x: (100 * x) / frame.width, y: (100 * y) / frame.height }, resizes);
    return {
      shapes: drawGrip(grip, resizes),
      cursor: resizes ? "nwse-resize" : "move",
      covers: (point) => contains(isEditing && !resizes ? box : grip, point) && !isOnToken(point),
      preview: (shift) => edged(cornersOf(frameWithin(frame, moved(shift))), COLORS.acting, cell * 0.07, polygon),
      drop: (shift) =>
        editor.edit(scene, (edited) => Object.assign(areaIn(edited, area.id) ?? {}, moved(shift)), "move"),
    };
  }

  const boxes = areasOf(layoutOf(layout)).filter(({ points }) => !points);
  return [false, true].flatMap((resizes) => boxes.map((area) => handleOf(area, resizes)));
}
