import * as v from "valibot";
import type { LogEntry } from "../authority/log";
import { COMMAND_ROLES, fieldsWith } from "../authority/messages";
import { restraintOn } from "../authority/permission";
import { isSeating, type Battle, type Unit } from "../engine/battle";
import { receivedSchema } from "../engine/command";
import { refuse, type Result } from "../engine/result";
import { idsIn, type BattleEvent } from "../engine/vocabulary";
import type { AnyCommand, Command } from "../rules";
import { describeChoice, placeOf, targetsOf, type Action } from "./action-menu";
import { groupBy } from "./group-by";
import { ATTACKS } from "./highlights";
import { BoxIndex } from "./labels";
import type { Perspective } from "./perspective";
import type { BoardFrame, TokenBoxes } from "./presenter";
import { presenterOf } from "./presenters";
import { eventsFor } from "./secrets";
import {
  centreOf,
  circleAround,
  COLORS,
  distanceBetween,
  edged,
  plaque,
  polygon,
  type Effect,
  type Point,
  type Rect,
} from "./shapes";

/** A lit target or place, and the command that choosing it sends. */
export interface Hotspot {
  readonly points: readonly Point[];
  readonly label: string;
  readonly tag: string | undefined;
  readonly target: string | undefined;
  readonly command: Command;
}

export const radiusOf = ({ width, height }: Rect): number => Math.max(width, height) * 0.5;

export function hotspotsOf(
  view: Perspective,
  boardFrame: BoardFrame,
  unit: Unit,
  actions: readonly Action[],
  tokens: TokenBoxes,
): Hotspot[] {
  const legal = actions
    .flatMap(({ choices }) => choices)
    .filter(({ command, verdict }) => verdict.ok && !restraintOn(view.battle, command, view.viewer));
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
 * Finds the opened action's command for a click outside the highlights, so that its refusal can be shown. Undefined if the
 * click is unrelated to that action.
 */
export function commandFinder(
  view: Perspective,
  boardFrame: BoardFrame,
  unit: Unit,
  { choices }: Action,
  tokens: TokenBoxes,
): (point: Point) => AnyCommand | undefined {
  const aims = choices.flatMap(({ command }, order) => targetsOf(command).map((id) => ({ id, order })));
  const aimsAt = groupBy(aims, ({ id }) => id);
  const boxes = new BoxIndex<Rect & { order: number }>();
  tokens.forEach((box, id) => boxes.add({ ...box, order: aimsAt.get(id)?.[0]?.order ?? Infinity }));
  const model = choices.find(({ command }) => placeOf(command) !== undefined)?.command;
  return (point) => {
    const under = boxes.at(point);
    const aimed = choices[Math.min(...under.map(({ order }) => order))];
    if (aimed) return aimed.command;
    // A click on a token selects it, unless its square is being shelled.
    if (!model || (under.length > 0 && model.type !== "attack")) return undefined;
    const drop = presenterOf(view.battle).drop(view, boardFrame, unit, [point], tokens);
    const [field = ""] = fieldsWith("place", COMMAND_ROLES, model);
    return drop.ok ? v.parse(receivedSchema, { ...model, [field]: drop.at }) : undefined;
  };
}

export const EFFECT_TIME = 350;
const MAX_EFFECTS = 24;

/** An attack's animation: a bolt, and a burst on the target unless it misses. */
function attackEffects(from: Rect, to: Rect, cell: number, lands: boolean): Effect[] {
  const [start, end] = [centreOf(from), centreOf(to)];
  const shift = { x: end.x - start.x, y: end.y - start.y };
  const share = (cell * 0.7) / Math.max(cell, distanceBetween(start, end));
  const tail = { x: start.x - shift.x * share, y: start.y - shift.y * share };
  const bolt = { shapes: edged([tail, start], lands ? COLORS.acting : COLORS.objects, cell * 0.12), shift, delay: 0 };
  const inner = circleAround(end, radiusOf(to) * 0.45, 16);
  const star = circleAround(end, radiusOf(to) * 1.35, 16).map((point, index) => (index % 2 && inner[index]) || point);
  const shapes = [polygon(star, { fill: COLORS.attack, stroke: COLORS.paper, strokeWidth: cell * 0.04 })];
  return lands ? [bolt, { shapes, shift: { x: 0, y: 0 }, delay: EFFECT_TIME * 0.8 }] : [bolt];
}

const CALLOUT_TIME = 1400;

/** The word for what an event did, and to whom. An amount is only for those who may see the unit's HP. */
function calloutsOf({ t, maySeeHp }: Perspective, event: BattleEvent): { id: string; text: string; color: string }[] {
  const { type, unit = "", target, targets } = event;
  const over = (ids: string[], text: string, color: string): ReturnType<typeof calloutsOf> =>
    ids.map((id) => ({ id, text, color }));
  const amount = (sign: string, word: string): string => (maySeeHp?.(unit) ? `${sign}${event.amount}` : word);
  if (type === "hpLost") return over([unit], amount("−", t("board.hit")), COLORS.attack);
  if (type === "hpGained") return over([unit], amount("+", t("board.healed")), COLORS.reach);
  if (type === "healed") return over([unit], t("board.healed"), COLORS.reach);
  const outcome = type === "hit" ? "hit" : type === "missed" ? "miss" : event.outcome;
  const color = outcome === "miss" ? COLORS.paper : COLORS.attack;
  return outcome ? over(idsIn(targets ?? target), t(`board.${outcome}`), color) : [];
}

/**
 * What shows for a moment after a step. `tokens` has only those that the viewer can see, so nothing flies from or to a
 * hidden unit. If `isStill`, there are only the words, and they do not move.
 */
export function effectsOf(
  view: Perspective,
  entry: LogEntry,
  boardFrame: BoardFrame,
  tokens: TokenBoxes,
  isStill: boolean,
): Effect[] {
  const { cell } = boardFrame;
  const events = eventsFor(entry, entry.command?.unit, view.viewer);
  const motions = (isStill ? [] : events).flatMap((event) => {
    const { type, unit = "", target, targets } = event;
    const from = tokens.get(unit);
    if (!from || !ATTACKS.includes(type)) return presenterOf(view.battle).sweepOf?.(event, boardFrame) ?? [];
    const struck = idsIn(targets ?? target).flatMap((id) => tokens.get(id) ?? []);
    return struck.flatMap((to) => attackEffects(from, to, cell, type !== "missed" && event.outcome !== "miss"));
  });
  const said = events.flatMap((event) => (tokens.has(event.unit ?? "") ? calloutsOf(view, event) : []));
  const callouts = [...groupBy(said, ({ id }) => id)].flatMap(([id, words]) => {
    const box = tokens.get(id);
    if (!box) return [];
    return words.map(({ text, color }, index): Effect => {
      const shapes = plaque({ x: centreOf(box).x, y: box.y + cell * 0.1 }, text, cell * 0.44, color);
      const delay = (index * CALLOUT_TIME) / 2;
      return { shapes, shift: { x: 0, y: isStill ? 0 : -cell * 0.7 }, delay, duration: CALLOUT_TIME };
    });
  });
  return [...motions.slice(0, MAX_EFFECTS), ...callouts.slice(0, MAX_EFFECTS)];
}
