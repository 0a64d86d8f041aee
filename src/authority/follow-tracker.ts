import { findUnit, idsOf, isActive, takesTurns, type Battle, type Unit } from "../engine/battle";
import { matchesRows, turnOrderOf, turnOrderOfRows } from "../engine/turn-orders";
import { actingUnits, isNobodysTurn, turnKey } from "../engine/turns";
import { execute, rulesOf, type Command } from "../rules";
import type { Comparison, HostView, SyncStep, TrackerMove, TrackerStop } from "./host-view";
import type { Participant } from "./permission";
import { executeAll } from "./saves";

// What the tracker's order and current row mean for the battle.

const endTurn = ({ id }: Unit): Command => ({ type: "endTurn", unit: id });

/** The turn must not pass while a move is pending: the move would lapse, and its attackers would never be asked. */
export const isTurnHeld = (battle: Battle): boolean => !!rulesOf(battle).pendingMove?.of(battle);

export function turnOrderCommands(battle: Battle, { rows, turns }: HostView): Command[] {
  const all = turns ?? rows.map(({ id, initiative }) => ({ unit: id, initiative }));
  const known = all.filter(({ unit }) => findUnit(battle, unit));
  if (matchesRows(battle, known)) return [];
  const order = turnOrderOfRows(known).map((entry) => {
    const { unit, initiative, alsoActsAt } = entry;
    return alsoActsAt?.length || findUnit(battle, unit)?.alsoActsAt ? entry : { unit, initiative };
  });
  return [{ type: "setOrder", order }];
}

/**
 * The fallen units whose turns are skipped. They keep their turns, for death saves, unless the tracker skips them and
 * some unit is still standing.
 */
function skippedIds(battle: Battle, { rows }: HostView): Set<string> {
  const units = rows.filter((row) => row.skippedWhenDown).flatMap(({ id }) => findUnit(battle, id) ?? []);
  const isAnyoneStanding = battle.units.some((unit) => isActive(unit) && !unit.object);
  return new Set(isAnyoneStanding ? units.filter((unit) => !isActive(unit)).map(({ id }) => id) : []);
}

/** Where players choose who goes next, tells the battle which units not to offer. */
function markSkipped(battle: Battle, ids: ReadonlySet<string>): Command[] {
  if (turnOrderOf(battle).nextChosenBy === "order") return [];
  return [true, false].flatMap((skipped): Command[] => {
    const units = idsOf(battle.units.filter((unit) => ids.has(unit.id) === skipped && !!unit.skipped !== skipped));
    return units.length > 0 ? [{ type: "setSkipped", units, skipped }] : [];
  });
}

/** Ends the turns of consecutive skipped units in one step, for at most one round. */
export function passOverSkipped({ battle: start, host }: Comparison): SyncStep {
  const skipped = skippedIds(start, host);
  const commands = markSkipped(start, skipped);
  if (commands.length > 0) return { commands };
  let battle = start;
  while (battle.round <= start.round + 1) {
    const idle = actingUnits(battle).find(({ id }) => skipped.has(id));
    const outcome = idle && execute(battle, endTurn(idle));
    if (!idle || !outcome?.ok) break;
    commands.push(endTurn(idle));
    battle = outcome.battle;
  }
  return { commands };
}

function commandsToClear(battle: Battle, round: number): Command[] {
  if (round !== battle.round) return [{ type: "clearTurn", round }];
  if (isNobodysTurn(battle)) return [];
  return turnOrderOf(battle).nextChosenBy === "taker" ? actingUnits(battle).map(endTurn) : [{ type: "clearTurn" }];
}

