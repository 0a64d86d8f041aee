import type { Places } from "./places";

export interface Route {
  readonly to: string;
  readonly steps: number;
  readonly barriers: number;
  /** Both zones of each exposing link on the way. */
  readonly exposedIn: readonly string[];
  /** How many of those hold a hostile. */
  readonly watched: number;
}

export type Routes = ReadonlyMap<string, readonly Route[]>;

export const directRoute = (to: string, steps: number): Route => ({
  to,
  steps,
  barriers: 0,
  exposedIn: [],
  watched: 0,
});

const isNoWorse = (a: Route, b: Route): boolean =>
  a.steps <= b.steps && a.barriers <= b.barriers && a.exposedIn.length <= b.exposedIn.length && a.watched <= b.watched;

/**
 * The one distance routine: the routes from a place, fewest links first. Hostiles stand in the `held` places.
 *
 * Moves are steps rounded up by speed, so costs do not add up link by link and no one route to a place is the best
 * start for all that lie beyond it. The search therefore keeps every route that no other beats on all counts.
 */
export function routesFrom(
  places: Places,
  from: string,
  by: "feet" | "sight",
  held: ReadonlySet<string> = new Set(),
): Routes {
  const queue = [directRoute(from, 0)];
  const found = new Map([[from, [...queue]]]);
  for (const route of queue) {
    const place = places.get(route.to);
    const isBarred = place?.tight && route.to !== from && held.has(route.to);
    if (!place || isBarred || !found.get(route.to)?.includes(route)) continue;
    for (const { to, steps, barrier, exposes } of place[by]) {
      const exposedIn = exposes ? [route.to, to] : [];
      const next = {
        to,
        steps: route.steps + steps,
        barriers: route.barriers + (barrier ? 1 : 0),
        exposedIn: [...route.exposedIn, ...exposedIn],
        watched: route.watched + exposedIn.filter((id) => held.has(id)).length,
      };
      const rivals = found.get(to) ?? [];
      if (rivals.some((rival) => isNoWorse(rival, next))) continue;
      found.set(to, [...rivals.filter((rival) => !isNoWorse(next, rival)), next]);
      queue.push(next);
    }
  }
  return found;
}

export const movesFor = ({ steps }: Route, speed: number): number => Math.ceil(steps / speed);

/** The route that costs least, and of several the safest. */
export function cheapest(routes: readonly Route[], speed: number): Route | undefined {
  const cost = (route: Route): number => movesFor(route, speed) + route.barriers;
  return [...routes].sort(
    (a, b) =>
      cost(a) - cost(b) || a.barriers - b.barriers || a.exposedIn.length - b.exposedIn.length || a.watched - b.watched,
  )[0];
}
