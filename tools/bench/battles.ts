import type { Battle, Unit } from "../../src/engine/battle";
import type { Result } from "../../src/engine/result";
import { actingUnits } from "../../src/engine/turns";
import { boardOf } from "../../src/presentation/gridless/layout";
import { check, createBattle, execute } from "../../src/public-engine";
import type { Command } from "../../src/rules";
import type { Square } from "../../src/rules/ground/state";

export const CELL = 100;

/** A battle of any size under one rule set, in which every unit has a legal move and enemies to aim at. */
export interface Scenario {
  readonly title: string;
  readonly rules: string;
  readonly layout?: object;
  readonly unitTypes?: object;
  board?(size: number): unknown;
  /** A unit's own fields. `rank` counts within its side. */
  recruit(rank: number, isAlly: boolean, size: number): object;
  /** The first that is legal is taken. */
  destinations(at: unknown): (string | Square)[];
}

/** Squares along each edge of the map: four squares to a unit. */
export const edgeFor = (size: number): number => 2 * Math.ceil(Math.sqrt(size));

export const LINES = ["front", "rear", "far"];
export const ZONES = ["a", "b", "c", "d", "e", "f"];
const GROUND_TYPES = ["infantry", "tank", "walker"];

const zones = {
  method: "zones",
  zones: ZONES.map((id, index) => ({ id, name: id, x: index * 16, y: 0, width: 16, height: 100 })),
  links: ZONES.slice(1).map((id, index) => ({ between: [ZONES[index], id] })),
};

const lines: Scenario = {
  title: "Battle-Grid",
  rules: "lines",
  recruit: (rank) => ({ at: LINES[rank % 3] }),
  destinations: (at) => (at === "rear" ? ["front"] : ["rear"]),
};

const gridless: Scenario = {
  title: "Gridless",
  rules: "gridless",
  layout: zones,
  board: () => boardOf(zones),
  recruit: (rank, isAlly) => ({ at: ZONES[(isAlly ? 0 : 3) + (rank % 3)] }),
  destinations: (at) => ({ a: ["b"], b: ["c"], c: ["b"], d: ["e"], e: ["d"], f: ["e"] })[String(at)] ?? [],
};

const ground: Scenario = {
  title: "Ground Grid",
  rules: "ground",
  board: (size) => ({ width: edgeFor(size), height: edgeFor(size) }),
  // The sides stand in ranks from the middle outwards, with a free square between any two units.
  recruit(rank, isAlly, size) {
    const perRank = edgeFor(size) / 2;
    const depth = 2 * Math.floor(rank / perRank);
    return {
      type: GROUND_TYPES[rank % 3],
      at: [isAlly ? perRank - 1 - depth : perRank + depth, 2 * (rank % perRank)],
    };
  },
  destinations(at) {
    const [x, y] = Array.isArray(at) ? at : [];
    return [1, -1, 0].map((step): Square => [x + (step ? 0 : 1), y + step]);
  },
};

export const SCENARIOS = [lines, gridless, ground] as const;

/** Under each rule set, the battle with the most to search: the 73 places of the circles, and fast artillery. */
export const HARDEST: readonly Scenario[] = [
  lines,
  {
    ...gridless,
    board: () => ({ method: "circles" }),
    recruit: (rank, isAlly) => ({ at: isAlly ? "center" : `ring:${1 + (rank % 3)}:${rank % 6}` }),
  },
  {
    ...ground,
    unitTypes: { artillery: { move: 8 } },
    recruit: (rank, isAlly, size) => ({ ...ground.recruit(rank, isAlly, size), type: "artillery" }),
  },
];

export function sound<Value extends object>(result: Result<Value>): Value {
  if (!result.ok) throw new Error(`The benchmark's battle was refused: ${JSON.stringify(result.error)}`);
  return result;
}

export function battleOf(scenario: Scenario, size: number, options: object = {}): Battle {
  const units = Array.from({ length: size }, (_, index) => ({
    id: `unit${String(index).padStart(12, "0")}`,
    name: `Unit ${index + 1}`,
    side: index % 2 ? "enemies" : "allies",
    initiative: size - index,
    ...scenario.recruit(Math.floor(index / 2), index % 2 === 0, size),
  }));
  const { rules, unitTypes } = scenario;
  return sound(createBattle({ rules, options, unitTypes, board: scenario.board?.(size), units })).battle;
}

export function actorIn(battle: Battle): Unit {
  const [unit] = actingUnits(battle);
  if (!unit) throw new Error("Nobody is acting in the benchmark's battle.");
  return unit;
}

export const endTurn = (battle: Battle): Command => ({ type: "endTurn", unit: actorIn(battle).id });

/** A legal move of the acting unit that nobody has to answer. */
export function moveIn(scenario: Scenario, battle: Battle): Command | undefined {
  const { id, at } = actorIn(battle);
  const moves = scenario.destinations(at).map((to) => ({ type: "move", unit: id, to }) as Command);
  return moves.find((move) => {
    const verdict = check(battle, move);
    return verdict.ok && !(Array.isArray(verdict.provokes) && verdict.provokes.length > 0);
  });
}

/** Plays on: each unit moves if it can, and ends its turn. */
export function* play(scenario: Scenario, first: Battle): Generator<Command, never> {
  for (let battle = first; ;) {
    for (const command of [moveIn(scenario, battle) ?? [], endTurn(battle)].flat()) {
      yield command;
      battle = sound(execute(battle, command)).battle;
    }
  }
}

/** The battle at the start of its first turns. Each is a new object, so nothing worked out for another is cached. */
export function openingTurns(first: Battle, count: number): Battle[] {
  let battle = first;
  return Array.from({ length: count }, () => {
    battle = sound(execute(battle, endTurn(battle))).battle;
    return battle;
  });
}
