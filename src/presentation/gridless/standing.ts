import { findUnit, isPresent, takesTurns, type Battle } from "../../engine/battle";
import { refuse, type Result } from "../../engine/result";
import { AWAY, type Board } from "../../rules/gridless/board";
import { placesOf } from "../../rules/gridless/places";
import type { GridlessBattle } from "../../rules/gridless/state";
import type { Command, CommandOf } from "../../rules/rule-sets";
import type { BoardFrame } from "../presenter";
import type { Point } from "../shapes";
import { boardOf } from "./layout";
import { placeAt } from "./plots";

// What follows from where tokens stand on the map.

export interface MapToken {
  readonly id: string;
  readonly name: string;
  readonly hidden: boolean;
  readonly centre: Point;
}

export function placeUnder(board: Board, boardFrame: BoardFrame, point: Point): string {
  const at = placeAt(boardFrame, board.method, point);
  return placesOf(board).has(at) ? at : AWAY;
}

/** Seats all who have yet to choose. */
export function deployCommand(
  { board, units }: GridlessBattle,
  boardFrame: BoardFrame,
  centreOfToken: (id: string) => Point | undefined,
): CommandOf<"deploy"> {
  const places = units.flatMap((unit) => {
    const centre = takesTurns(unit) && unit.at === null && centreOfToken(unit.id);
    return centre ? [{ unit: unit.id, at: placeUnder(board, boardFrame, centre) }] : [];
  });
  return { type: "deploy", places };
}

export function objectRecruits(
  boardFrame: BoardFrame,
  tokens: readonly MapToken[],
  board: Board | undefined = boardOf(boardFrame.layout),
): object[] {
  if (!board) return [];
  return tokens.map(({ centre, ...token }) => ({ ...token, object: true, at: placeUnder(board, boardFrame, centre) }));
}

const isIn = (battle: Battle, id: string): boolean => {
  const unit = findUnit(battle, id);
  return !!unit && isPresent(unit);
};

/** Brings into a fight those of the tokens that are not in it. */
export function objectsCommand(
  battle: GridlessBattle,
  boardFrame: BoardFrame,
  tokens: readonly MapToken[],
): Result<{ command: Command }> {
  const units = objectRecruits(
    boardFrame,
    tokens.filter(({ id }) => !isIn(battle, id)),
    battle.board,
  );
  if (units.length === 0) return refuse({ code: "noTokenForObject" });
  return { ok: true, command: { type: "join", units, returning: true } };
}

/** The scene's objects after a click: the tokens are added, unless all of them were there, and then are taken out. */
export function toggledObjects(objects: readonly string[], ids: readonly string[]): string[] {
  const others = objects.filter((id) => !ids.includes(id));
  return ids.every((id) => objects.includes(id)) ? others : [...others, ...ids];
}
