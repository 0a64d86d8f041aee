import * as v from "valibot";
import { findUnit, findUnits, idsOf, isSeating } from "../../engine/battle";
import { battleCommand, GM_ONLY, isSeated, unitCommand, type CommandRules } from "../../engine/command";
import type { Draft } from "../../engine/draft";
import type { BattleEvent } from "../../engine/events";
import { invalid, refuse, type Result } from "../../engine/result";
import { targetField, unitField, unitsField } from "../../engine/vocabulary";
import { AWAY, joins, linkSchema, readBoard, type Board, type Link } from "./board";
import { isTight, placesOf } from "./places";
import { gatherAround, shift } from "./position";
import { routesFrom } from "./routes";
import {
  gridlessMove,
  rangeSchema,
  speedSchema,
  type GridlessBattle,
  type GridlessUnit,
  type SeatedUnit,
} from "./state";

const shapeOf = (board: Board): string =>
  JSON.stringify(board, (key, value: unknown) => (key === "name" ? undefined : value));

/** Where those in a deleted place go: the nearest place left by foot, else by sight, else the board's first. */
function refugeFrom(place: string, before: Board, after: Board): string {
  const [old, left] = [placesOf(before), placesOf(after)];
  const inOrder = [routesFrom(old, place, "feet"), routesFrom(old, place, "sight"), left];
  return inOrder.flatMap((places) => [...places.keys()]).find((id) => left.has(id)) ?? AWAY;
}

function replaceBoard(draft: Draft<GridlessBattle>, board: Board, event: BattleEvent): void {
  const { board: before, units } = draft.battle;
  draft.set({ board });
  if (shapeOf(board) === shapeOf(before)) return;
  draft.emit(event);
  gridlessMove.lapse(draft);
  const isLost = (place: unknown): place is string => typeof place === "string" && !placesOf(board).has(place);
  draft.updateEach(idsOf(units.filter(({ preset }) => isLost(preset))), () => ({ preset: null }));
  // Before the fight there is no position worth keeping, so they choose again.
  if (isSeating(draft.battle)) return shift(draft, idsOf(units.filter(({ at }) => isLost(at))), null);
  for (const lost of new Set(units.map(({ at }) => at).filter(isLost))) {
    const to = refugeFrom(lost, before, board);
    const displaced = units.filter(({ at }) => at === lost);
    for (const { id, huddle } of displaced) shift(draft, [id], to, huddle);
    const [first, ...others] = idsOf(displaced);
    if (first && isTight(before, lost)) gatherAround(draft, others, first);
    draft.emit({ type: "displaced", units: idsOf(displaced), to });
  }
}

function findPartner(battle: GridlessBattle, unit: GridlessUnit, id: string): Result<{ partner: SeatedUnit }> {
  const partner = findUnit(battle, id);
  if (!partner) return invalid("unknownUnit", { id });
  if (id === unit.id) return refuse({ code: "needsTwoUnits" });
  return isSeated(partner) ? { ok: true, partner } : refuse({ code: "notOnBoard", unit: id });
}

export const correctionCommands = {
  setBoard: battleCommand(GM_ONLY, { board: v.unknown() }, (_battle, fields) => {
    const board = readBoard(fields.board, "command.board");
    return board.ok ? { apply: (draft) => replaceBoard(draft, board.value, { type: "boardChanged" }) } : board;
  }),

  setDoor: battleCommand(
    GM_ONLY,
    { between: linkSchema.entries.between, open: v.boolean() },
    ({ board }, { between, open }) => {
      const isDoor = (link: Link): boolean => link.door && joins(link, between);
      if (board.method !== "zones" || !board.links.some(isDoor)) return refuse({ code: "noSuchDoor" });
      const links = board.links.map((link) => (isDoor(link) ? { ...link, open } : link));
      const event: BattleEvent = { type: open ? "doorOpened" : "doorShut", from: between[0], to: between[1] };
      return { apply: (draft) => replaceBoard(draft, { ...board, links }, event) };
    },
  ),

  /** A `range` of null has the board measure the pair again. */
  fixRange: unitCommand(GM_ONLY, { target: unitField, range: v.nullable(rangeSchema) }, (battle, unit, fields) => {
    const { target, range } = fields;
    const found = findPartner(battle, unit, target);
    if (!found.ok) return found;
    if (!isSeated(unit)) return refuse({ code: "notOnBoard", unit: unit.id });
    return {
      apply(draft) {
        const pair = [unit.id, target];
        const others = battle.fixedRanges.filter(([a, b]) => !pair.includes(a) || !pair.includes(b));
        draft.set({ fixedRanges: range ? [...others, [unit.id, target, range]] : others });
        draft.emit({ type: range ? "rangeFixed" : "rangeFreed", unit: unit.id, target, ...(range && { range }) });
      },
    };
  }),

  placeClose: unitCommand(GM_ONLY, { closeTo: targetField }, (battle, unit, { closeTo }) => {
    const found = findPartner(battle, unit, closeTo);
    if (!found.ok) return found;
    if (found.partner.at === AWAY) return refuse({ code: "unitAway", unit: closeTo });
    return {
      apply(draft) {
        draft.update(unit.id, { preset: null });
        gatherAround(draft, [unit.id], closeTo);
        draft.emit({ type: "placedClose", unit: unit.id, target: closeTo });
      },
    };
  }),

  setSpeed: battleCommand(GM_ONLY, { units: unitsField, speed: speedSchema }, (battle, { units, speed }) => {
    const found = findUnits(battle, units);
    if (!found.ok) return found;
    const changed = idsOf(found.units.filter((unit) => unit.speed !== speed));
    return {
      apply(draft) {
        draft.updateEach(changed, () => ({ speed }));
        if (changed.length > 0) draft.emit({ type: "speedSet", units: changed, speed });
      },
    };
  }),
} satisfies CommandRules<GridlessBattle>;
