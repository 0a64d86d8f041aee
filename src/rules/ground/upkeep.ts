import { findUnit, idsOf, isActive, type Draft } from "../../engine/battle";
import { distance, isBlocked, squaresWithin } from "./grid";
import { isInMelee, isStanding } from "./presence";
import { groundMove, type GroundBattle, type GroundUnit, type Placed, type Square } from "./state";
import { hasTrait, isTroop, typeOf } from "./stats";

const AS_SOLO = { type: "solo", status: "active", hp: 1, declaredHp: 1 } satisfies Partial<GroundUnit>;

type Fate = NonNullable<GroundUnit["consequence"]> | "eject";

/** What becomes of a unit at 0 HP. */
export function fateOf(battle: GroundBattle, unit: GroundUnit): Fate {
  if (unit.consequence) return unit.consequence;
  if (!unit.player) return "out";
  return isTroop(battle, unit) ? battle.options.consequence : "eject";
}

const FATES: Readonly<Record<Fate, ["ejected" | "knockedDown" | "routed" | "destroyed", Partial<GroundUnit>]>> = {
  eject: ["ejected", AS_SOLO],
  missTurn: ["knockedDown", { status: "down", owes: "missTurn" }],
  retreat: ["routed", { ...AS_SOLO, owes: "retreat" }],
  out: ["destroyed", { status: "gone", at: null, acting: false, preset: null }],
};

function fall(draft: Draft<GroundBattle>, unit: GroundUnit): void {
  const { id, at, lasting } = unit;
  const [type, fields] = FATES[fateOf(draft.battle, unit)];
  draft.update(id, { moves: 0, attacks: 0, aboard: null, boarded: null, request: null, owes: null, ...fields });
  draft.emit({ type, unit: id, at });
  if (lasting && (unit.consent || !unit.player)) draft.emit({ type: "lastingConsequence", unit: id, text: lasting });
  groundMove.lapse(draft, [id]);
}

export const retreatDistanceOf = ({ options }: GroundBattle, unit: GroundUnit): number =>
  unit.retreatDistance ?? options.retreatDistance;

/** The free squares at the retreat distance. If there are none, the furthest free squares within it. */
export function retreatSquares(battle: GroundBattle, unit: Placed): Square[] {
  const free = squaresWithin(battle, unit.at, retreatDistanceOf(battle, unit)).filter((at) => !isBlocked(battle, at));
  const furthest = Math.max(1, ...free.map((at) => distance(battle, unit.at, at)));
  return free.filter((at) => distance(battle, unit.at, at) === furthest);
}

function keepsItsSeat(battle: GroundBattle, unit: GroundUnit): boolean {
  const carrier = findUnit(battle, unit.aboard ?? "");
  const isSound = !!carrier && isStanding(carrier) && hasTrait(battle, carrier, "carrier");
  return isSound && carrier.side === unit.side && isTroop(battle, unit);
}

/** With all damage applied, units fall, and then those who have lost their carrier get out. */
export function resolveCasualties(draft: Draft<GroundBattle>): void {
  for (const unit of draft.battle.units) if (unit.hp === 0 && isActive(unit)) fall(draft, unit);
  for (const unit of draft.battle.units) {
    if (unit.aboard && !keepsItsSeat(draft.battle, unit)) {
      draft.update(unit.id, { aboard: null });
      draft.emit({ type: "unloaded", unit: unit.id, at: unit.at });
    }
    if (unit.owes === "retreat" && !(isStanding(unit) && retreatSquares(draft.battle, unit).length > 0)) {
      draft.update(unit.id, { owes: null, retreatDistance: undefined });
    }
  }
}

/** A unit that is down misses one turn, and starts the next on foot. */
function recover(draft: Draft<GroundBattle>, id: string): void {
  const { status, owes } = draft.unit(id);
  if (status !== "down") return;
  draft.update(id, owes ? { owes: null, acting: false } : AS_SOLO);
  draft.emit({ type: owes ? "turnMissed" : "recovered", unit: id });
}

export function startTurn(draft: Draft<GroundBattle>, ids: readonly string[]): void {
  for (const id of ids) recover(draft, id);
  const { battle } = draft;
  draft.updateEach(ids, (unit) => ({
    moves: isActive(unit) ? 1 : 0,
    attacks: isActive(unit) ? typeOf(battle, unit).attacks : 0,
    marks: isStanding(unit) && isInMelee(battle, unit) ? ["startedInMelee"] : [],
    boarded: null,
  }));
}

type Expired = NonNullable<GroundBattle["expired"]>;

/** How many rounds an expired effect or obstacle is kept, so that it can return if the GM goes back. */
const ROUNDS_KEPT = 5;

/** Ends the effects and obstacles whose last round is over, and brings back those whose round has come back. */
export function settleExpiry(draft: Draft<GroundBattle>): void {
  const { round, obstacles, units, expired } = draft.battle;
  const lasts = ({ until }: { until: number }): boolean => until >= round;
  const isKept = ({ until }: { until: number }): boolean => until < round && until >= round - ROUNDS_KEPT;

  const allObstacles = [...obstacles, ...(expired?.obstacles ?? [])];
  if (!obstacles.every(lasts) || expired?.obstacles.some(lasts)) draft.set({ obstacles: allObstacles.filter(lasts) });

  const affected = units.filter(({ effects }) => !effects.every(lasts));
  const ended: Expired["effects"] = affected.flatMap(({ id, effects }) =>
    effects.map((effect): Expired["effects"][number] => [id, effect]),
  );
  draft.updateEach(idsOf(affected), ({ effects }) => ({ effects: effects.filter(lasts) }));
  if (affected.length > 0) draft.emit({ type: "effectsEnded", units: idsOf(affected) });
  for (const [id, effect] of expired?.effects ?? [])
    if (lasts(effect) && idsOf(units).includes(id)) draft.update(id, { effects: [...draft.unit(id).effects, effect] });

  const effects = [...(expired?.effects ?? []), ...ended].filter(([, effect]) => isKept(effect));
  const kept: Expired = { obstacles: allObstacles.filter(isKept), effects };
  if (expired || kept.obstacles.length + effects.length > 0) draft.set({ expired: kept });
}
