import { accept, type Submission } from "../../authority/accept";
import type { Changes } from "../../authority/records";
import type { Save } from "../../authority/saves";
import { isSeating, type Battle } from "../../engine/battle";
import type { Problem } from "../../engine/result";
import { turnOrderOf } from "../../engine/turn-orders";
import { actingUnits } from "../../engine/turns";
import { linesTaken } from "../../presentation/seating";
import { perspectiveOf, type Fight } from "../combat/fight";
import type { CombatStore } from "../combat/store";
import { asFlags, inBackground, logWarning, pause } from "../core/module";
import { isForAll, postCard } from "./chat";
import {
  comparePositions,
  landingOf,
  lastSeen,
  positionAfter,
  positionMissed,
  positionOf,
  rowAt,
  seenChange,
  type Position,
} from "./tracker";
import { isWithinPhase, passSideTurns, withNextCombatant } from "./turn-events";

/** How long to wait for a game system or module, both before the update and after it. */
const ADVANCE_TIMEOUT = 2000;

/** `undecided` means that a wrapper is still waiting, as on a dialog, and may move the tracker later. */
type Advance = "sent" | "declined" | "undecided";

/**
 * Advances the tracker through `nextTurn` or `nextRound`, which game systems and modules wrap. Neither accepts data, so
 * `extra` is merged into their update in `preUpdateCombat`. It gets the position that the update would
 * reach, and may override it.
 */
async function advanceTracker(
  combat: Combat,
  to: Position,
  extra: (landing: Position) => object = () => ({}),
  isStored: () => boolean = () => true,
): Promise<Advance> {
  let isSent = false;
  const sending = Hooks.on("preUpdateCombat", (document, changes) => {
    const landing = landingOf(combat, changes);
    const isAdvance = to.round > combat.round ? landing.round > combat.round : "turn" in changes;
    if (isSent || document !== combat || !isAdvance) return;
    isSent = true;
    foundry.utils.mergeObject(changes, extra(landing));
  });
  let saving = 0;
  const saved = new Promise<void>((resume) => {
    saving = Hooks.on("updateCombat", (document) => {
      if (document === combat && isStored()) resume();
    });
  });

  const isLastRow = combat.turn === combat.turns.length - 1;
  const callSystem = async (): Promise<unknown> =>
    to.round > combat.round && !isLastRow ? combat.nextRound() : combat.nextTurn();
  // Do not rely on the promise: a wrapper may not await the update, or may await an animation in a background tab.
  const called = callSystem().then(() => (isSent ? pause(ADVANCE_TIMEOUT) : undefined), logWarning);
  const isOver = Promise.race([saved, called]).then(() => true);
  const hasAnswered = await Promise.race([isOver, pause(ADVANCE_TIMEOUT).then(() => isSent && isOver)]);
  Hooks.off("preUpdateCombat", sending);
  Hooks.off("updateCombat", saving);
  if (isSent) return "sent";
  return hasAnswered ? "declined" : "undecided";
}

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

/** The options that Foundry's own buttons give a move. If turns do not follow row order, a higher row can be ahead. */
function moveOptions(combat: Combat, fight: Fight | undefined, to: Position, isUndo: boolean): object {
  const followsRows = !fight || turnOrderOf(fight.battle).followsRows;
  const isBack = followsRows ? comparePositions(to, positionOf(combat)) < 0 : isUndo || to.round < combat.round;
  const delta = (to.round - Math.max(1, combat.round)) * CONFIG.time.roundTime;
  return { direction: isBack ? -1 : 1, ...(delta !== 0 && { worldTime: { delta } }) };
}

