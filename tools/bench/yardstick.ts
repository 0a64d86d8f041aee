// A time is never judged in milliseconds, which depend on the machine, but in moves of boardgame.io in the same run.
import { battleOf, SCENARIOS } from "./battles";
import { boardgameMoves } from "./boardgame";
import { format, type Row } from "./report";
import { medians, race } from "./timing";

const UNITS = 200;
const MOVES = 60;

/** The CPU milliseconds of boardgame.io's simplest move. A machine's speed drifts, so take it beside each measurement. */
export function yardstick(): number {
  const moves = boardgameMoves(battleOf(SCENARIOS[0], UNITS).units, MOVES);
  // The first race only warms the code up.
  race([moves]);
  const [microseconds = NaN] = medians(race([moves]));
  return microseconds / 1000;
}

/** A row for CPU milliseconds that have just been measured, and may be worth at most `limit` yardsticks. */
export function yardstickRow(figure: string, milliseconds: number, limit: number): Row {
  const yardsticks = milliseconds / yardstick();
  const text = `${format(milliseconds)} ms (${format(yardsticks)} yardsticks)`;
  return {
    table: "long",
    figure,
    target: `≤ ${format(limit)} yardsticks`,
    cells: [{ text, missed: !(yardsticks <= limit) }],
  };
}
