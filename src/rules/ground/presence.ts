import { areHostile, changedPlaces, findUnit, idsOf, isActive, type Draft } from "../../engine/battle";
import { isSeated } from "../../engine/command";
import type { Problem } from "../../engine/result";
import { keyOf, squaresWithin } from "./grid";
import type { GroundBattle, GroundUnit, Placed, Square } from "./state";
import { hasTrait, isAir, isInfantry } from "./stats";

// Who stands where, and what that means for the others. A hidden unit changes nobody's options.

/** Active, on the board and not a passenger. */
export const isStanding = (unit: GroundUnit): unit is Placed => isSeated(unit) && isActive(unit) && !unit.aboard;

/**
 * Keeps an index of the units up to date from one battle to the next, by noting only the units that are new objects.
 * A new board starts it afresh, and public-engine.ts gives each of a macro's calls one.
 */
export function indexOfUnits<Index>(
  start: () => Index,
  note: (index: Index, battle: GroundBattle, place: number, before?: GroundUnit) => void,
): (battle: GroundBattle) => Index {
  let index = start();
  let latest: GroundBattle | undefined;
  return (battle) => {
    if (battle === latest) return index;
    const { units, board, unitTypes } = battle;
    const isKnown = latest?.board === board && latest.unitTypes === unitTypes && latest.units.length === units.length;
    if (latest && isKnown) {
      for (const place of changedPlaces(latest.units, units)) note(index, battle, place, latest.units[place]);
    } else {
      index = start();
      for (let place = 0; place < units.length; place++) note(index, battle, place);
    }
    latest = battle;
    return index;
  };
}

/** For each square, the places in `units` of those who stand there, in order. */
const occupancyOf = indexOfUnits(
  () => new Map<number, number[]>(),
  (occupancy, battle, place, before) => {
    const keyFor = (unit?: GroundUnit): number => (unit && isStanding(unit) ? keyOf(battle, unit.at) : NaN);
    const [from, to] = [keyFor(before), keyFor(battle.units[place])];
    if (from === to) return;
    const [left, joined] = [occupancy.get(from), occupancy.get(to)];
    left?.splice(left.indexOf(place), 1);
    if (!Number.isNaN(to)) occupancy.set(to, joined ? [...joined, place].sort((a, b) => a - b) : [place]);
  },
);

/** The places of the units that ride, or have something still to be settled. Mostly there are none. */
export const unsettledIn = indexOfUnits(
  () => new Set<number>(),
  (places, { units }, place, before) => {
    const unit = units[place];
    if (unit && ((unit.hp === 0 && isActive(unit)) || unit.aboard || unit.cover || unit.owes || unit.request !== null))
      places.add(place);
    else if (before) places.delete(place);
  },
);

/** Those who stand in or fly over these squares, in initiative order, the hidden included. */
function unitsAt(battle: GroundBattle, squares: readonly Square[]): Placed[] {
  const occupancy = occupancyOf(battle);
  const places: number[] = [];
  for (const at of squares) {
    const here = occupancy.get(keyOf(battle, at));
    if (here) for (const place of here) places.push(place);
  }
  if (squares.length > 1) places.sort((a, b) => a - b);
  return places.map((place) => battle.units[place] as Placed);
}

export const groundUnitsAt = (battle: GroundBattle, at: Square): Placed[] =>
  unitsAt(battle, [at]).filter((unit) => !isAir(battle, unit));

export function hostileInfantryAt(battle: GroundBattle, unit: GroundUnit, at: Square): Placed[] {
  return groundUnitsAt(battle, at).filter((other) => areHostile(unit, other) && isInfantry(battle, other));
}

export const isVisible = (unit: GroundUnit): boolean => !unit.hidden;

export function isInMelee(battle: GroundBattle, unit: Placed): boolean {
  const isFoe = (other: Placed): boolean => areHostile(unit, other) && isVisible(other);
  return isStanding(unit) && !isAir(battle, unit) && groundUnitsAt(battle, unit.at).some(isFoe);
}

/** By the id of the carrier. */
export function passengersOf(battle: GroundBattle): ReadonlyMap<string | null, GroundUnit> {
  return new Map(battle.units.filter((unit) => unit.aboard).map((unit) => [unit.aboard, unit]));
}

