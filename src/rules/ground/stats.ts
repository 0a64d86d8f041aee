import { hasMark, type GroundBattle, type GroundUnit, type StatName } from "./state";
import { BUILT_IN_TYPES, MAX_MOVE, type Trait, type UnitClass, type UnitType } from "./unit-types";

export const BASE_DC = 8;
const MAX_MOVE_BONUS = 2;

export const MASTERIES = ["combat", "piloting", "engineering", "smithery", "leadership"] as const;

type MasteryRow = Readonly<Record<StatName, readonly (typeof MASTERIES)[number][]>>;

const PILOTED: MasteryRow = { move: ["piloting"], attack: ["piloting"], defense: ["piloting", "engineering"] };
const LED: MasteryRow = { move: ["leadership"], attack: ["leadership"], defense: ["leadership", "engineering"] };

/** The masteries that count towards each stat. Only the best of them does. */
const MASTERY_ROWS: Readonly<Record<UnitClass | "bike", MasteryRow>> = {
  infantry: { move: [], attack: ["combat"], defense: ["combat", "smithery", "leadership"] },
  bike: { move: ["piloting"], attack: ["combat", "piloting"], defense: ["leadership", "smithery"] },
  vehicle: PILOTED,
  subcapital: PILOTED,
  corvette: LED,
  frigate: LED,
  capital: LED,
};

export function typesOf({ unitTypes }: GroundBattle): ReadonlyMap<string, UnitType> {
  return new Map([...BUILT_IN_TYPES, ...unitTypes.map((type) => [type.id, type] as const)]);
}

export function typeOf(battle: GroundBattle, unit: GroundUnit): UnitType {
  const type = battle.unitTypes.find(({ id }) => id === unit.type) ?? BUILT_IN_TYPES.get(unit.type);
  if (!type) throw new Error(`A unit of the unknown type ${unit.type} was let through`);
  return type;
}

type Test = (battle: GroundBattle, unit: GroundUnit) => boolean;

export const hasTrait = (battle: GroundBattle, unit: GroundUnit, trait: Trait): boolean =>
  typeOf(battle, unit).traits.includes(trait);
export const isFoot: Test = (battle, unit) => typeOf(battle, unit).class === "infantry";
export const isAir: Test = (battle, unit) => !isFoot(battle, unit) && typeOf(battle, unit).class !== "vehicle";
export const isCapital: Test = (battle, unit) => ["frigate", "capital"].includes(typeOf(battle, unit).class);
export const isBike: Test = (battle, unit) =>
  typeOf(battle, unit).class === "vehicle" && hasTrait(battle, unit, "bike");
/** On foot, or on a bike that counts as infantry. */
export const isTroop: Test = (battle, unit) =>
  isFoot(battle, unit) || (unit.countsAs === "infantry" && isBike(battle, unit));
export const isInfantry: Test = (battle, unit) => unit.type !== "solo" && isTroop(battle, unit);

export function fullHp(battle: GroundBattle, unit: GroundUnit): number {
  return unit.declaredHp ?? (unit.loneRider && isBike(battle, unit) ? 1 : typeOf(battle, unit).hp);
}

export const masteryKey = (name: string): string => name.trim().toLowerCase().normalize();
export const ranksIn = (unit: GroundUnit, mastery: string): number =>
  unit.masteries.find(([name]) => name === mastery)?.[1] ?? 0;

/** The mastery that counts as Combat. It is Combat itself if the unit no longer has the designated one. */
export function combatMasteryOf(unit: GroundUnit): string {
  const { combatMastery } = unit;
  return combatMastery && ranksIn(unit, combatMastery) > 0 ? combatMastery : "combat";
}

interface MasteryBonus {
  readonly bonus: number;
  readonly mastery: string | null;
  readonly ranks: number;
}

export function masteryBonus(battle: GroundBattle, unit: GroundUnit, stat: StatName): MasteryBonus {
  let best: MasteryBonus = { bonus: 0, mastery: null, ranks: 0 };
  const most = stat === "move" ? MAX_MOVE_BONUS : Infinity;
  for (const listed of MASTERY_ROWS[isBike(battle, unit) ? "bike" : typeOf(battle, unit).class][stat]) {
    const mastery = listed === "combat" ? combatMasteryOf(unit) : listed;
    const ranks = ranksIn(unit, mastery);
    if (ranks > best.ranks) best = { bonus: Math.min(Math.ceil(ranks / 2), most), mastery, ranks };
  }
  return best;
}

function bonusTo(battle: GroundBattle, unit: GroundUnit, stat: StatName): number {
  const bonus = unit.masteries.length > 0 ? masteryBonus(battle, unit, stat).bonus : 0;
  return unit.effects.reduce((sum, effect) => (effect.stat === stat ? sum + effect.amount : sum), bonus);
}

export const attackOf = (battle: GroundBattle, unit: GroundUnit): number => bonusTo(battle, unit, "attack");
export const dcOf = (battle: GroundBattle, unit: GroundUnit): number => BASE_DC + bonusTo(battle, unit, "defense");

export function moveOf(battle: GroundBattle, unit: GroundUnit): number {
  return Math.max(0, Math.min(typeOf(battle, unit).move + bonusTo(battle, unit, "move"), MAX_MOVE + MAX_MOVE_BONUS));
}

/** In eighths of a circle: how far a unit may turn in any square, and how far once a turn. */
export interface Turning {
  readonly usual: number;
  readonly sharp: number;
}

/** Null for a unit that turns freely. */
export function turningOf(battle: GroundBattle, unit: GroundUnit): Turning | null {
  if (!battle.options.facing || isFoot(battle, unit) || hasTrait(battle, unit, "nimble")) return null;
  const unitClass = typeOf(battle, unit).class;
  if (isCapital(battle, unit)) return { usual: 1, sharp: 1 };
  if (unitClass === "corvette") return { usual: 1, sharp: ranksIn(unit, "leadership") ? 2 : 1 };
  return { usual: 2, sharp: ranksIn(unit, "piloting") ? 4 : 2 };
}

/** How far the unit may turn where it stands: freely in the square that it has just entered, or in place of moving. */
export function turnLimit(unit: GroundUnit, { usual, sharp }: Turning): number {
  return hasMark(unit, "mayTurn") && !hasMark(unit, "turnedSharply") ? sharp : usual;
}

export function angleBetween(a: number, b: number): number {
  const angle = Math.abs(a - b);
  return Math.min(angle, 8 - angle);
}
