import { battlefieldOf, fightOf, storedProblem, type Fight } from "../fights";
import { MODULE_ID, pause } from "../module";
import { isExecutor, secureLease } from "../net/lease";
import { enqueue } from "../net/queue";
import { catchUp } from "./catch-up";
import { mirrorStatus } from "./mirror";
import { placeTokens } from "./placement";

/** Foundry reports one change in several hooks, and passes through wrong turns while it sorts the tracker. */
const GATHERING_TIME = 60;
/** A game system damages an area's victims one by one. They count as one effect while they come this close. */
const CASUALTY_TIME = 800;
const RETRY_TIME = 500;
const MOST_RETRIES = 10;

const running = new WeakSet<Combat>();
const due = new WeakSet<Combat>();
const casualtyTimers = new WeakMap<Combat, ReturnType<typeof setTimeout>>();

function needsKeepingUp(combat: Combat.Stored): boolean {
  return game.user.isGM && game.combats.has(combat.id) && battlefieldOf(combat) !== undefined && !storedProblem(combat);
}

async function pass(combat: Combat.Stored): Promise<void> {
  if (!needsKeepingUp(combat) || !(await secureLease(combat))) return;
  const ownFight = (): Fight | undefined => (isExecutor(combat) ? fightOf(combat) : undefined);
  await enqueue(combat, async () => {
    if (!(await catchUp(combat, !casualtyTimers.has(combat)))) throw new Error("The battle could not be saved");
    const fight = ownFight();
    if (fight) await mirrorStatus(fight);
  });
  // Outside the queue, so that no command waits for an animation.
  const fight = ownFight();
  if (fight) await placeTokens(fight);
}

async function passWhileDue(combat: Combat.Stored): Promise<void> {
  running.add(combat);
  for (let failures = 0; due.has(combat);) {
    await pause(failures > 0 ? RETRY_TIME : GATHERING_TIME);
    due.delete(combat);
    try {
      await pass(combat);
      failures = 0;
    } catch (error) {
      console.warn(`${MODULE_ID} |`, error);
      if (++failures <= MOST_RETRIES) due.add(combat);
    }
  }
  running.delete(combat);
}

/** On a GM's tab, soon brings battle, tracker and tokens in step. Safe to call at any time and any number of times. */
export function keepUp(combat: Combat.Stored): void {
  if (due.has(combat) || !needsKeepingUp(combat)) return;
  due.add(combat);
  if (!running.has(combat)) void passWhileDue(combat);
}

export function expectCasualties(combat: Combat.Stored): void {
  if (!needsKeepingUp(combat)) return;
  clearTimeout(casualtyTimers.get(combat));
  const timer = setTimeout(() => {
    casualtyTimers.delete(combat);
    keepUp(combat);
  }, CASUALTY_TIME);
  casualtyTimers.set(combat, timer);
}
