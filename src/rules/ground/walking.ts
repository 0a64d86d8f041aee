import { findUnit } from "../../engine/battle";
import type { Draft } from "../../engine/draft";
import { headingTo } from "./grid";
import { counterattackersAt, isStanding, passengersOf } from "./presence";
import { blockersAt, isBarredTo, isWader } from "./routes";
import { groundMove, type GroundBattle, type GroundMove, type Placed, type Square } from "./state";

function moverOf(battle: GroundBattle): Placed | undefined {
  const move = groundMove.of(battle);
  const mover = move ? findUnit(battle, move.unit) : undefined;
  return mover && isStanding(mover) ? mover : undefined;
}

function nextToAsk(
  battle: GroundBattle,
  mover: Placed,
  { provokes, answered }: GroundMove,
  at: Square,
): Placed | undefined {
  if (!provokes || !isWader(battle, mover)) return undefined;
  return counterattackersAt(battle, mover, at).find(({ id }) => !answered.includes(id));
}

/** Who is asked now for a counterattack, and on whom. */
export function counterattackOf(battle: GroundBattle): { asked: Placed; mover: Placed } | undefined {
  const [move, mover] = [groundMove.of(battle), moverOf(battle)];
  const asked = mover && move && nextToAsk(battle, mover, move, mover.at);
  return mover && asked ? { asked, mover } : undefined;
}

/** The passenger goes where its carrier goes. */
export function carryTo(draft: Draft<GroundBattle>, id: string, at: Square, heading: number | null): void {
  const passenger = passengersOf(draft.battle).get(id);
  draft.update(id, { at, heading });
  if (passenger) draft.update(passenger.id, { at });
}

/** Takes the mover as far as it can go before someone must be asked. `before` is the battle that the move was judged in. */
export function advance(draft: Draft<GroundBattle>, before: GroundBattle, mover: Placed, start: GroundMove): void {
  let move = start;
  let { at, heading } = mover;
  let taken = 0;
  let halted = false;
  for (const next of start.path) {
    if (nextToAsk(before, mover, move, at)) break;
    const isAmbushed = taken > 0 && blockersAt(before, mover, at).length > 0;
    halted = !move.forced && (isAmbushed || isBarredTo(before, mover, next));
    if (halted) break;
    heading = headingTo(at, next);
    at = next;
    taken++;
    move = { ...move, provokes: true, answered: [] };
  }

  const path = start.path.slice(taken);
  const waits = path.length > 0 && !halted;
  if (waits && taken === 0 && groundMove.of(draft.battle) === start) return;
  groundMove.set(draft, waits ? { ...move, path } : null);
  if (taken > 0) {
    carryTo(draft, mover.id, at, path.length === 0 ? (move.heading ?? heading) : heading);
    draft.emit({ type: "marched", unit: mover.id, from: mover.at, to: at, path: start.path.slice(0, taken) });
  }
  if (halted) draft.emit({ type: "halted", unit: mover.id, at });
  if (waits) draft.emit({ type: "wading", unit: mover.id, at });
}

export function resumeMove(draft: Draft<GroundBattle>): void {
  const { battle } = draft;
  const [move, mover] = [groundMove.of(battle), moverOf(battle)];
  if (move && mover) advance(draft, battle, mover, move);
  else groundMove.lapse(draft);
}
