import { distance, isOnBoard, keyOf, stepFrom, STEPS } from "../grid";
import type { GroundBattle, Square } from "../state";
import type { Field } from "./field";

/** On a larger board, units steer by the straight line. */
const MOST_SQUARES = 40_000;

function flood(battle: GroundBattle, barred: readonly Square[], goals: readonly Square[]): Int32Array {
  const { width, height } = battle.board;
  const steps = new Int32Array(width * height).fill(-1);
  for (const at of barred) if (isOnBoard(battle, at)) steps[keyOf(battle, at)] = width * height;
  let frontier = goals.filter((at) => isOnBoard(battle, at));
  for (const at of frontier) steps[keyOf(battle, at)] = 0;
  for (let taken = 1; frontier.length > 0; taken++) {
    const next: Square[] = [];
    for (const from of frontier) {
      for (let heading = 0; heading < STEPS.length; heading += battle.options.diagonals) {
        const at = stepFrom(from, heading);
        if (!isOnBoard(battle, at) || steps[keyOf(battle, at)] !== -1) continue;
        steps[keyOf(battle, at)] = taken;
        next.push(at);
      }
    }
    frontier = next;
  }
  return steps;
}

/** From a square, the steps to the nearest goal, round whatever is blocked. */
export function stepsTowards({ battle, self }: Field, goals: readonly Square[]): (from: Square) => number {
  const { board, obstacles } = battle;
  const straight = (from: Square): number => {
    let least = Infinity;
    for (const goal of goals) least = Math.min(least, distance(battle, from, goal));
    return goals.length > 0 ? least : 0;
  };
  const barred = [...board.blocked, ...obstacles.map(({ at }) => at)];
  if (self.isAir || barred.length === 0 || board.width * board.height > MOST_SQUARES) return straight;
  const steps = flood(battle, barred, goals);
  return (from) => {
    const taken = steps[keyOf(battle, from)] ?? -1;
    return taken < 0 ? straight(from) : taken;
  };
}
