import * as v from "valibot";
import { findUnit, idsOf, isSeating, type Draft } from "../../engine/battle";
import { extraEntries, extraMark, payUnlessExtra } from "../../engine/budget";
import { actionCommand, battleCommand, GM_ONLY, isRefusal, OWNER, type CommandRules } from "../../engine/command";
import { actingObjection } from "../../engine/conditions";
import { refuse, type Refusal } from "../../engine/result";
import type { Plan } from "../../engine/rule-set";
import { wholeNumber } from "../../engine/schemas";
import { setTerrain, withTerrain } from "../../engine/terrain";
import type { BattleEvent } from "../../engine/vocabulary";
import { AWAY, joins, linkSchema, linksOf, MAX_LINKS, readBoard, type Board, type Link } from "./board";
import { layoutEditEntries } from "./messages";
import {
  cheapest,
  isTight,
  placesOf,
  placeTerrainEntries,
  placeTerrainListSchema,
  refuseStrayTerrain,
  RouteSearch,
  unknownPlace,
} from "./places";
import { gatherAround, meansOf, shift } from "./position";
import { gridlessMove, type GridlessBattle, type GridlessMove, type Leg, type Range } from "./state";

// What a new board means for the units on it.

const MAX_LOST_PLACES = 20;

const shapeOf = (board: Board): string =>
  JSON.stringify(board, (key, value: unknown) => (key === "name" ? undefined : value));

/**
 * Where the units of a deleted place go: the remaining place that is cheapest to walk to, else the nearest in sight,
 * else the first.
 */
function refugeFrom(place: string, before: Board, after: Board): string {
  const [old, left] = [placesOf(before), placesOf(after)];
  const nearest = (by: "feet" | "sight"): string | undefined => {
    const routes = new RouteSearch(old, place, { by }).toAll().filter(({ to }) => left.has(to));
    return cheapest(routes, 1)?.to;
  };
  const [first = AWAY] = left.keys();
  return nearest("feet") ?? nearest("sight") ?? first;
}

/** Whether the pending move's route still exists on a board, with no new barrier or exposure. */
function isStillOpen(draft: Draft<GridlessBattle>, move: GridlessMove, board: Board): boolean {
  const places = placesOf(board);
  const { legs = [] } = move;
  const mover = draft.unit(move.unit);
  const start = mover.at ?? AWAY;
  const isOpen = (leg: Leg, index: number): boolean =>
    (places.get(legs[index - 1]?.to ?? start)?.[meansOf(mover)] ?? []).some(
      ({ to, barrier, exposes }) => to === leg.to && (leg.barrier || !barrier) && (leg.exposes || !exposes),
    );
  return places.has(move.to) && legs.every(isOpen);
}

function clearLostPlaces(draft: Draft<GridlessBattle>, before: Board): void {
  const { board, units, terrain } = draft.battle;
  const isLost = (place: unknown): place is string => typeof place === "string" && !placesOf(board).has(place);
  if (terrain) draft.set({ terrain: terrain.filter(({ at }) => !isLost(at)) });
  draft.updateEach(idsOf(units.filter(({ preset }) => isLost(preset))), ({ preset }) => ({
    preset: null,
    lostPreset: String(preset),
  }));
  for (const lost of new Set(units.map(({ at }) => at).filter(isLost))) {
    const displaced = units.filter(({ at }) => at === lost);
    // Before the fight there is no position worth keeping, so all but objects choose again.
    const refuge = refugeFrom(lost, before, board);
    const to = isSeating(draft.battle) ? null : refuge;
    for (const { id, huddle, object } of displaced) shift(draft, [id], object ? refuge : to, to === null ? 0 : huddle);
    const [first, ...others] = idsOf(displaced);
    if (to !== null && first && isTight(before, lost)) gatherAround(draft, others, first);
    for (const { id, huddle, lostPlaces = [] } of displaced)
      draft.update(id, { lostPlaces: [...lostPlaces, { at: lost, huddle }].slice(-MAX_LOST_PLACES) });
    if (to !== null) draft.emit({ type: "displaced", units: idsOf(displaced), to });
  }
}

/** Units that have not moved since their place was deleted go back to it, in the huddles that they had. */
function returnToPlaces(draft: Draft<GridlessBattle>): void {
  const places = placesOf(draft.battle.board);
  const returned = new Map<string, string[]>();
  const huddleHosts = new Map<string, string>();
  for (const { id, at, preset, lostPreset, lostPlaces = [] } of draft.battle.units) {
    if (lostPreset && places.has(lostPreset))
      draft.update(id, { preset: preset ?? (at === null ? lostPreset : null), lostPreset: undefined });
    const index = lostPlaces.findIndex(({ at }) => places.has(at));
    const found = lostPlaces[index];
    if (!found) continue;
    const key = `${found.huddle} ${found.at}`;
    const host = huddleHosts.get(key);
    if (host === undefined) shift(draft, [id], found.at);
    else gatherAround(draft, [id], host);
    if (found.huddle > 0) huddleHosts.set(key, id);
    if (index > 0) draft.update(id, { lostPlaces: lostPlaces.slice(0, index) });
    returned.set(found.at, [...(returned.get(found.at) ?? []), id]);
  }
  for (const [to, units] of returned) draft.emit({ type: "returned", units, to });
}

