import { findUnit } from "../../engine/battle";
import type { Draft } from "../../engine/draft";
import { headingTo } from "./grid";
import { counterattackersAt, isStanding, passengersOf } from "./presence";
import { blockersAt, isBarredTo, isWader } from "./routes";
import type { GroundBattle, March, Placed, Square } from "./state";

function moverOf(battle: GroundBattle): Placed | undefined {
  const mover = battle.march ? findUnit(battle, battle.march.unit) : undefined;
  return mover && isStanding(mover) ? mover : undefined;
}

function nextToAsk(battle: GroundBattle, mover: Placed, { provokes, answered }: March, at: Square): Placed | undefined {
  if (!provokes || !isWader(battle, mover)) return undefined;
  return counterattackersAt(battle, mover, at).find(({ id }) => !answered.includes(id));
}

/** G9. Who is asked is never stored, so whatever the GM changes meanwhile counts at once. */
export function counterattackOf(battle: GroundBattle): { asked: Placed; mover: Placed } | undefined {
  const mover = moverOf(battle);
  const asked = mover && battle.march && nextToAsk(battle, mover, battle.march, mover.at);
  return mover && asked ? { asked, mover } : undefined;
}

/** G7. The passenger goes where its carrier goes. */
export function carryTo(draft: Draft<GroundBattle>, id: string, at: Square, heading: number | null): void {
  const passenger = passengersOf(draft.battle).get(id);
  draft.update(id, { at, heading });
  if (passenger) draft.update(passenger.id, { at });
}

/**
 * Takes the mover as far as it can go before someone must be asked. `before` may be the battle as the move was
 * planned, whose squares are already indexed.
 */
export function advance(draft: Draft<GroundBattle>, before: GroundBattle, mover: Placed, start: March): void {
  let march = start;
  let { at, heading } = mover;
  let taken = 0;
  let halted = false;
  for (const next of start.path) {
    if (nextToAsk(before, mover, march, at)) break;
    const isAmbushed = taken > 0 && blockersAt(before, mover, at).length > 0;
    halted = !march.forced && (isAmbushed || isBarredTo(before, mover, next));
    if (halted) break;
    heading = headingTo(at, next);
    at = next;
    taken++;
    march = { ...march, provokes: true, answered: [] };
  }

  const path = start.path.slice(taken);
  const waits = path.length > 0 && !halted;
  if (waits && taken === 0 && draft.battle.march === start) return;
  draft.set({ march: waits ? { ...march, path } : null });
  if (taken > 0) {
    carryTo(draft, mover.id, at, path.length === 0 ? (march.heading ?? heading) : heading);
    draft.emit({ type: "marched", unit: mover.id, from: mover.at, to: at, path: start.path.slice(0, taken) });
  }
  if (halted) draft.emit({ type: "halted", unit: mover.id, at });
  if (waits) draft.emit({ type: "wading", unit: mover.id, at });
}

/** C11. The mover stays where it has got to. */
export function lapseMarch(draft: Draft<GroundBattle>, id: string): void {
  if (draft.battle.march?.unit !== id) return;
  draft.set({ march: null });
  draft.emit({ type: "marchLapsed", unit: id });
}

export function resumeMarch(draft: Draft<GroundBattle>): void {
  const { battle } = draft;
  if (!battle.march) return;
  const mover = moverOf(battle);
  if (mover) advance(draft, battle, mover, battle.march);
  else lapseMarch(draft, battle.march.unit);
}
