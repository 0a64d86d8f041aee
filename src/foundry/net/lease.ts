import { asFlags, pause } from "../module";
import { leaseOf } from "./fence";
import { emit } from "./messages";
import { within } from "./within";

// One GM tab executes a combat's commands: the one whose term its `lease` record names. The server orders writes, so
// all tabs agree on which. Each claim starts a new term, which voids whatever was meant for an earlier one.

const ANSWER_TIME = 2000;

const ownTerms = new WeakMap<Combat, string>();
const contests = new WeakMap<Combat, Promise<boolean>>();
const answered = new Set<string>();

/** The executing tab's term, if its GM is online. */
export function termOf(combat: Combat): string | undefined {
  const lease = leaseOf(combat);
  const user = game.users.get(lease?.user ?? "");
  return user?.active && user.isGM ? lease?.term : undefined;
}

export const isExecutor = (combat: Combat, term = termOf(combat)): boolean =>
  term !== undefined && term === ownTerms.get(combat) && term === termOf(combat);

/** This tab writes no more until a new claim has gone through, and with it all that the tab sent before. */
export const resign = (combat: Combat): boolean => ownTerms.delete(combat);

export const notePong = (term: string): unknown => answered.add(term);

async function answers(combat: Combat.Stored, term: string): Promise<boolean> {
  answered.delete(term);
  for (let attempt = 0; attempt < 2 && !answered.has(term); attempt++) {
    emit({ kind: "ping", combat: combat.id, term });
    await pause(ANSWER_TIME / 2);
  }
  return answered.has(term);
}

async function contest(combat: Combat.Stored, insist: boolean): Promise<boolean> {
  const rival = termOf(combat);
  if (rival && !insist && ((await answers(combat, rival)) || termOf(combat) !== rival)) return false;
  if (!game.combats.has(combat.id)) return false;
  const term = foundry.utils.randomID();
  ownTerms.set(combat, term);
  await within<unknown>(combat.update(asFlags({ lease: JSON.stringify({ term, user: game.user.id }) })));
  return isExecutor(combat);
}

/**
 * Whether this tab executes for the combat, having taken over if the holder is gone or silent, or if told to `insist`.
 * Rejects if the claim cannot be saved.
 */
export async function secureLease(combat: Combat.Stored, insist: boolean = false): Promise<boolean> {
  while (contests.has(combat)) await contests.get(combat);
  if (!game.user.isGM || isExecutor(combat)) return game.user.isGM;
  const started = contest(combat, insist).finally(() => contests.delete(combat));
  contests.set(combat, started);
  return started;
}
