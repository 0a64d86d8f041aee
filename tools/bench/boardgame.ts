import { createRequire } from "node:module";
import type { Unit } from "../../src/engine/battle";
import type { Trial } from "./timing";

interface State {
  readonly G: { units: { at: unknown }[] };
}

/** The part of boardgame.io that is used. Its own types need React's and Koa's. */
interface Library {
  InitializeGame(options: { game: object; numPlayers: number }): State;
  CreateGameReducer(options: { game: object }): (state: State, action: object) => State;
}

/** boardgame.io's reducer, on a game with these units whose only move sets one unit's place and checks nothing. */
export function boardgameMoves(units: readonly Unit[], count: number): Trial {
  // In any other mode it checks after each move that the state can be serialised, which is several times slower.
  process.env.NODE_ENV = "production";
  const library: Library = createRequire(import.meta.url)("boardgame.io/internal");
  const game = {
    setup: () => JSON.parse(JSON.stringify({ units })),
    moves: {
      move({ G }: State, index: number, at: string): void {
        const unit = G.units[index];
        if (unit) unit.at = at;
      },
    },
  };
  const reduce = library.CreateGameReducer({ game });
  const action = (index: number): object => ({
    type: "MAKE_MOVE",
    payload: { type: "move", args: [index, "elsewhere"], playerID: "0" },
  });
  const state = reduce(library.InitializeGame({ game, numPlayers: 2 }), action(count));
  if (state.G.units[count]?.at !== "elsewhere") throw new Error("boardgame.io did not make its move.");
  const calls = Array.from({ length: count }, (_, index) => action(index)).map((move) => () => reduce(state, move));
  return () => calls;
}
