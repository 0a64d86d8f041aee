import { accept } from "../../src/authority/accept";
import { firstRecords, openLedger, type Ledger } from "../../src/authority/ledger";
import type { Battle } from "../../src/engine/battle";
import { choices, execute } from "../../src/public-engine";
import { actorIn, battleOf, HARDEST, moveIn, openingTurns, play, SCENARIOS, sound, type Scenario } from "./battles";
import { boardgameMoves } from "./boardgame";
import { atMost, format, FRAME_TIME, MAX_GROWTH, plain, type Cell, type Row } from "./report";
import { median, medians, race, type Trial } from "./timing";
import { GAMEMASTER, viewModelOf } from "./view-model";

export const SIZE = 200;
export const MAX_BYTES = 4000;
const LARGE_SIZE = 2000;
/** How many times faster than boardgame.io `execute` must be. */
const LEAST_LEAD = 3;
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

/** The largest write among the first 400 commands, which are a round, and among the 400 after the 2,000th. */
function writesOf(scenario: Scenario): Cell[] {
  const first = battleOf(scenario, SIZE);
  const records = firstRecords(first);
  let ledger: Ledger = sound(openLedger(records)).ledger;
  const commands = play(scenario, first);
  const sizes = Array.from({ length: 2400 }, (_, index) => {
    const order = { id: String(index).padStart(16, "0"), sender: GAMEMASTER, command: commands.next().value };
    const { changes, battle } = sound(sound(accept(ledger, order, "block")).complete([]));
    Object.assign(records, changes);
    ledger = { records, battle, head: JSON.parse(changes.head ?? "") };
    return Buffer.byteLength(JSON.stringify(changes));
  });
  return [sizes.slice(0, 400), sizes.slice(2000)].map((part) => atMost(MAX_BYTES, Math.max(...part), " B"));
}

export function engineRows(): Row[] {
  const rival = boardgameMoves(battleOf(SCENARIOS[0], SIZE).units, MOVES);
  const [theirs = NaN, ...ours] = medians(race([rival, ...SCENARIOS.map((scenario) => moves(scenario, SIZE))]));
  const hardest = medians(race(HARDEST.map(firstChoices)));
  const sizes = [SIZE, LARGE_SIZE];
  const timed = (work: (scenario: Scenario, battle: Battle) => unknown) => (scenario: Scenario) =>
    race(sizes.map((size) => turns(scenario, size, (battle) => work(scenario, battle))));
  const writes = SCENARIOS.map(writesOf);
  return [
    { figure: "boardgame.io's simplest move, 200 units", cells: SCENARIOS.map(() => plain(theirs, " µs")) },
    {
      figure: "`execute` of a move, 200 units",
      target: `≤ ${format(theirs / LEAST_LEAD)} µs`,
      cells: ours.map((time) => atMost(theirs / LEAST_LEAD, time, " µs")),
    },
    {
      figure: "`choices` in the hardest battle, 200 units",
      target: `≤ ${format(FRAME_TIME)} ms`,
      cells: hardest.map((time) => atMost(FRAME_TIME, time / 1000, " ms")),
    },
    growthRow("`execute`", "µs", (scenario) => race(sizes.map((size) => moves(scenario, size)))),
    growthRow("`choices`", "µs", timed(choicesIn)),
    growthRow("the view model", "µs", timed(viewModelOf)),
    growthRow("memory", "KB", (scenario) => [sizes.map((size) => memoryOf(scenario, size))]),
    ...["in the first round", "after 2,000 commands"].map((when, index) => ({
      figure: `Largest write ${when}`,
      target: `≤ ${format(MAX_BYTES)} B`,
      cells: writes.flatMap((cells) => cells[index] ?? []),
    })),
  ];
}
