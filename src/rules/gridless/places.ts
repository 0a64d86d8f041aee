import * as v from "valibot";
import { memoize } from "../../engine/memoize";
import { invalid, type Refusal } from "../../engine/result";
import { listOf } from "../../engine/schemas";
import { terrainEntries, type Terrain } from "../../engine/vocabulary";
import { AWAY, traitsInForce, type Board, type Link } from "./board";

// Turns a board of circles, landmarks or zones into a graph of places.

export const CENTER = "center";
export const OPEN = "open";
export const SECTORS = 6;
/** The least depth of the Far ring, and the depth of the last ring. */
export const FAR = 2;
export const DEPTHS = 12;

export const ringPlace = (depth: number, sector: number): string => `ring:${depth}:${sector}`;

export function ringOf(at: unknown): { depth: number; sector: number } | undefined {
  const [, depth, sector] = /^ring:(\d+):(\d)$/.exec(String(at)) ?? [];
  return depth ? { depth: Number(depth), sector: Number(sector) } : undefined;
}

export const isFar = (depth: number = 0): boolean => depth >= FAR && depth < DEPTHS;

export interface Edge {
  readonly to: string;
  readonly steps: number;
  readonly barrier?: boolean | undefined;
  readonly exposes?: boolean | undefined;
}

export interface Place {
  readonly tight: boolean;
  readonly feet: Edge[];
  readonly wings: Edge[];
  readonly sight: Edge[];
}

export type Places = ReadonlyMap<string, Place>;

/** Away is always the last. */
export const placesOf = memoize((board: Board): Places => {
  const places = new Map<string, Place>();
  const add = (id: string, tight: boolean = false): unknown =>
    places.set(id, { tight, feet: [], wings: [], sight: [] });

  function link(a: string, b: string, steps: number = 1, traits: Partial<Link> = {}): void {
    const { barrier, exposes, impassable, oneWay, blocksSight, obstructs } = traits;
    const join = (from: string, to: string, walkable: boolean): void => {
      const place = places.get(from);
      const onFoot = walkable ? [{ to, steps, barrier, exposes }] : [];
      place?.feet.push(...onFoot);
      // What blocks sight reaches the ceiling, so a flyer takes it as a walker does.
      place?.wings.push(...(blocksSight ? onFoot : [{ to, steps }]));
      if (!blocksSight) place?.sight.push({ to, steps: obstructs ? steps + 1 : steps });
    };
    join(a, b, !impassable);
    join(b, a, !impassable && !oneWay);
  }

  if (board.method === "circles") {
    add(CENTER, true);
    for (let depth = 1; depth <= DEPTHS; depth++) {
      const ring = Array.from({ length: SECTORS }, (_, sector) => ringPlace(depth, sector));
      ring.forEach((id) => add(id));
      ring.forEach((id, sector) => {
        link(id, depth === 1 ? CENTER : ringPlace(depth - 1, sector));
        link(id, ringPlace(depth, (sector + 1) % SECTORS), depth);
      });
    }
  } else if (board.method === "landmarks") {
    add(OPEN);
    for (const { id } of board.landmarks) {
      add(`close:${id}`, true);
      add(`near:${id}`);
      link(`close:${id}`, `near:${id}`);
      link(`near:${id}`, OPEN);
    }
  } else {
    for (const { id } of board.zones) add(id);
    for (const traits of board.links) link(...traits.between, 1, traitsInForce(traits));
  }
  add(AWAY);
  return places;
});

export const isTight = (board: Board, place: string): boolean => placesOf(board).get(place)?.tight ?? false;

export function unknownPlace(board: Board, id: string): Refusal | undefined {
  return placesOf(board).has(id) ? undefined : invalid("unknownPlace", { id });
}

const placeTerrainSchema = v.omit(v.object(terrainEntries), ["side"]);

export const placeTerrainEntries = placeTerrainSchema.entries;
export const placeTerrainListSchema = listOf(placeTerrainSchema);

export function refuseStrayTerrain(board: Board, terrain: readonly Terrain[]): Refusal | undefined {
  return terrain.map(({ at }) => unknownPlace(board, at)).find(Boolean);
}
