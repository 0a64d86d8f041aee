import * as v from "valibot";
import type { Battle } from "../../engine/battle";
import { terrainAt, withTerrain } from "../../engine/terrain";
import { terrainListSchema, type Terrain } from "../../engine/terrain-traits";
import { check } from "../../rules";
import type { Command } from "../../rules/commands";
import { lineTerrainSchema } from "../../rules/lines/state";

// A scene's layout holds the terrain that a fight begins with. The fight then has its own, and leaves it to the scene.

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

const fitsBoard = (battle: Battle, { at, side }: Terrain): boolean => check(battle, setTerrainCommand({ at, side })).ok;

/** What the layout has for places that are not on this board, as under another method, is kept. */
export function withTerrainOf(battle: Battle, layout: unknown): unknown {
  if (!battle.terrain) return layout;
  const before = terrainIn(layout);
  const cleared = before.filter((entry) => fitsBoard(battle, entry)).map(({ at, side }) => ({ at, side }));
  const terrain = withTerrain(before, [...cleared, ...battle.terrain]);
  return JSON.stringify(terrain) === JSON.stringify(before) ? layout : { ...Object(layout), terrain };
}

/** What gives a battle the terrain of another scene's layout. */
export function terrainCommands(battle: Battle, layout: unknown): Command[] {
  const terrain = terrainIn(layout).filter((entry) => fitsBoard(battle, entry));
  const stale = (battle.terrain ?? []).filter((entry) => !terrainAt({ terrain }, entry));
  const fresh = terrain.filter((entry) => JSON.stringify(entry) !== JSON.stringify(terrainAt(battle, entry)));
  return [...stale.map(({ at, side }) => ({ at, side })), ...fresh].map((entry) => setTerrainCommand(entry));
}
