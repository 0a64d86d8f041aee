import { takesTurns } from "../../engine/battle";
import { terrainAt } from "../../engine/terrain";
import type { Board } from "./board";
import { FAR, OPEN, placesOf, ringPlace, SECTORS } from "./places";
import { RouteSearch } from "./routes";
import type { GridlessBattle } from "./state";

/** Places with no way there and back may strand a side, so they rank as less than a step apart. */
const UNLINKED = 0.5;

/** The circles' centre is the party's by the rules. Close to a landmark, a whole side would be one huddle. */
function candidatesOn(board: Board): string[] {
  if (board.method === "zones") return board.zones.map(({ id }) => id);
  if (board.method === "circles") return Array.from({ length: SECTORS }, (_, sector) => ringPlace(FAR, sector));
  const near = board.landmarks.map(({ id }) => `near:${id}`);
  return near.length < 2 ? [OPEN, ...near] : near;
}

/** The last of the items that score highest. */
function bestOf<Item>(items: readonly Item[], score: (item: Item) => number): Item | undefined {
  const scores = items.map(score);
  return items[scores.lastIndexOf(scores.reduce((a, b) => Math.max(a, b), 0))];
}

/**
 * Where each side starts. The party and its first rival get the two places that are farthest apart on foot, or the
 * first and the last if none are linked. Each further side gets the place farthest from those that are taken.
 */
export function startingPlaces(battle: GridlessBattle): Map<string, string | undefined> {
  const all = candidatesOn(battle.board);
  const safe = all.filter((at) => !terrainAt(battle, { at })?.hazard);
  const places = safe.length < 2 ? all : safe;
  const searches = new Map(places.map((at) => [at, new RouteSearch(placesOf(battle.board), at, { by: "feet" })]));
  const apart = (a: string, b: string): number => {
    const [there, back] = [searches.get(a)?.to(b), searches.get(b)?.to(a)];
    return there && back ? Math.max(there.steps, back.steps) : UNLINKED;
  };
  const pairs = places.flatMap((b, index) =>
    places
      .slice(0, index)
      .reverse()
      .map((a) => [a, b] as const),
  );
  const taken = [...(bestOf(pairs, ([a, b]) => apart(a, b)) ?? places)];

  const fighters = battle.units.filter(takesTurns);
  const sides = [...new Set(["allies", "enemies", ...fighters.map(({ side }) => side).sort()])].filter((side) =>
    fighters.some((unit) => unit.side === side),
  );
  // A unit that the GM has already put at one end claims it for its side.
  if (fighters.some(({ side, at, preset }) => (at ?? preset) === taken[side === sides[0] ? 1 : 0])) taken.reverse();
  while (taken.length < Math.min(sides.length, places.length))
    taken.push(bestOf(places, (at) => Math.min(...taken.map((other) => apart(other, at)))) ?? "");
  return new Map(sides.map((side, index) => [side, taken[index % taken.length]]));
}
