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
      const onFoot = { to, steps, barrier, exposes };
      if (walkable) place?.feet.push(onFoot);
      // What blocks sight reaches the ceiling, so a flyer takes it as a walker does.
      if (walkable || !blocksSight) place?.wings.push(blocksSight ? onFoot : { to, steps });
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

export interface Route {
  readonly to: string;
  readonly steps: number;
  readonly barriers: number;
  /** How many links on the way expose. */
  readonly exposures: number;
  /** How many zones at either end of those links hold a hostile unit. */
  readonly watched: number;
  /** How many hazards it enters. */
  readonly hazards: number;
  /** Its last link, and the route up to there. */
  readonly last?: { readonly edge: Edge; readonly after: Route };
}

export interface Traveller {
  readonly by: "feet" | "wings" | "sight";
  readonly speed?: number;
  /** The places in which hostiles stand. */
  readonly held?: Pick<ReadonlySet<string>, "has">;
  /** The places that take a step more to enter. */
  readonly difficult?: ReadonlySet<string>;
  readonly hazardous?: ReadonlySet<string>;
  /** The extra steps that a hazard costs when routes are compared. */
  readonly hazardSteps?: number;
}

export const directRoute = (to: string, steps: number): Route => ({
  to,
  steps,
  barriers: 0,
  exposures: 0,
  watched: 0,
  hazards: 0,
});

export const movesFor = ({ steps }: Route, speed: number): number => Math.ceil(steps / speed);

export function legsOf(route: Route): Edge[] {
  const legs: Edge[] = [];
  for (let { last } = route; last; last = last.after.last) legs.push(last.edge);
  return legs.reverse();
}

/** Both zones of each exposing link on the way. */
export function exposedPlaces(route: Route): string[] {
  const places: string[] = [];
  for (let part = route; part.last && part.exposures > 0; part = part.last.after) {
    if (part.last.edge.exposes) places.unshift(part.last.after.to, part.to);
  }
  return [...new Set(places)];
}

const costOf = (route: Route, speed: number): number => movesFor(route, speed) + route.barriers;

const compareRisks = (a: Route, b: Route): number =>
  a.barriers - b.barriers || a.exposures - b.exposures || a.watched - b.watched || a.hazards - b.hazards;

/** The route that costs least, and of several the safest. */
export function cheapest(routes: readonly Route[], speed: number): Route | undefined {
  return [...routes].sort((a, b) => costOf(a, speed) - costOf(b, speed) || compareRisks(a, b))[0];
}

/**
 * The one distance routine: the cheapest routes from a place. It searches only as far out as it has been asked.
 *
 * Moves are steps rounded up by speed, so costs do not add up link by link. Effort does: it is the steps, with a whole
 * Move's worth for each barrier. Routes are taken in order of effort. A later one to the same place is kept only if it
 * is safer and may yet come to the same cost, so a place keeps at most one route for each step of a Move.
 */
export class RouteSearch {
  private readonly speed: number;
  private readonly kept = new Map<string, Route[]>();
  /** The safest route to each place that is still to be taken, by effort. */
  private readonly queued = new Map<number, Map<string, Route>>();
  private effortReached = -1;

  constructor(
    private readonly places: Places,
    private readonly from: string,
    private readonly traveller: Traveller,
  ) {
    this.speed = traveller.speed ?? 1;
    this.queue(directRoute(from, 0));
  }

  to(place: string): Route | undefined {
    while (this.queued.size > 0 && !this.isSettled(place)) this.widen();
    return cheapest(this.kept.get(place) ?? [], this.speed);
  }

  /** A route to each place that can be reached, the nearest first. */
  toAll(): Route[] {
    while (this.queued.size > 0) this.widen();
    return [...this.kept.keys()].flatMap((place) => this.to(place) ?? []);
  }

  private effortOf({ steps, barriers }: Route): number {
    return steps + barriers * this.speed;
  }

  private isSettled(place: string): boolean {
    const routes = this.kept.get(place) ?? [];
    const [first] = routes;
    const isRiskless = routes.some(({ barriers, exposures, hazards }) => barriers + exposures + hazards === 0);
    return first !== undefined && (isRiskless || this.effortReached >= costOf(first, this.speed) * this.speed);
  }

  private isWorthKeeping(route: Route): boolean {
    const routes = this.kept.get(route.to) ?? [];
    const [first, safest] = [routes[0], routes[routes.length - 1]];
    if (!first || !safest) return true;
    return this.effortOf(route) < this.effortOf(first) + this.speed && compareRisks(route, safest) < 0;
  }

  private queue(route: Route): void {
    if (!this.isWorthKeeping(route)) return;
    const effort = this.effortOf(route);
    const alike = this.queued.get(effort) ?? new Map<string, Route>();
    const rival = alike.get(route.to);
    if (!rival || compareRisks(route, rival) < 0) alike.set(route.to, route);
    this.queued.set(effort, alike);
  }

  private widen(): void {
    const { by, held } = this.traveller;
    this.effortReached += 1;
    const routes = this.queued.get(this.effortReached)?.values() ?? [];
    this.queued.delete(this.effortReached);
    for (const route of routes) {
      if (!this.isWorthKeeping(route)) continue;
      this.kept.set(route.to, [...(this.kept.get(route.to) ?? []), route]);
      const place = this.places.get(route.to);
      const isBarred = place?.tight && route.to !== this.from && held?.has(route.to);
      if (place && !isBarred) for (const edge of place[by]) this.queue(this.extend(route, edge));
    }
  }

  private extend(route: Route, edge: Edge): Route {
    const { held, difficult, hazardous, hazardSteps = 0 } = this.traveller;
    const beside = edge.exposes ? [route.to, edge.to] : [];
    const hazards = hazardous?.has(edge.to) ? 1 : 0;
    return {
      to: edge.to,
      steps: route.steps + edge.steps + (difficult?.has(edge.to) ? 1 : 0) + hazards * hazardSteps,
      hazards: route.hazards + hazards,
      barriers: route.barriers + (edge.barrier ? 1 : 0),
      exposures: route.exposures + (edge.exposes ? 1 : 0),
      watched: route.watched + beside.filter((id) => held?.has(id)).length,
      last: { edge, after: route },
    };
  }
}
