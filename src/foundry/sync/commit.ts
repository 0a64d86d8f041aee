import type { Changes } from "../../authority/records";
import type { Save } from "../../authority/saves";
import { isSeating, type Battle } from "../../engine/battle";
import { turnOrderOf } from "../../engine/turn-orders";
import { actingUnits } from "../../engine/turns";
import type { Fight } from "../combat/fight";
import type { CombatStore } from "../combat/store";
import type { TurnKeeper } from "../combat/turn-keeper";
import { asFlags, inBackground, logWarning } from "../core/module";
import { advanceTracker } from "./advance";
import { postCard } from "./chat";
import { positionMissed } from "./shifting-rows";
import { isWithinPhase, passSideTurns } from "./side-turns";
import { withNextCombatant } from "./system-handlers";
import {
  announceMove,
  comparePositions,
  lastSeen,
  positionAfter,
  positionOf,
  rowAt,
  seenChange,
  trackerUpdate,
  type Position,
} from "./tracker";

const NO_EXTRA = { changes: (): object => ({}), isStored: (): boolean => true };

interface Extras {
  readonly roll?: Roll | undefined;
  readonly changes?: Changes | undefined;
  /** Overrides the tracker position that follows from the command. */
  readonly position?: Position | undefined;
  /** Whether to leave the tracker alone, even if the turn changes. */
  readonly leavesTracker?: boolean;
}

/** The position to restore, if a stale save may have moved the tracker. */
function positionToRestore({ combat, fence, records }: CombatStore): Position | undefined {
  const seen = fence.hasStaleSave ? lastSeen(combat, records) : null;
  return seen && seen.turn !== -1 ? seen : undefined;
}

/** The update's `direction`. If turns do not follow row order, moving to a higher row is still a step forward. */
function directionTo(fight: Fight | undefined, to: Position, isUndo: boolean): 1 | -1 | undefined {
  if (!fight || turnOrderOf(fight.battle).followsRows) return undefined;
  return isUndo || to.round < fight.combat.round ? -1 : 1;
}

/** Saves records and tracker position in one update, so that they never disagree. Resolves to whether it was stored. */
export async function write(
  store: CombatStore,
  changes: Changes,
  position?: Position,
  isUndo: boolean = false,
): Promise<boolean> {
  if (!store.mayWrite) return false;
  const { combat } = store;
  const to = position ?? positionToRestore(store);
  const fight = to && store.fight();
  const all = { ...changes, ...(position && seenChange(combat, position, fight?.keeper)) };
  const move = to && trackerUpdate(combat, to, directionTo(fight, to, isUndo || !position));
  const update = (): Promise<unknown> => {
    if (position && move && !(fight && isWithinPhase(fight, position))) announceMove(combat, move);
    return combat.update({ ...asFlags(store.fence.stamped(all)), ...move?.data }, move?.options);
  };
  try {
    await (move ? withNextCombatant(combat, move.data, update) : update());
  } catch (error) {
    logWarning(error);
  }
  return store.holds(all);
}

/**
 * As `write`, but through the game system's `nextTurn` or `nextRound`. The tracker goes at least as far as `to`. If the
 * system takes it further, the battle follows, unless `isChosen` pins it to that row.
 */
async function writeAndAdvance(
  store: CombatStore,
  changes: Changes,
  to: Position,
  isChosen: boolean = false,
): Promise<boolean> {
  if (!store.mayWrite) return false;
  const { combat } = store;
  const row = rowAt(combat, to);
  // The system may re-sort the rows during the call, so the row is found by id.
  const chosen = (): Position => (row?.id ? { ...to, turn: combat.turns.findIndex(({ id }) => id === row.id) } : to);
  const all = { ...changes, ...seenChange(combat, to) };
  store.isAdvancing = true;
  const extra = {
    changes: (landing: Position) => ({
      ...(store.mayWrite && asFlags(store.fence.stamped(all))),
      ...(isChosen ? chosen() : comparePositions(landing, to) < 0 && to),
    }),
    isStored: () => store.holds(all),
  };
  const advance = await withNextCombatant(combat, to, () => advanceTracker(combat, to, extra)).finally(
    () => (store.isAdvancing = false),
  );
  if (advance === "sent") return store.holds(all);
  return write(store, changes, advance === "declined" ? to : undefined);
}

