import * as v from "valibot";
import { readOr } from "../../authority/records";
import { asFlags, pause, recordsOf } from "../module";
import { emit } from "./messages";

// One GM tab executes a combat's commands: the one that its `lease` flag names. The server orders writes, so all tabs
// agree on which. A tab keeps the lease while it answers, since Foundry has no compare-and-swap to make a handover safe.

const ANSWER_TIME = 2000;
/** Lets a rival's claim, or the last save of the tab before, arrive before the first command is judged. */
const SETTLING_TIME = 600;

const leaseSchema = v.object({ tab: v.string(), user: v.string() });

let tab: string | undefined;
export const thisTab = (): string => (tab ??= foundry.utils.randomID());

const pongs = new Map<string, number>();
const contests = new WeakMap<Combat, Promise<boolean>>();

/** The executing tab, if its GM is online. */
export function executorOf(combat: Combat): string | undefined {
  const lease = readOr(leaseSchema, recordsOf(combat), "lease", null);
  const user = game.users.get(lease?.user ?? "");
  return user?.active && user.isGM ? lease?.tab : undefined;
}

export const isExecutor = (combat: Combat): boolean => executorOf(combat) === thisTab();

export function notePong(from: string): void {
  pongs.set(from, (pongs.get(from) ?? 0) + 1);
}

async function answers(holder: string): Promise<boolean> {
  const before = pongs.get(holder);
  for (let attempt = 0; attempt < 2 && pongs.get(holder) === before; attempt++) {
    emit({ kind: "ping", tab: holder });
    await pause(ANSWER_TIME / 2);
  }
  return pongs.get(holder) !== before;
}

async function contest(combat: Combat.Stored, insist: boolean): Promise<boolean> {
  const holder = executorOf(combat);
  if (holder && !insist && ((await answers(holder)) || executorOf(combat) !== holder)) return false;
  if (!game.combats.has(combat.id)) return false;
  await combat.update(asFlags({ lease: JSON.stringify({ tab: thisTab(), user: game.user.id }) }));
  await pause(SETTLING_TIME);
  return isExecutor(combat);
}

/** Whether this tab executes for the combat, having taken over if the holder is gone or silent, or if told to `insist`. */
export function secureLease(combat: Combat.Stored, insist: boolean = false): Promise<boolean> {
  const running = contests.get(combat);
  if (running) return insist ? running.then(() => secureLease(combat, true)) : running;
  if (!game.user.isGM || isExecutor(combat)) return Promise.resolve(game.user.isGM);
  const started = contest(combat, insist)
    .catch(() => false)
    .finally(() => contests.delete(combat));
  contests.set(combat, started);
  return started;
}
