import * as v from "valibot";
import type { Battle } from "../../engine/battle";
import { withTerrain } from "../../engine/terrain";
import { terrainListSchema, type Terrain } from "../../engine/terrain-traits";
import { check } from "../../rules";
import type { Command } from "../../rules/commands";
import { lineTerrainSchema } from "../../rules/lines/state";

// Terrain as a scene's layout holds it.

const layoutSchema = v.object({ terrain: terrainListSchema });

export function terrainIn(layout: unknown): Terrain[] {
  const read = v.safeParse(layoutSchema, layout);
  return read.success ? read.output.terrain : [];
}

/** A line's entry has a side, and a place's has none. */
export function setTerrainCommand({ side, ...entry }: Terrain): Command {
  const line = v.safeParse(lineTerrainSchema, { ...entry, side });
  return line.success ? { ...line.output, type: "setTerrain" } : { ...entry, type: "setTerrain" };
}

const spotKey = ({ at, side }: Terrain): string => `${side} ${at}`;
const fitsBoard = (battle: Battle, { at, side }: Terrain): boolean => check(battle, setTerrainCommand({ at, side })).ok;

/** The entries that turn one terrain into another. One with no traits clears its place. */
export function terrainChanges(before: readonly Terrain[], after: readonly Terrain[]): Terrain[] {
  const cleared = before.map(({ at, side }) => ({ at, ...(side && { side }) }));
  const textsOf = (terrain: readonly Terrain[]): Map<string, string> =>
    new Map(withTerrain([], terrain).map((entry) => [spotKey(entry), JSON.stringify(entry)]));
  const [was, now] = [textsOf(before), textsOf(after)];
  const latest = new Map([...cleared, ...after].map((entry) => [spotKey(entry), entry]));
  return [...latest].flatMap(([key, entry]) => (was.get(key) === now.get(key) ? [] : entry));
}

const terrainOnBoard = (battle: Battle, layout: unknown): Terrain[] =>
  terrainIn(layout).filter((entry) => fitsBoard(battle, entry));

/** The layout with the battle's terrain. Entries for places not on this board, as under another method, are kept. */
export function withTerrainOf(battle: Battle, layout: unknown): unknown {
  const changes = battle.terrain ? terrainChanges(terrainOnBoard(battle, layout), battle.terrain) : [];
  return changes.length > 0 ? { ...Object(layout), terrain: withTerrain(terrainIn(layout), changes) } : layout;
}

/** The commands that give a battle the terrain of another scene's layout. */
export const terrainCommands = (battle: Battle, layout: unknown): Command[] =>
  terrainChanges(battle.terrain ?? [], terrainOnBoard(battle, layout)).map(setTerrainCommand);
