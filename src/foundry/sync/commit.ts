import type { Changes } from "../../authority/records";
import type { Save } from "../../authority/saves";
import { isSeating, type Battle } from "../../engine/battle";
import { actsBySides } from "../../engine/turns";
import type { Fight } from "../combat/fight";
import type { CombatStore } from "../combat/store";
import { asFlags, inBackground, MODULE_ID } from "../core/module";
import { advanceTracker } from "./advance";
import { postCard } from "./chat";
import { furthestRow, isRepeatedTurn } from "./side-turns";
import {
  announceMove,
  comparePositions,
  lastSeen,
  positionAfter,
  positionOf,
  seenChange,
  trackerUpdate,
  type Position,
} from "./tracker";

interface Extras {
  readonly roll?: Roll | undefined;
  readonly changes?: Changes | undefined;
  /** Where the tracker is to stand, if not where the command takes it. */
  readonly position?: Position | undefined;
}

/** Where the tracker belongs, if a void save may have moved it. */
function positionToMend({ combat, fence, records }: CombatStore): Position | undefined {
  const seen = fence.isSpoiled ? lastSeen(combat, records) : null;
  return seen && seen.turn >= 0 ? seen : undefined;
}

/** One update, so that records and tracker never disagree. Says whether the records now hold the changes. */
export async function write(store: CombatStore, changes: Changes, position?: Position): Promise<boolean> {
  if (!store.mayWrite) return false;
  const { combat } = store;
  const all = { ...changes, ...(position && seenChange(combat, position)) };
  const to = position ?? positionToMend(store);
  const move = to && trackerUpdate(combat, to);
  if (position && move && !isRepeatedTurn(store.fight(), position)) announceMove(combat, move);
  try {
    await combat.update({ ...asFlags(store.fence.stamped(all)), ...move?.data }, move?.options);
  } catch (error) {
    console.warn(`${MODULE_ID} |`, error);
  }
  return store.holds(all);
}

/** As `write`, for the ordinary end of a turn or round, in which the game system has its say. */
async function writeAndAdvance(store: CombatStore, changes: Changes, to: Position): Promise<boolean> {
  if (!store.mayWrite) return false;
  const all = { ...changes, ...seenChange(store.combat, to) };
  const advance = await advanceTracker(store.combat, to, {
    changes: () => (store.mayWrite ? asFlags(store.fence.stamped(all)) : {}),
    isStored: () => store.holds(all),
  });
  if (advance === "sent") return store.holds(all);
  return write(store, changes, advance === "declined" ? to : undefined);
}

/** When sides act together, a new phase takes the tracker past all of its side's rows, and then back to `to`. */
async function writePhase(
  store: CombatStore,
  fight: Fight,
  after: Battle,
  changes: Changes,
  to: Position,
): Promise<boolean> {
  const { combat } = store;
  const reached = furthestRow(fight, fight.battle);
  const due = furthestRow(fight, after);
  if (comparePositions(due, reached) <= 0) return write(store, changes, to);
  if (comparePositions(positionOf(combat), reached) < 0) await write(store, {}, reached);
  const opensRound = due.round === combat.round + 1;
  const saved = opensRound ? await writeAndAdvance(store, changes, due) : await write(store, changes, due);
  if (saved && comparePositions(positionOf(combat), to) > 0) await write(store, {}, to);
  return saved;
}

const JUMPS = ["undo", "redo", "setTurn"];

function writeSave(store: CombatStore, fight: Fight, save: Save, extras: Extras): Promise<boolean> {
  const { combat, battle } = fight;
  const changes = { ...save.changes, ...extras.changes };
  const to = extras.position ?? positionAfter(fight, save.battle);
  if (!to || JUMPS.includes(save.entry.command?.type ?? "")) return write(store, changes, to);
  if (actsBySides(battle)) return writePhase(store, fight, save.battle, changes, to);
  const endsTurn = !extras.position && !isSeating(battle) && comparePositions(to, positionOf(combat)) > 0;
  return endsTurn ? writeAndAdvance(store, changes, to) : write(store, changes, to);
}

/** Saves what was worked out from `fight`, moves the tracker with it, and posts its card. */
export async function commit(store: CombatStore, fight: Fight, save: Save, extras: Extras): Promise<boolean> {
  // Another tab's save may have arrived while the dice were rolled.
  if (store.fight()?.ledger.head.logged !== fight.ledger.head.logged) return false;
  const saved = await writeSave(store, fight, save, extras);
  if (saved) inBackground(postCard({ ...fight, battle: save.battle }, save.entry, extras.roll));
  return saved;
}
