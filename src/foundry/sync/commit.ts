import { textAt, type Changes } from "../../authority/records";
import type { Save } from "../../authority/saves";
import { fightOf, type Fight } from "../fights";
import { asFlags, inBackground, MODULE_ID } from "../module";
import { isSpoiled, savedRecords, stamped } from "../net/fence";
import { isExecutor } from "../net/lease";
import { postCard } from "./chat";
import { announceMove, positionAfter, seenChange, seenPosition, trackerMove, type Position } from "./tracker";

interface Extras {
  readonly roll?: Roll | undefined;
  readonly notes?: Changes | undefined;
  readonly position?: Position | undefined;
}

/** One update, so that records and tracker never disagree. Says whether the records now hold the changes. */
export async function write(combat: Combat.Stored, changes: Changes, position?: Position): Promise<boolean> {
  if (!isExecutor(combat) || !game.combats.has(combat.id)) return false;
  const all = { ...changes, ...(position && seenChange(combat, position)) };
  // A void save may have moved the tracker too.
  const to = position ?? (isSpoiled(combat) ? seenPosition(combat) : undefined);
  const move = to && trackerMove(combat, to);
  if (position && move) announceMove(combat, move);
  try {
    await combat.update({ ...asFlags(stamped(combat, all)), ...move?.data }, move?.options);
  } catch (error) {
    console.warn(`${MODULE_ID} |`, error);
  }
  // A vetoed update does not throw, and a failed one may have been stored all the same.
  return Object.entries(all).every(([key, text]) => textAt(savedRecords(combat), key) === text);
}

export async function commit(fight: Fight, save: Save, { roll, notes, position }: Extras): Promise<boolean> {
  // Another tab's save may have arrived while the dice were rolled.
  if (fightOf(fight.combat)?.ledger.head.logged !== fight.ledger.head.logged) return false;
  const saved = await write(fight.combat, { ...save.changes, ...notes }, position ?? positionAfter(fight, save.battle));
  if (saved) inBackground(postCard({ ...fight, battle: save.battle }, save.entry, roll));
  return saved;
}