/** Always a refusal, never an objection, so that no override waives it. */
export function consentProblem(unit: GroundUnit, victim: GroundUnit): Problem | undefined {
  if (!unit.player || !victim.player || unit.player === victim.player) return undefined;
  if (!unit.consent) return { code: "ownConsentNeeded" };
  if (victim.consent) return undefined;
  return victim.hidden ? { code: "consentNeeded" } : { code: "targetConsentNeeded", target: victim.id };
}

/** Who may strike at a heavy walker as it leaves a square. */
export function counterattackersAt(battle: GroundBattle, walker: GroundUnit, at: Square): Placed[] {
  const others = groundUnitsAt(battle, at).filter((unit) => unit.id !== walker.id && isVisible(unit));
  const isContested = others.some((unit) => unit.side !== others[0]?.side);
  if (isContested || walker.hidden) return [];
  return others.filter((unit) => areHostile(walker, unit) && isInfantry(battle, unit) && !consentProblem(unit, walker));
}

export const SPOTTING_RANGE = 4;

/** Null where only hidden friends spot, since no offer or verdict may give them away. Undefined if nobody spots. */
export type Spotter = string | null | undefined;

/** A gun's friends who are free to spot. Those that share a square and a height see the same, so only the first counts. */
function* spottersAmong(battle: GroundBattle, gun: Placed, units: readonly Placed[]): Generator<Placed> {
  const posts = new Set<number>();
  for (const unit of units) {
    const post = keyOf(battle, unit.at) * 2 + Number(isAir(battle, unit));
    if (areHostile(gun, unit) || posts.has(post)) continue;
    posts.add(post);
    if (!isInMelee(battle, unit)) yield unit;
  }
}

/** A hidden gun still knows of itself. */
const withoutHidden = (gun: Placed, units: readonly Placed[]): Placed[] =>
  units.filter((unit) => !unit.hidden || unit === gun);

/** Who spots a square for a unit. Only artillery has spotters. */
export function spotterOf(battle: GroundBattle, gun: Placed, at: Square): Spotter {
  if (!hasTrait(battle, gun, "artillery")) return undefined;
  const inSight = unitsAt(battle, squaresWithin(battle, at, SPOTTING_RANGE));
  const [known] = spottersAmong(battle, gun, withoutHidden(gun, inSight));
  if (known) return known.id;
  const [hidden] = spottersAmong(battle, gun, inSight);
  return hidden && null;
}

/** The squares that an artillery unit is known to have a spotter for. */
export function spottedFor(battle: GroundBattle, gun: Placed): Square[] {
  const spotted = new Map<number, Square>();
  for (const unit of spottersAmong(battle, gun, withoutHidden(gun, battle.units.filter(isStanding))))
    for (const at of squaresWithin(battle, unit.at, SPOTTING_RANGE)) spotted.set(keyOf(battle, at), at);
  return [...spotted.values()];
}

// A passenger's token goes where its carrier's goes, so a hidden carrier hides its passenger too.

export const ridesUnseen = (battle: GroundBattle, { aboard }: GroundUnit): boolean =>
  aboard !== null && findUnit(battle, aboard)?.hidden === true;

function setHidden(draft: Draft<GroundBattle>, units: string[], hidden: boolean): void {
  if (units.length === 0) return;
  draft.updateEach(units, () => ({ hidden }));
  draft.emit({ type: hidden ? "concealed" : "revealed", units });
}

export function settleHiddenPassengers(draft: Draft<GroundBattle>): void {
  // To reveal a passenger is to reveal its carrier.
  const shown = draft.battle.units.filter((unit) => unit.cover && !unit.hidden && ridesUnseen(draft.battle, unit));
  const carriers = shown.flatMap(({ aboard }) => aboard ?? []);
  setHidden(draft, carriers, false);

  const covered = draft.battle.units.filter((unit) => !unit.cover && ridesUnseen(draft.battle, unit));
  draft.updateEach(idsOf(covered), ({ hidden }) => ({ cover: { wasHidden: hidden } }));
  setHidden(draft, idsOf(covered.filter(isVisible)), true);

  const uncovered = draft.battle.units.filter((unit) => unit.cover && !ridesUnseen(draft.battle, unit));
  draft.updateEach(idsOf(uncovered), () => ({ cover: null }));
  setHidden(draft, idsOf(uncovered.filter(({ hidden, cover }) => hidden && !cover?.wasHidden)), false);
}
