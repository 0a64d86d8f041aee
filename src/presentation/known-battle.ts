import { canSee } from "../authority/permission";
import type { Battle, Unit } from "../engine/battle";
import { turnOrderOf } from "../engine/turn-orders";
import { knowsSide, type Perspective } from "./perspective";
import { presenterOf } from "./presenters";

/** While a hidden unit or side has the turn, it is nobody's that the viewer knows of. */
function knownTurn(view: Perspective, units: readonly Unit[]): Battle["turn"] {
  const { current, sidesDone, slot, paused } = view.battle.turn;
  const { sharesTurns } = turnOrderOf(view.battle);
  const isKnown = units.some(({ id, side }) => current === (sharesTurns ? side : id));
  const known = { sidesDone: sidesDone.filter((side) => knowsSide(view, side)), paused };
  return isKnown ? { ...known, current, slot } : { ...known, current: null };
}

/**
 * The battle as far as the viewer may know it, for macros. The engine takes it like any other. It shares parts with the
 * real one, and has fields that are undefined.
 */
export function knownBattle(view: Perspective): Battle {
  const { battle, viewer } = view;
  if (viewer.isGM) return battle;
  // The rows of extra turns are numbered and anchored among all units. Without them, such turns go by initiative.
  const units = battle.units
    .filter((unit) => canSee(viewer, unit))
    .map((unit) => ({ ...unit, preset: viewer.owns(unit.id) ? unit.preset : null, extraRows: undefined }));
  const terrain = battle.terrain
    ?.map((place) => ({ ...place, gmNote: undefined }))
    .filter((place) => Object.values({ ...place, at: undefined, side: undefined }).some(Boolean))
    // The order would tell which place had a note first.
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