/** Foundry's own buttons fire these hooks, and a plain update does not. Systems end effects on them. */
function announceMove(combat: Combat, to: Position, options: object | undefined): void {
  const hook = to.round === combat.round ? "combatTurn" : "combatRound";
  if (combat.started) Hooks.callAll(hook, combat, { ...to }, { direction: 1, advanceTime: 0, ...options });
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
  const move = to && comparePositions(to, positionOf(combat)) !== 0 ? { round: to.round, turn: to.turn } : undefined;
  const options = move && moveOptions(combat, fight, move, isUndo || !position);
  const update = (): Promise<unknown> => {
    if (position && move && !(fight && isWithinPhase(fight, position))) announceMove(combat, move, options);
    return combat.update({ ...asFlags(store.fence.stamped(all)), ...move }, options);
  };
  try {
    await (move ? withNextCombatant(combat, move, update) : update());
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
  isChosen: boolean,
): Promise<boolean> {
  if (!store.mayWrite) return false;
  const { combat } = store;
  const row = rowAt(combat, to);
  // The system may re-sort the rows during the call, so the row is found by id.
  const chosen = (): Position => (row?.id ? { ...to, turn: combat.turns.findIndex(({ id }) => id === row.id) } : to);
  const all = { ...changes, ...seenChange(combat, to) };
  const extra = (landing: Position): object => ({
    ...(store.mayWrite && asFlags(store.fence.stamped(all))),
    ...(isChosen ? chosen() : comparePositions(landing, to) < 0 && to),
  });
  store.isAdvancing = true;
  const advancing = withNextCombatant(combat, to, () => advanceTracker(combat, to, extra, () => store.holds(all)));
  const advance = await advancing.finally(() => (store.isAdvancing = false));
  if (advance === "sent") return store.holds(all);
  return write(store, changes, advance === "declined" ? to : undefined);
}

const holderIn = (battle: Battle): string | null => actingUnits(battle)[0]?.id ?? null;

async function tellKeeper({ combat, keeper }: Fight, after: Battle, isUndo: boolean): Promise<void> {
  const change = { from: keeper?.holderOf(combat) ?? null, to: holderIn(after), isUndo };
  try {
    if (change.from !== change.to) await keeper?.passTurn(combat, change);
  } catch (error) {
    logWarning(error);
  }
}

/** Resets the game system's turn holder to the battle's, and records that position as seen. */
export async function resetKeeper(store: CombatStore, fight: Fight, battle: Battle): Promise<boolean> {
  await tellKeeper(fight, battle, true);
  return write(store, {}, { ...positionOf(fight.combat), round: Math.max(1, battle.round) }, true);
}

/** Clears the last seen position, so that the battle then follows whatever the game system does with the turn. */
async function writeForKeeper(store: CombatStore, fight: Fight, save: Save, changes: Changes): Promise<boolean> {
  const { combat, battle } = fight;
  const after = save.battle;
  const isSameTurn = holderIn(after) === holderIn(battle) && after.round === battle.round;
  if (isSameTurn || isSeating(battle) || isSeating(after)) return write(store, changes);
  if (!(await write(store, { ...changes, tracker: "" }))) return false;
  if (save.entry.command?.type === "undo" || after.round < battle.round) await resetKeeper(store, fight, after);
  else {
    await tellKeeper(fight, after, false);
    if (after.round > combat.round) await advanceTracker(combat, { round: after.round, turn: null });
  }
  return true;
}

const JUMPS = ["undo", "redo", "setTurn", "clearTurn"];

function writeSave(store: CombatStore, fight: Fight, save: Save, extras: Extras): Promise<boolean> {
  const { combat, battle } = fight;
  const changes = { ...save.changes, ...extras.changes };
  const type = save.entry.command?.type ?? "";
  if (fight.keeper && !extras.position) return writeForKeeper(store, fight, save, changes);
  const to = extras.leavesTracker ? undefined : (extras.position ?? positionAfter(fight, save.battle));
  if (!to || JUMPS.includes(type)) return write(store, changes, to, type === "undo");
  const { followsRows, sharesTurns } = turnOrderOf(battle);
  const isAdvance = followsRows
    ? !extras.position && combat.turn !== null && comparePositions(to, positionOf(combat)) > 0
    : (sharesTurns || !extras.position) && to.round === combat.round + 1;
  return isAdvance && !isSeating(battle)
    ? writeAndAdvance(store, changes, to, !followsRows)
    : write(store, changes, to);
}

/** The line goes on the world's actor, since an unlinked token's own does not outlast the scene. */
function rememberLines(fight: Fight, { entry }: Save): void {
  const view = perspectiveOf(fight);
  for (const [id, lastLine] of linesTaken(view, entry)) {
    const actor = fight.scene.tokens.get(id)?.baseActor;
    if (actor && view.lastLineOf?.(id) !== lastLine) inBackground(actor.update(asFlags({ lastLine })));
  }
}

/** Saves a step computed from `fight`, moves the tracker to match, and posts the chat card. */
export async function commit(store: CombatStore, fight: Fight, save: Save, extras: Extras): Promise<boolean> {
  // Another tab's save may have arrived while the dice were rolled.
  if (store.fight()?.ledger.head.logged !== fight.ledger.head.logged) return false;
  let rows = store.combat.turns.length;
  const { term = "" } = store.lease;
  const from = lastSeen(fight.combat, store.records) ?? positionOf(fight.combat);
  if (!(await writeSave(store, fight, save, extras))) return false;
  // This save was stale, and seems stored only because the tab that took over has made the same one, and told of it.
  if (store.lease.term !== term) return true;
  while (rows !== store.combat.turns.length) {
    rows = store.combat.turns.length;
    const after = store.fight();
    const missed = after && positionMissed(after);
    if (missed) await write(store, {}, missed, true);
  }
  const posting = { entry: save.entry, roll: extras.roll, term };
  const post = (): Promise<void> => postCard({ ...fight, battle: save.battle }, fight.battle, posting);
  inBackground(store.cards.add(post));
  rememberLines(fight, save);
  if (!extras.leavesTracker && save.entry.command?.type !== "undo")
    await passSideTurns(fight, save.battle, from, !!extras.position);
  return true;
}

export const SAVE_FAILED: Problem = { code: "saveFailed" };
/** Foundry's limit for one dice term. */
const MAX_DICE_IN_A_TERM = 999;

interface JudgeOptions {
  /** Shows a roll that everybody may see, before its outcome is saved. */
  readonly show?: (roll: Roll) => Promise<void>;
  /** The lease term that must still hold after the dice are rolled. Without it, any term of this tab will do. */
  readonly term?: string;
}

function rollD20s(count: number): Promise<Roll> {
  const sizes = Array.from({ length: Math.ceil(count / MAX_DICE_IN_A_TERM) }, (_, term) =>
    Math.min(MAX_DICE_IN_A_TERM, count - term * MAX_DICE_IN_A_TERM),
  );
  return new Roll(sizes.map((size) => `${size}d20`).join(" + ")).evaluate({ allowInteractive: false });
}

/** Judges a command, rolls its dice and saves it. Resolves to the problem, if any. */
export async function judgeAndSave(
  store: CombatStore,
  fight: Fight,
  order: Omit<Submission, "id"> & { readonly id?: string },
  { show, term }: JudgeOptions = {},
): Promise<Problem | undefined> {
  const submission = { id: foundry.utils.randomID(), ...order, now: game.time.serverTime, facts: perspectiveOf(fight) };
  const accepted = accept(fight.ledger, submission, fight.setup.enforcement);
  if (!accepted.ok) return accepted.error;
  const dice = accepted.dice > 0 ? await rollD20s(accepted.dice) : undefined;
  const save = accepted.complete(dice?.dice.flatMap(({ results }) => results.map(({ result }) => result)) ?? []);
  if (!save.ok) return save.error;
  // A dice pool includes unused dice, so the card shows only the working and no roll.
  const roll = accepted.pool ? undefined : dice;
  if (roll && isForAll({ ...fight, battle: save.battle }, save.entry)) await show?.(roll);
  return store.lease.isHeld(term) && (await commit(store, fight, save, { roll })) ? undefined : SAVE_FAILED;
}
