import { read } from "../../systems/read";
import { callIfAny } from "../core/call-if-any";
import { comparePositions, positionOf, rowAt, type Position } from "./tracker";

// pf2e before version 8 and 13th Age ignore Foundry's turn events. They watch the tracker, so they see only the row
// that it leaves and the row that it reaches, and must be told of any other turn.

export interface Move {
  readonly from: Position;
  readonly to: Position;
  readonly left: Combatant | undefined;
  readonly reached: Combatant | undefined;
  /** Whether `combatTurn` or `combatRound` was fired for this move. */
  readonly firedHook: boolean;
}

/** Each tells the game system of a turn, unless it has already seen that from the tracker's move. */
interface Handlers {
  end(row: Combatant): Promise<unknown>;
  start(row: Combatant): Promise<unknown>;
}

/** Before version 8, pf2e acts on a move down the tracker, and gives a combatant one start and one end a round. */
function pf2eHandlers({ from, to, left, reached }: Move): Handlers {
  const isHeard = comparePositions(to, from) > 0;
  const isDue = (row: Combatant, flag: string, round: number): boolean => read(row, `flags.pf2e.${flag}`) !== round;
  return {
    end: async (row) =>
      !(isHeard && row === left) &&
      isDue(row, "roundOfLastTurnEnd", from.round) &&
      callIfAny(row, "endTurn", { round: from.round }),
    start: async (row) =>
      !(isHeard && row === reached) && isDue(row, "roundOfLastTurn", to.round) && callIfAny(row, "startTurn"),
  };
}

/** 13th Age ends `combatant`'s turn and starts `nextCombatant`'s. It reads both after an await, so it gets a proxy. */
function thirteenthAgeHandlers(combat: Combat, { from, to, left, reached, firedHook }: Move): Handlers {
  function fire(round: number, combatant?: Combatant, nextCombatant?: Combatant): boolean {
    const values = { round, combatant, nextCombatant };
    const get = (_combat: Combat, key: string): unknown => {
      const value: unknown = Reflect.get(Object.hasOwn(values, key) ? values : combat, key);
      return typeof value === "function" ? value.bind(combat) : value;
    };
    return Hooks.callAll(
      "combatTurn",
      new Proxy(combat, { get }),
      { round, turn: to.turn ?? 0 },
      { direction: 1, advanceTime: 0 },
    );
  }
  return {
    end: async (row) => !(firedHook && row === left) && fire(from.round, row),
    start: async (row) => !(firedHook && row === reached) && fire(to.round, undefined, row),
  };
}

export function ownHandlers(combat: Combat, move: Move): Handlers | undefined {
  const { id, version } = game.system;
  if (id === "archmage") return thirteenthAgeHandlers(combat, move);
  return id === "pf2e" && parseInt(version) < 8 ? pf2eHandlers(move) : undefined;
}

/** For 13th Age: while `work` runs, `nextCombatant` is the row at `to`, instead of the row below the current one. */
export async function withNextCombatant<Value>(
  combat: Combat,
  to: Position,
  work: () => Promise<Value>,
): Promise<Value> {
  if (game.system.id !== "archmage") return work();
  const [from, row] = [positionOf(combat), rowAt(combat, to)];
  const get = (): unknown =>
    comparePositions(positionOf(combat), from) === 0
      ? row
      : Reflect.get(Object.getPrototypeOf(combat), "nextCombatant", combat);
  Object.defineProperty(combat, "nextCombatant", { configurable: true, get });
  return work().finally(() => Reflect.deleteProperty(combat, "nextCombatant"));
}
