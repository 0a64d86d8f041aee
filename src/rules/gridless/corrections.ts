import * as v from "valibot";
import { findUnit, findUnits, idsOf } from "../../engine/battle";
import { battleCommand, GM_ONLY, isSeated, unitCommand, type CommandRules } from "../../engine/command";
import type { BattleEvent } from "../../engine/events";
import { areAtOneHeight, flightCorrection, heightProblem } from "../../engine/flight";
import { invalid, refuse, type Result } from "../../engine/result";
import { wholeNumber } from "../../engine/schemas";
import { setTerrain, withTerrain } from "../../engine/terrain";
import { targetField, unitField, unitsField } from "../../engine/vocabulary";
import { AWAY, joins, linkSchema, readBoard, type Link } from "./board";
import { replaceBoard } from "./board-changes";
import { layoutEditEntries } from "./messages";
import { unknownPlace } from "./places";
import { gatherAround, lift } from "./position";
import { rangeSchema, speedSchema, type GridlessBattle, type GridlessUnit, type SeatedUnit } from "./state";
import { placeTerrainEntries, placeTerrainListSchema, refuseStrayTerrain } from "./terrain";

const boardEntries = {
  board: v.unknown(),
  /** Left out, the places that remain keep theirs. */
  terrain: v.optional(placeTerrainListSchema),
  /** Only hosts send these: the version of the scene's layout, and the GM's edit that led to that version. */
  version: v.optional(wholeNumber(0)),
  edit: v.optional(v.object(layoutEditEntries)),
};

function findPartner(battle: GridlessBattle, unit: GridlessUnit, id: string): Result<{ partner: SeatedUnit }> {
  const partner = findUnit(battle, id);
  if (!partner) return invalid("unknownUnit", { id });
  if (id === unit.id) return refuse({ code: "needsTwoUnits" });
  return isSeated(partner) ? { ok: true, partner } : refuse({ code: "notOnBoard", unit: id });
}

export const correctionCommands = {
  setBoard: battleCommand(GM_ONLY, boardEntries, (_battle, { board: given, terrain, version, edit }) => {
    const board = readBoard(given, "command.board");
    if (!board.ok) return board;
    const stray = refuseStrayTerrain(board.value, terrain ?? []);
    if (stray) return stray;
    return {
      apply(draft) {
        if (version !== undefined) draft.set({ layoutVersion: version });
        if (edit) draft.emit({ type: "layoutEdited", ...edit });
        replaceBoard(draft, board.value, { type: "boardChanged" }, version !== undefined);
        if (terrain) draft.set({ terrain: withTerrain([], terrain) });
      },
    };
  }),

  setTerrain: battleCommand(
    GM_ONLY,
    placeTerrainEntries,
    ({ board }, entry) => unknownPlace(board, entry.at) ?? { apply: (draft) => setTerrain(draft, entry) },
  ),

  setFlight: flightCorrection(lift),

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
    if (range === "close" && !areAtOneHeight(unit, found.partner)) return refuse(heightProblem(found.partner));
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
    if (!areAtOneHeight(unit, found.partner)) return refuse(heightProblem(found.partner));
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
