import {
  canBeChosen,
  changedUnits,
  findUnit,
  idsOf,
  isPresent,
  isSeating,
  MAX_UNUSED_TURNS,
  takesTurns,
  type Battle,
  type Draft,
  type Unit,
  type UnusedTurn,
} from "./battle";
import type { RuleSet } from "./rule-set";
import { likelySlot, placeOfSlot, slotsHad, turnOrderOf, unitsUpTo, type Turn } from "./turn-orders";

/**
 * The units still to be seated, lowest initiative first. It is not stored, so late arrivals and rolls fit in by
 * themselves.
 */
export function seatingQueue(battle: Battle): Unit[] {
  return isSeating(battle) ? battle.units.filter((unit) => isPresent(unit) && unit.at === null).reverse() : [];
}

export function seatUnit(draft: Draft, rules: RuleSet, id: string, at: NonNullable<unknown>): void {
  draft.update(id, { preset: null });
  rules.relocate(draft, id, at);
  draft.emit({ type: "seated", unit: id, at });
}

/** Seats the units with a preset place whose slots have come, and starts round 1 after the last choice. */
export function advanceSeating(draft: Draft, rules: RuleSet): void {
  for (const unit of seatingQueue(draft.battle)) {
    const preset = unit.preset === null ? null : rules.locate(draft.battle, unit, unit.preset);
    if (!preset?.ok) return;
    seatUnit(draft, rules, unit.id, preset.at);
  }
  if (rules.answerers?.(draft.battle).length) return;
  draft.set({ round: 1 });
  draft.emit({ type: "fightStarted" });
}

// A turn that was opened but not used does not count, so it is fresh when it comes again. Until a unit spends
// something, it keeps the values that opening its turn replaced, and they are restored if the GM goes back.

const NOT_RESTORED: readonly string[] = ["acting", "unused", "slotsHad"] satisfies (keyof Unit)[];

const isRecord = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;

function differ(first: unknown, second: unknown): boolean {
  if (first === second || !isRecord(first) || !isRecord(second)) return first !== second;
  const differsIn = (key: string): boolean => differ(first[key], second[key]);
  return Object.keys(first).some(differsIn) || Object.keys(second).some(differsIn);
}

const fieldsOf = (unit: Unit): Readonly<Record<string, unknown>> => unit as Unit & Record<string, unknown>;

function replacedFields(before: Unit, after: Unit): UnusedTurn {
  const replaced: UnusedTurn & Record<string, unknown> = { lastTurn: before.lastTurn };
  if (after.slotsHad) replaced.slotsHad = [...slotsHad(before)];
  const [old, current] = [fieldsOf(before), fieldsOf(after)];
  for (const name in old)
    if (differ(old[name], current[name]) && !NOT_RESTORED.includes(name)) replaced[name] = old[name];
  return replaced;
}

/** Beyond the limit, the oldest two turns are merged, and are then rolled back together. */
function withUnusedTurn(before: Unit, after: Unit): UnusedTurn[] {
  const turns = [...before.unused, replacedFields(before, after)];
  const [oldest, second, ...rest] = turns;
  return oldest && turns.length > MAX_UNUSED_TURNS ? [{ ...second, ...oldest }, ...rest] : turns;
}

/** A turn is used once a command has changed the unit's allowance, or anything that forgetting it would put back. */
export function noteUsedTurns(draft: Draft, before: Battle, rules: RuleSet): void {
  const { units } = draft.battle;
  const isUsed = (unit: Unit): boolean => {
    const earlier = findUnit(before, unit.id);
    if (unit.unused.length === 0 || earlier?.unused !== unit.unused) return false;
    const isChanged = (name: string): boolean => differ(fieldsOf(earlier)[name], fieldsOf(unit)[name]);
    return rules.allowance.some(isChanged) || unit.unused.some((turn) => Object.keys(turn).some(isChanged));
  };
  const used = idsOf(changedUnits(before.units, units).filter(isUsed));
  draft.updateEach(used, () => ({ unused: [] }));
}

/** Forgets the unused turns of later rounds, and those of this round that `liesAhead` picks. */
function forgetUnusedTurns(draft: Draft, round: number, liesAhead?: (unit: Unit) => boolean): void {
  const rewound = (unit: Unit): Unit => {
    const [latest] = unit.unused.slice(-1);
    const isLater = latest && (unit.lastTurn > round || (unit.lastTurn === round && liesAhead?.(unit)));
    return isLater && isPresent(unit) ? rewound({ ...unit, ...latest, unused: unit.unused.slice(0, -1) }) : unit;
  };
  draft.set({ units: draft.battle.units.map(rewound) });
}

export const actingUnits = (battle: Battle): Unit[] => battle.units.filter((unit) => unit.acting);

export function awaitedUnits(battle: Battle, rules: RuleSet): string[] {
  const answerers = rules.answerers?.(battle) ?? [];
  if (answerers.length > 0) return [...answerers];
  return idsOf(isSeating(battle) ? seatingQueue(battle).slice(0, 1) : actingUnits(battle));
}