const LOST_DOORS = { open: "lostDoors", locked: "lostLocks" } as const;

/** The open or the locked doors, including those that were so when an edit removed them. */
export function doorsLeft(state: keyof typeof LOST_DOORS, battle: GridlessBattle): Link["between"][] {
  const lost = battle[LOST_DOORS[state]] ?? [];
  return [...lost, ...linksOf(battle.board).flatMap((link) => (link[state] ? [link.between] : []))];
}

function noteLostDoors(draft: Draft<GridlessBattle>, board: Board): void {
  const doors = linksOf(board).filter(({ door }) => door);
  for (const state of ["open", "locked"] as const) {
    const lost = doorsLeft(state, draft.battle).filter((between) => !doors.some((door) => joins(door, between)));
    const field = LOST_DOORS[state];
    if (lost.length > 0 || draft.battle[field]) draft.set({ [field]: lost.slice(-MAX_LINKS) });
  }
}

/** A range that was fixed for a unit in a deleted place is set aside, and holds again once that place is back. */
function keepLostRanges(draft: Draft<GridlessBattle>, before: GridlessBattle): void {
  const places = placesOf(draft.battle.board);
  const ranges = [...(before.lostRanges ?? [])];
  for (const [a, b, range] of before.fixedRanges) {
    const lost = [a, b].flatMap((id) => findUnit(before, id)?.at ?? []).find((at) => !places.has(at));
    if (lost) ranges.push([a, b, range, lost]);
  }
  if (ranges.length === 0) return;
  const back = ranges.filter(([, , , at]) => places.has(at));
  draft.set({
    fixedRanges: [...draft.battle.fixedRanges, ...back.map(([a, b, range]): [string, string, Range] => [a, b, range])],
    lostRanges: ranges.filter((each) => !back.includes(each)),
  });
}

/**
 * Emits `event` only if more than names have changed. With `returning`, units go back to a deleted place that is
 * restored.
 */
function replaceBoard(
  draft: Draft<GridlessBattle>,
  board: Board,
  event: BattleEvent,
  returning: boolean = false,
): void {
  const before = draft.battle;
  const move = gridlessMove.of(draft.battle);
  const isMoveCut = move !== null && !isStillOpen(draft, move, board);
  if (returning) noteLostDoors(draft, board);
  draft.set({ board });
  if (shapeOf(board) === shapeOf(before.board)) return;
  draft.emit(event);
  if (isMoveCut) gridlessMove.lapse(draft);
  if (returning) returnToPlaces(draft);
  clearLostPlaces(draft, before.board);
  if (returning) keepLostRanges(draft, before);
}

const boardEntries = {
  board: v.unknown(),
  /** Left out, the places that remain keep theirs. */
  terrain: v.optional(placeTerrainListSchema),
  /** Only hosts send these: the version of the scene's layout, and the GM's edit that led to that version. */
  version: v.optional(wholeNumber(0)),
  edit: v.optional(v.object(layoutEditEntries)),
};
const doorEntries = { between: linkSchema.entries.between, open: v.boolean() };
const lockEntries = { between: linkSchema.entries.between, locked: v.boolean() };

/** Changes the door between two zones, and tells of it by `event`. */
function planDoor(
  { board }: GridlessBattle,
  zones: Link["between"],
  change: Partial<Link>,
  event: BattleEvent,
): (Plan<GridlessBattle> & { door: Link }) | Refusal {
  const isDoor = (link: Link): boolean => link.door && joins(link, zones);
  const door = linksOf(board).find(isDoor);
  if (board.method !== "zones" || !door) return refuse({ code: "noSuchDoor" });
  const changed = (link: Link): Link => (isDoor(link) ? { ...link, ...change } : link);
  return { door, apply: (draft) => replaceBoard(draft, { ...board, links: board.links.map(changed) }, event) };
}

export const boardCommands = {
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

  setDoor: battleCommand(GM_ONLY, doorEntries, (battle, { between: [from, to], open }) =>
    planDoor(battle, [from, to], { open }, { type: open ? "doorOpened" : "doorShut", from, to }),
  ),

  lockDoor: battleCommand(GM_ONLY, lockEntries, (battle, { between: [from, to], locked }) =>
    planDoor(
      battle,
      [from, to],
      { locked: locked || undefined },
      { type: locked ? "doorLocked" : "doorUnlocked", from, to },
    ),
  ),

  useDoor: actionCommand(OWNER, { ...doorEntries, ...extraEntries }, (battle, unit, { between, open, extra }) => {
    const mark = extraMark(battle, { extra });
    const told = { unit: unit.id, from: between[0], to: between[1], ...mark };
    const plan = planDoor(battle, between, { open }, { type: open ? "openedDoor" : "shutDoor", ...told });
    if (isRefusal(plan)) return plan;
    if (plan.door.open === open) return refuse({ code: "doorAsAsked" });
    const { budget, objection } = payUnlessExtra(unit, mark, 0, 1);
    return {
      details: mark,
      objection: [
        actingObjection(unit),
        between.includes(unit.at) ? undefined : { code: "doorElsewhere" },
        plan.door.locked ? { code: "doorIsLocked" } : undefined,
        objection,
      ],
      apply(draft) {
        draft.update(unit.id, { budget });
        plan.apply(draft, []);
      },
    };
  }),
} satisfies CommandRules<GridlessBattle>;