const holderIn = (battle: Battle): string | null => actingUnits(battle)[0]?.id ?? null;

async function tellKeeper({ combat }: Fight, keeper: TurnKeeper, after: Battle, isUndo: boolean): Promise<void> {
  const change = { from: keeper.holderOf(combat), to: holderIn(after), isUndo };
  try {
    if (change.from !== change.to) await keeper.passTurn(combat, change);
  } catch (error) {
    logWarning(error);
  }
}

/** Resets the game system's turn holder to the battle's, and records that position as seen. */
export async function resetKeeper(
  store: CombatStore,
  fight: Fight,
  keeper: TurnKeeper,
  battle: Battle,
): Promise<boolean> {
  await tellKeeper(fight, keeper, battle, true);
  return write(store, {}, { ...positionOf(fight.combat), round: Math.max(1, battle.round) }, true);
}

/** Clears the last seen position, so that the battle then follows whatever the game system does with the turn. */
async function writeForKeeper(
  store: CombatStore,
  fight: Fight,
  keeper: TurnKeeper,
  save: Save,
  changes: Changes,
): Promise<boolean> {
  const { combat, battle } = fight;
  const after = save.battle;
  const isSameTurn = holderIn(after) === holderIn(battle) && after.round === battle.round;
  if (isSameTurn || isSeating(battle) || isSeating(after)) return write(store, changes);
  if (!(await write(store, { ...changes, tracker: "" }))) return false;
  if (save.entry.command?.type === "undo" || after.round < battle.round) await resetKeeper(store, fight, keeper, after);
  else {
    await tellKeeper(fight, keeper, after, false);
    if (after.round > combat.round) await advanceTracker(combat, { round: after.round, turn: null }, NO_EXTRA);
  }
  return true;
}

const JUMPS = ["undo", "redo", "setTurn", "clearTurn"];

function writeSave(store: CombatStore, fight: Fight, save: Save, extras: Extras): Promise<boolean> {
  const { combat, battle } = fight;
  const changes = { ...save.changes, ...extras.changes };
  const type = save.entry.command?.type ?? "";
  if (fight.keeper && !extras.position) return writeForKeeper(store, fight, fight.keeper, save, changes);
  const to = extras.leavesTracker ? undefined : (extras.position ?? positionAfter(fight, save.battle));
  if (!to || JUMPS.includes(type)) return write(store, changes, to, type === "undo");
  const { followsRows, sharesTurns } = turnOrderOf(battle);
  if (!followsRows) {
    const opensRound = (sharesTurns || !extras.position) && !isSeating(battle) && to.round === combat.round + 1;
    return opensRound ? writeAndAdvance(store, changes, to, true) : write(store, changes, to);
  }
  const endsTurn =
    !extras.position && !isSeating(battle) && combat.turn !== null && comparePositions(to, positionOf(combat)) > 0;
  return endsTurn ? writeAndAdvance(store, changes, to) : write(store, changes, to);
}

/** Saves a step computed from `fight`, moves the tracker to match, and posts the chat card. */
export async function commit(store: CombatStore, fight: Fight, save: Save, extras: Extras): Promise<boolean> {
  // Another tab's save may have arrived while the dice were rolled.
  if (store.fight()?.ledger.head.logged !== fight.ledger.head.logged) return false;
  let rows = store.combat.turns.length;
  const from = lastSeen(fight.combat, store.records) ?? positionOf(fight.combat);
  const saved = await writeSave(store, fight, save, extras);
  while (saved && rows !== store.combat.turns.length) {
    rows = store.combat.turns.length;
    const after = store.fight();
    const missed = after && positionMissed(after);
    if (missed) await write(store, {}, missed, true);
  }
  const post = (): Promise<void> => postCard({ ...fight, battle: save.battle }, fight.battle, save.entry, extras.roll);
  if (saved) inBackground(store.cards.add(post));
  if (saved && !extras.leavesTracker && save.entry.command?.type !== "undo")
    await passSideTurns(fight, save.battle, from, !!extras.position);
  return saved;
}
