import { battlefieldOf, fightOf, storedProblem } from "../fights";
import { MODULE_ID } from "../module";
import { secureLease } from "../net/lease";
import { enqueue } from "../net/queue";
import { catchUp } from "./catch-up";
import { mirrorStatus } from "./mirror";
import { placeTokens } from "./tokens";

/** Foundry reports one change in several hooks, and passes through wrong turns while it sorts the tracker. */
const GATHERING_TIME = 60;
/** A game system damages an area's victims one by one. They count as one effect while they come this close. */
const CASUALTY_TIME = 800;
const RETRY_TIME = 2000;
const MOST_RETRIES = 5;

interface Timers {
  pass?: ReturnType<typeof setTimeout> | undefined;
  casualties?: ReturnType<typeof setTimeout> | undefined;
  failures: number;
}

const timers = new WeakMap<Combat, Timers>();

function timersOf(combat: Combat): Timers {
  const known = timers.get(combat) ?? { failures: 0 };
  timers.set(combat, known);
  return known;
}

function needsKeepingUp(combat: Combat.Stored): boolean {
  return game.user.isGM && game.combats.has(combat.id) && battlefieldOf(combat) !== undefined && !storedProblem(combat);
}

async function pass(combat: Combat.Stored, state: Timers): Promise<void> {
  if (!needsKeepingUp(combat) || !(await secureLease(combat))) return;
  await enqueue(combat, async () => {
    if (!(await catchUp(combat, state.casualties === undefined))) throw new Error("The battle could not be saved");
    const fight = fightOf(combat);
    if (fight) await mirrorStatus(fight);
  });
  // Outside the queue, so that no command waits for an animation.
  const fight = fightOf(combat);
  if (fight) await placeTokens(fight);
  state.failures = 0;
}

/** On a GM's tab, soon brings battle, tracker and tokens in step. Safe to call at any time and any number of times. */
export function keepUp(combat: Combat.Stored): void {
  if (!game.user.isGM) return;
  const state = timersOf(combat);
  if (state.pass !== undefined || !needsKeepingUp(combat)) return;
  state.pass = setTimeout(() => {
    state.pass = undefined;
    pass(combat, state).catch((error: unknown) => {
      console.warn(`${MODULE_ID} |`, error);
      if (++state.failures <= MOST_RETRIES) setTimeout(() => keepUp(combat), RETRY_TIME);
    });
  }, GATHERING_TIME);
}

export function expectCasualties(combat: Combat.Stored): void {
  if (!needsKeepingUp(combat)) return;
  const state = timersOf(combat);
  clearTimeout(state.casualties);
  state.casualties = setTimeout(() => {
    state.casualties = undefined;
    keepUp(combat);
  }, CASUALTY_TIME);
}
