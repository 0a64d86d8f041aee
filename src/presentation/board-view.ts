import * as v from "valibot";
import { COMMAND_ROLES, fieldsWith } from "../authority/mentions";
import { restraintOn } from "../authority/permission";
import { isSeating, type Battle, type Unit } from "../engine/battle";
import { receivedSchema } from "../engine/command";
import { refuse, type Result } from "../engine/result";
import type { AnyCommand, Command } from "../rules/commands";
import { describeChoice, placeOf, targetsOf, type Action } from "./action-menu";
import type { Perspective } from "./perspective";
import type { BoardFrame } from "./presenter";
import { presenterOf } from "./presenters";
import { centreOf, circleAround, contains, type Point, type Rect } from "./shapes";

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
 * The opened action's command for a click outside the highlights, so that its refusal can be shown. Undefined if the
 * click is unrelated to that action.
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
