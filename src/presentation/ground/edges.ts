import type { GroundBattle, Square } from "../../rules/ground/state";

// Which edge of the board is each side's own.

export const EDGES = ["left", "right", "top", "bottom"] as const;
export type Edge = (typeof EDGES)[number];

const OPPOSITE = { left: "right", right: "left", top: "bottom", bottom: "top" } as const;

/** A unit that is already in the event. */
export interface Post {
  readonly side: string;
  readonly at: Square;
  readonly hidden?: boolean;
  /** Its side's edge at deployment, if that is known. By now it may have crossed the board. */
  readonly edge?: Edge;
}

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The distance to an edge, as a fraction of the board's size. */
function depthFrom({ board }: GroundBattle, edge: Edge, [x, y]: Square): number {
  const [across, down] = [(x + 0.5) / board.width, (y + 0.5) / board.height];
  return { left: across, right: 1 - across, top: down, bottom: 1 - down }[edge];
}

/** Each side's own edge: the one on record, or else one that is near to it and far from the other sides. */
export function edgesOf(battle: GroundBattle, posts: readonly Post[]): Map<string, Edge> {
  const sides = [...new Set(posts.map(({ side }) => side))].map((side) => {
    const own = posts.filter((post) => post.side === side);
    const at: Square = [mean(own.map(({ at }) => at[0])), mean(own.map(({ at }) => at[1]))];
    return { side, at, recorded: own.find(({ edge }) => edge)?.edge };
  });
  return new Map(
    sides.map(({ side, at, recorded }) => {
      const others = sides.filter((other) => other.side !== side);
      const remoteness = (edge: Edge): number =>
        2 * depthFrom(battle, edge, at) - (mean(others.map((other) => depthFrom(battle, edge, other.at))) || 0);
      return [side, recorded ?? EDGES.reduce((best, edge) => (remoteness(edge) < remoteness(best) ? edge : best))];
    }),
  );
}

/** A new side faces one that is there already, if it can. Past four sides, they share edges. */
function edgeForNewSide(held: readonly Edge[]): Edge {
  const facing = held.map((edge) => OPPOSITE[edge]);
  return [...facing, ...EDGES].find((edge) => !held.includes(edge)) ?? EDGES[held.length % EDGES.length] ?? "left";
}

/** The edges of the sides that are there, and of those that are about to arrive. */
export function edgesFor(battle: GroundBattle, arriving: readonly string[], posts: readonly Post[]): Map<string, Edge> {
  const edges = edgesOf(battle, posts);
  for (const side of arriving) if (!edges.has(side)) edges.set(side, edgeForNewSide([...edges.values()]));
  return edges;
}
