import type { Battle } from "../../src/engine/battle";
import { choices, execute } from "../../src/public-engine";
import { actorIn, battleOf, HARDEST, moveIn, openingTurns, SCENARIOS, sound, type Scenario } from "./battles";
import { boardgameMoves } from "./boardgame";
import { atMost, format, MAX_GROWTH, type Row } from "./report";
import { median, medians, race, type Trial } from "./timing";
import { viewModelOf } from "./view-model";

export const SIZE = 200;
const LARGE_SIZE = 2000;
/** How many times faster than boardgame.io `execute` must be. */
const LEAST_LEAD = 3;
/** One frame at 60 a second, on a machine where boardgame.io's move takes 57 µs. */
const FRAME_YARDSTICKS = 290;
/** Six turns go through both sides and every kind of unit and place. */
const TURNS = 6;
const MOVES = 10 * TURNS;

/** A small battle is measured ten times over, so that both sizes do the same work and meet as much garbage collection. */
const repeated = <Value>(size: number, make: () => Value): Value[] => Array.from({ length: LARGE_SIZE / size }, make);

function moves(scenario: Scenario, size: number): Trial {
  const first = battleOf(scenario, size);
  const commands = openingTurns(first, MOVES).map((battle) => moveIn(scenario, battle));
  return () => openingTurns(first, MOVES).map((battle, index) => () => sound(execute(battle, commands[index])));
}

function turns(scenario: Scenario, size: number, work: (battle: Battle) => unknown): Trial {
  const first = battleOf(scenario, size);
  return () =>
    repeated(size, () => openingTurns(first, TURNS))
      .flat()
      .map((battle) => () => work(battle));
}

const choicesIn = (_scenario: Scenario, battle: Battle): unknown => choices(battle, actorIn(battle).id);

function firstChoices(scenario: Scenario): Trial {
  const first = battleOf(scenario, SIZE);
  return () => openingTurns(first, TURNS).map((battle) => () => choicesIn(scenario, battle));
}

function heapSize(): number {
  if (!globalThis.gc) throw new Error("Run the benchmark with `npm run bench`, which lets it collect garbage.");
  globalThis.gc();
  return process.memoryUsage().heapUsed;
}

/** Kilobytes that a battle keeps alive, with its caches and one view model. */
function memoryOf(scenario: Scenario, size: number): number {
  const before = heapSize();
  const kept = [1, 2, 3]
    .flatMap(() => repeated(size, () => battleOf(scenario, size)))
    .map((battle) => [battle, viewModelOf(scenario, battle)]);
  return (heapSize() - before) / kept.length / 1000;
}

/** The ratio is taken within each round, since a shared machine's speed changes from one second to the next. */
function growthRow(name: string, unit: string, measure: (scenario: Scenario) => number[][]): Row {
  const cells = SCENARIOS.map(measure).map((rounds) => {
    const growth = median(rounds.map(([small = NaN, large = NaN]) => large / small));
    return atMost(MAX_GROWTH, growth, "×", `${medians(rounds).map(format).join(" to ")} ${unit}`);
  });
  return { figure: `Growth of ${name}, 200 to 2,000 units`, target: `≤ ${MAX_GROWTH}×`, cells };
}

/** Races a trial for each rule set against boardgame.io. Gives each one's microseconds, and its cost in that one's moves. */
function againstBoardgame(trials: readonly Trial[]): { time: number; yardsticks: number }[] {
  const rounds = race([boardgameMoves(battleOf(SCENARIOS[0], SIZE).units, MOVES), ...trials]);
  const ratios = medians(rounds.map(([theirs = NaN, ...ours]) => ours.map((time) => time / theirs)));
  const [, ...times] = medians(rounds);
  return times.map((time, index) => ({ time, yardsticks: ratios[index] ?? NaN }));
}

export function engineRows(): Row[] {
  const sizes = [SIZE, LARGE_SIZE];
  const timed = (work: (scenario: Scenario, battle: Battle) => unknown) => (scenario: Scenario) =>
    race(sizes.map((size) => turns(scenario, size, (battle) => work(scenario, battle))));
  return [
    {
      figure: "Speed of `execute` against boardgame.io, 200 units",
      target: `≥ ${LEAST_LEAD}×`,
      cells: againstBoardgame(SCENARIOS.map((scenario) => moves(scenario, SIZE))).map(({ time, yardsticks }) => ({
        text: `${format(1 / yardsticks)}× (${format(time)} µs)`,
        missed: !(1 / yardsticks >= LEAST_LEAD),
      })),
    },
    {
      figure: "`choices` in the hardest battle, 200 units",
      target: `≤ ${FRAME_YARDSTICKS} yardsticks`,
      cells: againstBoardgame(HARDEST.map(firstChoices)).map(({ time, yardsticks }) =>
        atMost(FRAME_YARDSTICKS, yardsticks, "", `${format(time / 1000)} ms`),
      ),
    },
    growthRow("`execute`", "µs", (scenario) => race(sizes.map((size) => moves(scenario, size)))),
    growthRow("`choices`", "µs", timed(choicesIn)),
    growthRow("the view model", "µs", timed(viewModelOf)),
    growthRow("memory", "KB", (scenario) => [sizes.map((size) => memoryOf(scenario, size))]),
  ];
}
