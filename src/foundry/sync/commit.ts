import { textAt, type Changes } from "../../authority/records";
import type { Save } from "../../authority/saves";
import { isSeating } from "../../engine/battle";
import { actsBySides } from "../../engine/turns";
import { fightOf, type Fight } from "../fights";
import { asFlags, inBackground, MODULE_ID } from "../module";
import { isSpoiled, savedRecords, stamped } from "../net/fence";
import { isExecutor } from "../net/lease";
import { advanceTracker } from "./advance";
import { postCard } from "./chat";
import { furthestRow, isRepeatedTurn } from "./side-turns";
import {
  announceMove,
  compare,
  positionAfter,
  positionOf,
  seenChange,
  seenPosition,
  trackerMove,
  type Position,
} from "./tracker";

interface Extras {
  readonly roll?: Roll | undefined;
  readonly notes?: Changes | undefined;
  readonly position?: Position | undefined;
}

/** A vetoed update does not throw, and a failed one may have been stored all the same. */
const isStored = (combat: Combat, changes: Changes): boolean =>
  Object.entries(changes).every(([key, text]) => textAt(savedRecords(combat), key) === text);

const mayWrite = (combat: Combat.Stored): boolean => isExecutor(combat) && game.combats.has(combat.id);

/** One update, so that records and tracker never disagree. Says whether the records now hold the changes. */
export async function write(combat: Combat.Stored, changes: Changes, position?: Position): Promise<boolean> {
  if (!mayWrite(combat)) return false;
  const all = { ...changes, ...(position && seenChange(combat, position)) };
  // A void save may have moved the tracker too.
  const to = position ?? (isSpoiled(combat) ? seenPosition(combat) : undefined);
  const move = to && trackerMove(combat, to);
  if (position && move && !isRepeatedTurn(combat, position)) announceMove(combat, move);
  try {
    await combat.update({ ...asFlags(stamped(combat, all)), ...move?.data }, move?.options);
  } catch (error) {
    console.warn(`${MODULE_ID} |`, error);
  }
  return isStored(combat, all);
}

/** As `write`, for the ordinary end of a turn or round, in which the game system has its say. */
async function writeAndAdvance(combat: Combat.Stored, changes: Changes, to: Position): Promise<boolean> {
  if (!mayWrite(combat)) return false;
  const all = { ...changes, ...seenChange(combat, to) };
  const advance = await advanceTracker(combat, to, {
    changes: () => (mayWrite(combat) ? asFlags(stamped(combat, all)) : {}),
    isStored: () => isStored(combat, all),
  });
  if (advance === "sent") return isStored(combat, all);
  return write(combat, changes, advance === "declined" ? to : undefined);
}

async function writePhase(fight: Fight, save: Save, changes: Changes, to: Position): Promise<boolean> {
  const { combat } = fight;
  const [reached, due] = [furthestRow(fight, fight.battle), furthestRow(fight, save.battle)];
  if (compare(due, reached) <= 0) return write(combat, changes, to);
  if (compare(positionOf(combat), reached) < 0) await write(combat, {}, reached);
  const opensRound = due.round === combat.round + 1;
  const saved = await (opensRound ? writeAndAdvance : write)(combat, changes, due);
  if (saved && compare(positionOf(combat), to) > 0) await write(combat, {}, to);
  return saved;
}

const JUMPS = ["undo", "redo", "setTurn"];

function writeSave(fight: Fight, save: Save, { notes, position }: Extras): Promise<boolean> {
  const { combat, battle } = fight;
  const changes = { ...save.changes, ...notes };
  const to = position ?? positionAfter(fight, save.battle);
  if (!to || JUMPS.includes(save.entry.command?.type ?? "")) return write(combat, changes, to);
  if (actsBySides(battle)) return writePhase(fight, save, changes, to);
  const endsTurn = !position && !isSeating(battle) && compare(to, positionOf(combat)) > 0;
  return (endsTurn ? writeAndAdvance : write)(combat, changes, to);
}

export async function commit(fight: Fight, save: Save, extras: Extras): Promise<boolean> {
  // Another tab's save may have arrived while the dice were rolled.
  if (fightOf(fight.combat)?.ledger.head.logged !== fight.ledger.head.logged) return false;
  const saved = await writeSave(fight, save, extras);
  if (saved) inBackground(postCard({ ...fight, battle: save.battle }, save.entry, extras.roll));
  return saved;
}
