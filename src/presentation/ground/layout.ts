import * as v from "valibot";
import { parse } from "../../engine/result";
import { idSchema, wholeNumber } from "../../engine/schemas";
import { squareSchema, type GroundBattle } from "../../rules/ground/state";
import { unitTypeSchema } from "../../rules/ground/unit-types";
import type { Stage } from "../presenter";

const layoutSchema = v.object({
  blocked: v.optional(v.array(squareSchema), []),
  unitTypes: v.optional(v.array(unitTypeSchema), []),
  objectives: v.optional(v.array(v.object({ name: idSchema, goal: v.nullable(wholeNumber(1)) })), []),
});

/** What a scene keeps from one event to the next. */
export type Layout = v.InferOutput<typeof layoutSchema>;

export function readLayout(stored: unknown): Layout {
  const read = parse(layoutSchema, stored, "layout");
  return read.ok ? read.value : { blocked: [], unitTypes: [], objectives: [] };
}

export function layoutOf({ board, unitTypes, objectives }: GroundBattle): Layout {
  return { blocked: board.blocked, unitTypes, objectives: objectives.map(({ name, goal }) => ({ name, goal })) };
}

/** A host gives a stage a `cell` of the map's grid and a `frame` on its lines, or a null layout if it has no squares. */
export function boardOf({ frame, cell, layout }: Stage): GroundBattle["board"] | null {
  if (layout === null) return null;
  const count = (length: number): number => Math.max(1, Math.floor(length / cell + 0.001));
  const [width, height] = [count(frame.width), count(frame.height)];
  const blocked = readLayout(layout).blocked.filter(([x, y]) => x >= 0 && y >= 0 && x < width && y < height);
  return { width, height, blocked };
}

/** The fields of the engine's setup that come from the scene. */
export function setupFields(stage: Stage): object {
  const { unitTypes, objectives } = readLayout(stage.layout);
  return { board: boardOf(stage), objectives, unitTypes: Object.fromEntries(unitTypes.map((type) => [type.id, type])) };
}

/** The whole squares of a map that lie within a frame. `origin` is a corner of any square. */
export function snapToGrid({ frame, cell }: Stage, origin: { x: number; y: number }): Stage["frame"] {
  const snap = (start: number, length: number, from: number): [number, number] => {
    const first = Math.ceil((start - from) / cell - 0.001);
    return [from + first * cell, Math.max(1, Math.floor((start + length - from) / cell + 0.001) - first) * cell];
  };
  const [[x, width], [y, height]] = [snap(frame.x, frame.width, origin.x), snap(frame.y, frame.height, origin.y)];
  return { x, y, width, height };
}
