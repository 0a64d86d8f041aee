import { findUnit, idsOf, isSeating } from "../../engine/battle";
import type { Draft } from "../../engine/draft";
import type { BattleEvent } from "../../engine/events";
import { AWAY, joins, linksOf, MAX_LINKS, type Board, type Link } from "./board";
import { isTight, placesOf } from "./places";
import { gatherAround, shift } from "./position";
import { cheapest, RouteSearch } from "./routes";
import { gridlessMove, MOST_LOST_PLACES, type GridlessBattle, type GridlessMove, type Leg, type Range } from "./state";
import { meansOf } from "./travel";

// What a new board means for the units on it.

type GridlessDraft = Draft<GridlessBattle>;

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
function isStillOpen(draft: GridlessDraft, move: GridlessMove, board: Board): boolean {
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

function clearLostPlaces(draft: GridlessDraft, before: Board): void {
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
      draft.update(id, { lostPlaces: [...lostPlaces, { at: lost, huddle }].slice(-MOST_LOST_PLACES) });
    if (to !== null) draft.emit({ type: "displaced", units: idsOf(displaced), to });
  }
}

/** Units that have not moved since their place was deleted go back to it, in the huddles that they had. */
function returnToPlaces(draft: GridlessDraft): void {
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

/** The open doors, including those that were open when an edit removed them. */
export function doorsLeftOpen({ board, lostDoors = [] }: GridlessBattle): Link["between"][] {
  return [...lostDoors, ...linksOf(board).flatMap(({ open, between }) => (open ? [between] : []))];
}

function noteLostDoors(draft: GridlessDraft, board: Board): void {
  const doors = linksOf(board).filter(({ door }) => door);
  const lost = doorsLeftOpen(draft.battle).filter((between) => !doors.some((door) => joins(door, between)));
  if (lost.length > 0 || draft.battle.lostDoors) draft.set({ lostDoors: lost.slice(-MAX_LINKS) });
}

/** A range that was fixed for a unit in a deleted place is set aside, and holds again once that place is back. */
function keepLostRanges(draft: GridlessDraft, before: GridlessBattle): void {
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
export function replaceBoard(draft: GridlessDraft, board: Board, event: BattleEvent, returning: boolean = false): void {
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
