import { seededRandom } from "../../support/virtual-clock.mjs";

export const TURN_ORDERS = ["initiative", "sides", "popcorn", "free"];

/** Attacks, undo and redo are in every fight. */
export const FEATURES = ["orders", "terrain", "flyers", "conditions", "hiding", "selfSeating", "waitingHits"];
const CHANCE_OF_A_FEATURE = 0.6;

/** Windows make a command cost three times as much, so one fight in five has them, and is shorter but has everything. */
const WITH_BUTTONS = { every: 5, plan: { commands: 150, features: [...FEATURES, "buttons"] } };
const CROWD = { number: 5, plan: { units: 200, clients: 30 } };

/** The settings of a night's fight, counted from 1. They depend on no other fight, so each can be played alone. */
export function planFight(rules, nightSeed, number) {
  const seed = nightSeed * 10_000 + number * 2;
  const random = seededRandom(seed);
  return {
    rules,
    seed,
    turnOrder: TURN_ORDERS[(nightSeed + number) % TURN_ORDERS.length],
    generation: random() < 0.5 ? 13 : 14,
    units: 12 + Math.floor(random() ** 3 * 29),
    clients: 5,
    commands: 250,
    features: FEATURES.filter(() => random() < CHANCE_OF_A_FEATURE),
    ...(number % WITH_BUTTONS.every === 0 && WITH_BUTTONS.plan),
    ...(number === CROWD.number && CROWD.plan),
  };
}
