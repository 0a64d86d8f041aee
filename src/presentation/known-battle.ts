import { canSee } from "../authority/permission";
import type { Battle, Unit } from "../engine/battle";
import { turnOrderOf } from "../engine/turn-orders";
import { knowsSide, type Perspective } from "./perspective";
import { presenterOf } from "./presenters";

/** While a hidden unit or side has the turn, the viewer sees it as nobody's. */
function knownTurn(view: Perspective, units: readonly Unit[]): Battle["turn"] {
  const { current, sidesDone, slot, paused } = view.battle.turn;
  const { sharesTurns } = turnOrderOf(view.battle);
  const isKnown = units.some(({ id, side }) => current === (sharesTurns ? side : id));
  const known = { sidesDone: sidesDone.filter((side) => knowsSide(view, side)), paused };
  return isKnown ? { ...known, current, slot } : { ...known, current: null };
}

/**
 * The battle without what the viewer must not know, for macros. It is a valid battle for the engine. It shares objects
 * with the real one, and some fields are undefined.
 */
export function knownBattle(view: Perspective): Battle {
  const { battle, viewer } = view;
  if (viewer.isGM) return battle;
  // `extraRows` holds positions among all units, including hidden ones. Without it, extra turns go by initiative.
  const units = battle.units
    .filter((unit) => canSee(viewer, unit))
    .map((unit) => ({ ...unit, preset: viewer.owns(unit.id) ? unit.preset : null, extraRows: undefined }));
  const terrain = battle.terrain
    ?.map((place) => ({ ...place, gmNote: undefined }))
    .filter((place) => Object.values({ ...place, at: undefined, side: undefined }).some(Boolean))
    // Sort, since the stored order would reveal which place had a GM's note first.
    .sort((a, b) => `${a.at} ${a.side}`.localeCompare(`${b.at} ${b.side}`));
  const known: Battle = {
    ...battle,
    units,
    turn: knownTurn(view, units),
    terrain: terrain?.length ? terrain : undefined,
    orders: undefined,
    aimedAt: undefined,
    hits: undefined,
  };
  return { ...known, ...presenterOf(battle).knownFields?.({ ...view, battle: known }) };
}
