import type { Battle } from "../../src/engine/battle";
import { MAX_UNITS } from "../../src/engine/schemas";
import { estimateOdds } from "../../src/public-engine";
import { startTally } from "../../src/rules/odds";
import { SCENARIOS, sound } from "./battles";
import { irregularBattle } from "./irregular-battles";
import { MIXED, winRate, type Match } from "./mirror-match";
import { format, waitRow, type Row } from "./report";
import { cpuTimeOf, median } from "./timing";
import { yardstickRow } from "./yardstick";

/**
 * In yardsticks, what a fight of `fightTime` cost in release 1.0.0's `dist/engine.js`, on battles made from the same
 * setups. It is the median of three passes after one to warm up, each with a yardstick taken beside it.
 */
const RELEASED_FIGHT = 14_200;
const LEAST_GAIN = 4;
const SEEDS = [11, 12, 13];
/** The commands that are timed at each size, after as many to warm up: about a round of 200 units. */
const COMMANDS = 500;

const battleOf = (size: number, seed: number): Battle => irregularBattle(SCENARIOS[2], size, seed);

/** The CPU milliseconds of one fight among 200 units: the mean of the battles, in the middle one of several passes. */
async function fightTime(): Promise<number> {
  const battles = SEEDS.map((seed) => battleOf(200, seed));
  const pass = (): void => battles.forEach((battle) => sound(estimateOdds(battle, { runs: 1, seed: 1 })));
  // The first pass only warms the code up.
  pass();
  const times: number[] = [];
  while (times.length < 5) times.push(await cpuTimeOf(pass));
  return median(times) / battles.length;
}

/** A host counts in slices, and can stop between any two commands. So one command is the least that it must wait. */
async function commandTime(size: number): Promise<number> {
  const times: number[] = [];
  for (const seed of SEEDS) {
    const { steps } = startTally(battleOf(size, seed), Infinity, seed);
    const play = (): void => {
      for (let step = 0; step < COMMANDS; step++) steps.next();
    };
    play();
    times.push((await cpuTimeOf(play)) / COMMANDS);
  }
  return median(times);
}

const FIGHTS_PER_MATCH = 40;
const LEAST_WINS = 85;
const USUAL_MATCH: Match = { types: MIXED, width: 16, height: 12, turnOrder: "initiative" };
const MATCHES: readonly Match[] = [
  USUAL_MATCH,
  { ...USUAL_MATCH, turnOrder: "sides" },
  { ...USUAL_MATCH, width: 10, height: 10 },
  { ...USUAL_MATCH, width: 24, height: 16 },
  { ...USUAL_MATCH, width: 24, height: 16, turnOrder: "sides" },
];

function winsRow(): Row {
  const rates = MATCHES.map((match) => 100 * winRate(match, FIGHTS_PER_MATCH));
  const mean = rates.reduce((sum, rate) => sum + rate) / rates.length;
  const text = `${format(mean)}% (least ${format(Math.min(...rates))}%)`;
  return {
    table: "long",
    figure: "Mirror matches that the tactics win",
    target: `≥ ${LEAST_WINS}%`,
    cells: [{ text, missed: mean < LEAST_WINS }],
  };
}

export async function oddsRows(): Promise<Row[]> {
  const fight = yardstickRow("Odds: one simulated fight of 200 units", await fightTime(), RELEASED_FIGHT / LEAST_GAIN);
  const commands = [await commandTime(15), await commandTime(200), await commandTime(MAX_UNITS)];
  return [fight, waitRow("Odds: one simulated command", commands, MAX_UNITS), winsRow()];
}
