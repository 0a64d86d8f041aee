import { seededRandom } from "../../support/virtual-clock.mjs";

export const TURN_ORDERS = ["initiative", "sides", "popcorn", "free"];

/** Each feature, and the share of fights that have it. Attacks, undo and redo are in all. */
export const FEATURES = {
  orders: 0.6,
  terrain: 0.6,
  flyers: 0.6,
  conditions: 0.6,
  hiding: 0.7,
  selfSeating: 0.6,
  buttons: 0.3,
  waitingHits: 0.6,
};

const CROWDED_FIGHT = 5;
const CROWD = { units: 200, clients: 30, commands: 150, features: Object.keys(FEATURES) };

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
    features: Object.keys(FEATURES).filter((name) => random() < FEATURES[name]),
    ...(number === CROWDED_FIGHT && CROWD),
  };
}
