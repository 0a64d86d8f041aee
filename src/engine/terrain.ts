import type { Battle, Draft, Unit } from "./battle";
import type { BudgetedBattle, BudgetedUnit } from "./budget";
import type { Terrain, Traits } from "./vocabulary";

// Terrain belongs to a line or place. What it does to a unit is worked out from where that unit stands.

/** A line or place. A unit can be passed too, meaning the place where it stands. */
export interface Spot {
  readonly at: unknown;
  readonly side?: string | undefined;
}

type WithTerrain = Pick<Battle, "terrain">;

export function terrainAt({ terrain }: WithTerrain, spot: Spot): Terrain | undefined {
  return terrain?.find(({ at, side }) => at === spot.at && (side === undefined || side === spot.side));
}

function withoutBlanks({ at, side, ...traits }: Terrain): Terrain | undefined {
  const set = Object.entries(traits).filter(([, value]) => value);
  return set.length > 0 ? { at, ...(side && { side }), ...Object.fromEntries(set) } : undefined;
}

/** Each entry replaces its place's, and one with no traits clears it. */
export function withTerrain(terrain: readonly Terrain[], entries: readonly Terrain[]): Terrain[] {
  const byPlace = new Map([...terrain, ...entries].map((entry) => [`${entry.side} ${entry.at}`, entry]));
  return [...byPlace.values()].flatMap((entry) => withoutBlanks(entry) ?? []);
}

/** The `terrain` field of a new battle. It is left out if there is no terrain. */
export function terrainField(entries: readonly Terrain[]): { terrain?: Terrain[] } {
  const terrain = withTerrain([], entries);
  return terrain.length > 0 ? { terrain } : {};
}

function openTraitsOf(terrain: Terrain | undefined): Traits {
  const { at: _at, side: _side, gmNote: _gmNote, ...open } = terrain ?? { at: "" };
  return open;
}

/** Changing only the GM's note emits no event. */
export function setTerrain(draft: Draft<BudgetedBattle>, entry: Terrain): void {
  const { at, side } = entry;
  const before = openTraitsOf(terrainAt(draft.battle, entry));
  draft.set({ terrain: withTerrain(draft.battle.terrain ?? [], [entry]) });
  const traits = openTraitsOf(terrainAt(draft.battle, entry));
  if (JSON.stringify(traits) !== JSON.stringify(before))
    draft.emit({ type: "terrainSet", at, ...(side && { side }), traits });
}

/** The terrain around a target, unless the attacker stands in it too. */
export function terrainAround(battle: WithTerrain, target: Unit, attacker: Unit): Terrain | undefined {
  const terrain = terrainAt(battle, target);
  return terrain && terrain !== terrainAt(battle, attacker) ? terrain : undefined;
}

export const isHazard = (battle: WithTerrain, { side, aloft }: Unit, at: unknown): boolean =>
  !aloft && !!terrainAt(battle, { at, side })?.hazard;

/** Those of these places whose hazards the unit has yet to meet in this turn. */
export function hazardsAhead(battle: WithTerrain, unit: BudgetedUnit, places: readonly unknown[]): Terrain[] {
  if (unit.aloft || !battle.terrain) return [];
  return places
    .flatMap((at) => terrainAt(battle, { at, side: unit.side }) ?? [])
    .filter(({ at, hazard }) => hazard && !unit.budget.hazardsMet?.includes(at));
}

/** The hazards as details of a move's verdict. */
export function hazardDetails(hazards: readonly Terrain[]): { hazards?: string[] } {
  return hazards.length > 0 ? { hazards: hazards.map(({ at }) => at) } : {};
}

export function meetHazards(draft: Draft<BudgetedBattle>, id: string, places: readonly unknown[]): void {
  for (const { at, hazard = "" } of hazardsAhead(draft.battle, draft.unit(id), places)) {
    const { budget } = draft.unit(id);
    draft.update(id, { budget: { ...budget, hazardsMet: [...(budget.hazardsMet ?? []), at] } });
    draft.emit({ type: "hazard", unit: id, at, text: hazard });
  }
}

export function meetHazardsUnderfoot(draft: Draft<BudgetedBattle>, ids: readonly string[]): void {
  if (draft.battle.terrain) for (const id of ids) meetHazards(draft, id, [draft.unit(id).at]);
}
