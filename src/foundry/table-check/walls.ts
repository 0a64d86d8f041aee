import { boundsOf } from "../../presentation/polygons";
import { presenterOf } from "../../presentation/presenters";
import { cornersOf, inset, type Point, type Rect, type Shape } from "../../presentation/shapes";
import { t } from "../core/module";
import { boardFrameOf, type SetupContext } from "../scene/setup";

function pointsOf(shape: Shape): readonly Point[] {
  if (shape.kind === "text") return [];
  return shape.kind === "path" ? shape.points : cornersOf(shape);
}

/** The box round the board as it is drawn, less a rim where a wall can only enclose it. */
function boardArea(context: SetupContext): Rect {
  const boardFrame = boardFrameOf(context);
  const drawn = presenterOf(context.setup).draw(boardFrame, t, null).flatMap(pointsOf);
  return inset(drawn.length > 0 ? boundsOf(drawn) : boardFrame.frame, boardFrame.cell / 4);
}

/** A wall misses the area if it lies wholly to one side, or has all four corners on one side of itself. */
function crosses([x1, y1, x2, y2]: WallDocument["c"], area: Rect): boolean {
  if (Math.max(x1, x2) < area.x || Math.min(x1, x2) > area.x + area.width) return false;
  if (Math.max(y1, y2) < area.y || Math.min(y1, y2) > area.y + area.height) return false;
  const sides = cornersOf(area).map(({ x, y }) => Math.sign((x2 - x1) * (y - y1) - (y2 - y1) * (x - x1)));
  return new Set(sides).size > 1;
}

function blocksMovement({ move, door, ds }: WallDocument): boolean {
  const isOpenDoor = door !== CONST.WALL_DOOR_TYPES.NONE && ds === CONST.WALL_DOOR_STATES.OPEN;
  return move !== CONST.WALL_MOVEMENT_TYPES.NONE && !isOpenDoor;
}

export function wallsOnBoard(context: SetupContext): WallDocument[] {
  const blocking = context.scene.walls.filter(blocksMovement);
  if (blocking.length === 0) return [];
  const area = boardArea(context);
  return blocking.filter(({ c }) => crosses(c, area));
}

export async function letTokensThrough(scene: Scene, walls: readonly WallDocument[]): Promise<void> {
  // One may have been deleted while the GM was being asked.
  const remaining = walls.filter(({ id }) => scene.walls.has(id ?? ""));
  await scene.updateEmbeddedDocuments(
    "Wall",
    remaining.map(({ id }) => ({ _id: id, move: CONST.WALL_MOVEMENT_TYPES.NONE })),
  );
}