/** Whether the fight is under way, and waits for somebody to take the turn or be given it. */
export function isNobodysTurn(battle: Battle): boolean {
  const waits = battle.turn.paused === true || turnOrderOf(battle).nextChosenBy === "taker";
  return waits && !isSeating(battle) && !battle.units.some((unit) => unit.acting);
}

/** Differs between any two turns of a fight, also two of one unit in one round. */
export function turnKey({ round, turn }: Battle): string {
  const nth = turn.slot ?? turn.count;
  return `${round}_${turn.current}${nth === undefined ? "" : `_${nth}`}`;
}

/** The units that may be named to follow the one that is acting. Once all have acted, any may open the next round. */
export function possibleSuccessors(battle: Battle): Unit[] {
  const turnOrder = turnOrderOf(battle);
  if (turnOrder.nextChosenBy !== "lastUnit") return [];
  const waiting = turnOrder.yetToAct(battle);
  return waiting.length > 0 ? waiting : battle.units.filter(canBeChosen);
}

/** Who would lose a turn in this round if the unit were given its own now. */
export function skippedFor(battle: Battle, unit: Unit): Unit[] {
  if (!turnOrderOf(battle).followsRows) return [];
  return unitsUpTo(battle, placeOfSlot(battle, unit.id, likelySlot(battle, unit, battle.round)));
}

export function endTurns(draft: Draft, units: readonly Unit[]): void {
  draft.updateEach(idsOf(units), () => ({ acting: false }));
}

function openTurn(unit: Unit, { round, slot }: Turn): Partial<Unit> {
  const lastTurn = Math.max(unit.lastTurn, round);
  if (slot === 0 && !unit.slotsHad && !unit.alsoActsAt) return { acting: true, lastTurn };
  const earlier = unit.lastTurn === round ? slotsHad(unit).filter((had) => had !== slot) : [];
  return { acting: true, lastTurn, slotsHad: [...earlier, slot] };
}

/** Gives the turn to a unit, or to its whole side. A unit that has already had this turn gets no new allowance. */
export function giveTurn(draft: Draft, rules: RuleSet, turn: Turn): void {
  const { battle } = draft;
  const { round } = turn;
  const { id, side } = turn.unit;
  const turnOrder = turnOrderOf(battle);
  const units = turnOrder.sharesTurns
    ? battle.units.filter((unit) => unit.side === side && takesTurns(unit))
    : [draft.unit(id)];
  const due = idsOf(units.filter((unit) => turnOrder.isFresh(unit, turn)));

  draft.set({ round, turn: turnOrder.marker(battle, turn) });
  if (round !== battle.round) draft.emit({ type: "roundStarted", round });
  draft.emit(turnOrder.sharesTurns ? { type: "phaseStarted", side } : { type: "turnStarted", unit: id });
  // Those who are due get `acting` with their other changes, below.
  draft.updateEach(idsOf(units.filter((unit) => !turnOrder.isFresh(unit, turn))), () => ({ acting: true }));
  rules.pendingMove?.lapseWithTurn(draft, due);
  if (round !== battle.round) rules.changedRound?.(draft);

  const unopened = draft.battle;
  draft.updateEach(due, (unit) => openTurn(unit, turn));
  rules.startTurn(draft, due);
  draft.updateEach(due, (unit) => ({ unused: withUnusedTurn(findUnit(unopened, unit.id) ?? unit, unit) }));
}

/** Takes the turn from whoever holds it, and gives it out of order. */
export function jumpToTurn(draft: Draft, rules: RuleSet, wanted: Turn): void {
  const turn: Turn = { ...wanted, isJump: true };
  forgetUnusedTurns(draft, turn.round, turnOrderOf(draft.battle).liesAhead(draft.battle, turn));
  endTurns(draft, actingUnits(draft.battle));
  giveTurn(draft, rules, turn);
}

/** Leaves the turn with nobody, in this round or at the start of another. */
export function pauseTurns(draft: Draft, rules: RuleSet, round: number): void {
  const { battle } = draft;
  const { turn } = battle;
  const unbegun = { current: null, sidesDone: [], ...(turn.count !== undefined && { count: turn.count }) };
  forgetUnusedTurns(draft, round);
  endTurns(draft, actingUnits(battle));
  draft.set({ round, turn: { ...(round === battle.round ? turn : unbegun), paused: true } });
  rules.pendingMove?.lapseWithTurn(draft, []);
  if (round === battle.round) return;
  draft.emit({ type: "roundStarted", round });
  rules.changedRound?.(draft);
}

/** Passes the turn on if nobody holds it, and says whether it did. */
export function passTurn(draft: Draft, rules: RuleSet): boolean {
  const { battle } = draft;
  if (isSeating(battle) || battle.turn.paused || battle.units.some((unit) => unit.acting)) return false;
  const next = turnOrderOf(battle).next(battle);
  if (next) giveTurn(draft, rules, next);
  return next !== undefined;
}