/** Under popcorn and free turns, moving the tracker ends the acting unit's turn, even if that unit did nothing. */
function handOver(battle: Battle, { unit, round }: TrackerStop): Command[] | undefined {
  const [holder] = actingUnits(battle);
  if (!holder || round < battle.round) return undefined;
  const { nextChosenBy } = turnOrderOf(battle);
  if (nextChosenBy === "taker") return [endTurn(holder), { type: "setTurn", unit, round }];
  if (nextChosenBy === "order") return undefined;
  const commands: Command[] = [{ type: "endTurn", unit: holder.id, next: unit }];
  const outcome = executeAll(battle, commands);
  return outcome.ok && outcome.battle.round === round ? commands : undefined;
}

function commandsToGive(battle: Battle, unit: Unit, stop: TrackerStop, from: string | null): Command[] {
  const { followsRows, nextChosenBy } = turnOrderOf(battle);
  const { round, nth = 0 } = stop;
  const slot = followsRows ? Math.min(nth, unit.alsoActsAt?.length ?? 0) : 0;
  const isAnotherTurn = nextChosenBy === "taker" && from === unit.id;
  const isThere = unit.acting && battle.round === round && slot === (battle.turn.slot ?? 0);
  if (isThere && !isAnotherTurn) return [];
  const handing = from === null ? undefined : handOver(battle, stop);
  return handing ?? [{ type: "setTurn", unit: unit.id, round, ...(followsRows && unit.alsoActsAt && { slot }) }];
}

/** When sides act together, the tracker follows the battle, unless it goes back a round or shows nobody's turn. */
function battleLeads(battle: Battle, { from, forwards, ahead, nobodyIn }: TrackerMove): boolean {
  const leavesRound = !forwards && (ahead[0]?.round ?? battle.round) < battle.round;
  const isPlaying = from !== null && nobodyIn === undefined && !isNobodysTurn(battle);
  return turnOrderOf(battle).sharesTurns && isPlaying && !leavesRound;
}

function followMove(battle: Battle, move: TrackerMove, skipped: ReadonlySet<string>): SyncStep {
  const { from, forwards, ahead, nobodyIn } = move;
  if (battleLeads(battle, move)) {
    // "Next turn" ends the turn of the unit that the tracker showed.
    const shown = findUnit(battle, from ?? "");
    return { commands: forwards && shown?.acting ? [endTurn(shown)] : [], undoable: true };
  }
  const undoable = from !== null && !actingUnits(battle).some(({ id }) => skipped.has(id));
  for (const stop of ahead) {
    const unit = findUnit(battle, stop.unit);
    if (unit && takesTurns(unit) && !skipped.has(unit.id))
      return { commands: commandsToGive(battle, unit, stop, from), undoable };
  }
  return { commands: nobodyIn === undefined ? [] : commandsToClear(battle, nobodyIn), undoable };
}

/**
 * Whether the commands do no more than the player's End turn would: they pass only the player's own units, and those
 * that are down.
 */
function isOwnEnding(start: Battle, commands: readonly Command[], player: Participant): boolean {
  if (commands.every(({ type, unit = "" }) => type === "endTurn" && player.owns(unit))) return true;
  const wanted = executeAll(start, commands);
  let battle = start;
  while (wanted.ok && battle.round <= start.round + 1) {
    const [holder] = actingUnits(battle);
    const outcome = holder && (player.owns(holder.id) || !isActive(holder)) && execute(battle, endTurn(holder));
    if (!outcome || !outcome.ok) break;
    battle = outcome.battle;
    if (turnKey(battle) === turnKey(wanted.battle)) return true;
  }
  return false;
}

export function followTracker({ battle, host }: Comparison): SyncStep {
  const move = host.trackerMove;
  if (!move) return { commands: [] };
  const step = { ...followMove(battle, move, skippedIds(battle, host)), followsTracker: true };
  if (step.commands.length === 0 || move.from === null) return step;
  const held = { commands: [], followsTracker: true, holdsTurn: true };
  if (isTurnHeld(battle)) return { ...held, declined: [{ code: "answerAwaited" }] };
  const isAllowed = !move.by || move.by.isGM || isOwnEnding(battle, step.commands, move.by);
  return isAllowed ? step : { ...held, declined: [{ code: "onlyEndTurn" }] };
}
