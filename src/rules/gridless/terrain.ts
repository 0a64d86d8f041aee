import * as v from "valibot";
import type { Refusal } from "../../engine/result";
import { listOf } from "../../engine/schemas";
import { terrainEntries, type Terrain } from "../../engine/terrain-traits";
import type { Board } from "./board";
import { unknownPlace } from "./places";

const placeTerrainSchema = v.omit(v.object(terrainEntries), ["side"]);

export const placeTerrainEntries = placeTerrainSchema.entries;
export const placeTerrainListSchema = listOf(placeTerrainSchema);

export function refuseStrayTerrain(board: Board, terrain: readonly Terrain[]): Refusal | undefined {
  return terrain.map(({ at }) => unknownPlace(board, at)).find(Boolean);
}
