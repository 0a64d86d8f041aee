import { findUnit, isActive } from "../../engine/battle";
import type { Draft } from "../../engine/draft";
import { distance, isBlocked, squaresWithin } from "./grid";
import { isStanding } from "./presence";
import { groundMove, type GroundBattle, type GroundUnit, type Placed, type Square } from "./state";
import { hasTrait, isTroop } from "./stats";

export const AS_SOLO = { type: "solo", status: "active", hp: 1, declaredHp: 1 } satisfies Partial<GroundUnit>;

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
