import * as v from "valibot";
import type { LayoutEdit } from "../../authority/layout-history";
import { parse, type Result } from "../../engine/result";
import { idSchema, wholeNumber } from "../../engine/schemas";
import type { Command } from "../../rules";
import { isOnBoard } from "../../rules/ground/grid";
import { squareSchema, type GroundBattle, type Square } from "../../rules/ground/state";
import { BUILT_IN_TYPES, unitTypeSchema } from "../../rules/ground/unit-types";
import type { Translate } from "../perspective";
import type { BoardFrame, SceneMap } from "../presenter";
import { squareName, typeName } from "./words";

const layoutSchema = v.object({
  blocked: v.optional(v.array(squareSchema), []),
  cover: v.optional(v.array(squareSchema)),
  unitTypes: v.optional(v.array(unitTypeSchema), []),
  objectives: v.optional(v.array(v.object({ name: idSchema, goal: v.nullable(wholeNumber(1)) })), []),
});

/** What a scene keeps from one event to the next. */
export type Layout = v.InferOutput<typeof layoutSchema>;

export function readLayout(stored: unknown): Layout {
  const read = parse(layoutSchema, stored, "layout");
  return read.ok ? read.value : { blocked: [], unitTypes: [], objectives: [] };
}

export const portableLayout = (stored: unknown): Result<{ value: Layout }> =>
  parse(layoutSchema, stored ?? {}, "layout");

const coverField = (cover: Square[] = []): { cover?: Square[] } => (cover.length > 0 ? { cover } : {});

/** The stored squares that lie off this board are kept, since the board may grow again. */
export function layoutOf(battle: GroundBattle, stored: Layout): Layout {
  const { board, unitTypes, objectives } = battle;
  const merged = (before: readonly Square[] = [], now: readonly Square[] = []): Square[] => {
    const marked = new Set(now.map(String));
    const kept = before.filter((at) => marked.has(String(at)) || !isOnBoard(battle, at));
    return [...new Map([...kept, ...now].map((at) => [String(at), at])).values()];
  };
  return {
    blocked: merged(stored.blocked, board.blocked),
    ...coverField(merged(stored.cover, board.cover)),
    unitTypes,
    objectives: objectives.map(({ name, goal }) => ({ name, goal })),
  };
}

/** The layout that the battle has by now, if that is not the stored one. */
export function changedLayout(battle: GroundBattle, stored: unknown): Layout | undefined {
  const before = readLayout(stored);
  const after = layoutOf(battle, before);
  return JSON.stringify(after) === JSON.stringify(before) ? undefined : after;
}

/** The commands that give an event a new scene's squares, and those of its types and objectives that the event lacks. */
export function eventCommands(battle: GroundBattle, stored: unknown): Command[] {
  const layout = readLayout(stored);
  if (!changedLayout(battle, stored)) return [];
  const onBoard = (squares: Square[] = []): Square[] => squares.filter((at) => isOnBoard(battle, at));
  const types = layout.unitTypes.filter(({ id }) => !battle.units.some(({ type }) => type === id));
  return [
    { type: "setBlocked", squares: battle.board.blocked, blocked: false },
    { type: "setBlocked", squares: onBoard(layout.blocked), blocked: true },
    { type: "setCover", squares: onBoard(battle.board.cover), cover: false },
    { type: "setCover", squares: onBoard(layout.cover), cover: true },
    ...types.map(({ id, ...definition }): Command => ({ type: "defineType", id, definition })),
    ...layout.objectives.map((objective): Command => ({ type: "setObjective", ...objective })),
  ];
}

export function boardOf({ frame, cell, layout }: BoardFrame): GroundBattle["board"] | null {
  if (layout === null) return null;
  const count = (length: number): number => Math.max(1, Math.floor(length / cell + 0.001));
  const [width, height] = [count(frame.width), count(frame.height)];
  const isWithin = ([x, y]: Square): boolean => x >= 0 && y >= 0 && x < width && y < height;
  const { blocked, cover } = readLayout(layout);
  return { width, height, blocked: blocked.filter(isWithin), ...coverField(cover?.filter(isWithin)) };
}

export function setupFields(boardFrame: BoardFrame): object {
  const { unitTypes, objectives } = readLayout(boardFrame.layout);
  return {
    board: boardOf(boardFrame),
    objectives,
    unitTypes: Object.fromEntries(unitTypes.map((type) => [type.id, type])),
  };
}

/** The whole squares of a map that lie within a frame. A map without squares gives a null layout, and so no board. */
export function fitToSquares(boardFrame: BoardFrame, { hasSquares }: SceneMap): BoardFrame {
  if (!hasSquares) return { ...boardFrame, layout: null };
  const { frame, cell } = boardFrame;
  const snap = (start: number, length: number): [number, number] => {
    const first = Math.ceil(start / cell - 0.001);
    return [first * cell, Math.max(1, Math.floor((start + length) / cell + 0.001) - first) * cell];
  };
  const [[x, width], [y, height]] = [snap(frame.x, frame.width), snap(frame.y, frame.height)];
  return { ...boardFrame, frame: { x, y, width, height } };
}

/** A remembered declaration may name a custom type that this event lacks. */
export function hasUnitType(battle: GroundBattle | null, storedLayout: unknown, type: string): boolean {
  const { unitTypes } = battle ?? readLayout(storedLayout);
  return BUILT_IN_TYPES.has(type) || unitTypes.some(({ id }) => id === type);
}

const MAX_SQUARES_NAMED = 6;

function missing<Item>(items: readonly Item[], others: readonly Item[]): Item[] {
  const known = new Set(others.map((other) => JSON.stringify(other)));
  return items.filter((item) => !known.has(JSON.stringify(item)));
}

/** Names the difference between two layouts, for the Undo button. */
export function editBetween(t: Translate, before: Layout, after: Layout): LayoutEdit {
  const [type] = [...missing(after.unitTypes, before.unitTypes), ...missing(before.unitTypes, after.unitTypes)];
  if (type) return { kind: "unitType", name: typeName(t, type) };
  const [added] = missing(after.objectives, before.objectives);
  const [deleted] = missing(before.objectives, after.objectives);
  if (added) return { kind: "add", name: added.name };
  if (deleted) return { kind: "delete", name: deleted.name };
  const changes: [LayoutEdit["kind"], Square[]][] = [
    ["block", missing(after.blocked, before.blocked)],
    ["clear", missing(before.blocked, after.blocked)],
    ["cover", missing(after.cover ?? [], before.cover ?? [])],
    ["uncover", missing(before.cover ?? [], after.cover ?? [])],
  ];
  const [kind, squares] = changes.find(([, changed]) => changed.length > 0) ?? [];
  if (!kind || !squares) return { kind: "other" };
  const isFew = squares.length <= MAX_SQUARES_NAMED;
  const name = isFew ? squares.map(squareName).join(", ") : t("layoutEdit.squares", { count: squares.length });
  return { kind, name };
}
