import { healthToRestore } from "../../authority/health";
import {
  firstSnapshot,
  isLogged,
  recruitOf,
  type Counting,
  type EditRequest,
  type Fact,
  type HostRow,
  type HostSnapshot,
  type SyncStep,
} from "../../authority/host-view";
import { discardLedger, firstRecords, hasLedger } from "../../authority/ledger";
import type { Participant } from "../../authority/permission";
import { MAX_SYNC_STEPS, reconcile } from "../../authority/reconcile";
import { followHost, type Origin } from "../../authority/saves";
import { findUnit, isActive, isPresent, isSeating, type Battle, type Unit } from "../../engine/battle";
import type { Problem, Result } from "../../engine/result";
import { arrivalCommands } from "../../presentation/gridless/following";
import { isMethodBarred } from "../../presentation/gridless/layout";
import { objectRecruits } from "../../presentation/gridless/tokens";
import { eventCommands } from "../../presentation/ground/layout";
import { nameOf, ONLOOKER } from "../../presentation/perspective";
import { battleSetup } from "../../presentation/scene-setup";
import { terrainCommands } from "../../presentation/terrain";
import { wordProblem } from "../../presentation/wording";
import { createBattle, isGridless, isGround } from "../../rules";
import { hitPointsIn, participantOf, perspectiveOf, snapshotChanges, snapshotOf, type Fight } from "../combat/fight";
import { defaultOptions, type Plugins } from "../combat/plugins";
import type { CombatStore } from "../combat/store";
import { inBackground, notify, t } from "../core/module";
import { homeOf } from "../scene/levels";
import { boardFrameOf, enabledContext, fightOnScene, saveFightTerrain, type SetupContext } from "../scene/setup";
import { whisperLine } from "./chat";
import { commit, judgeAndSave, resetKeeper, write } from "./commit";
import { firstHeights, hostRows, hostView } from "./host-view";
import { giveTokens } from "./made-tokens";
import {
  awaitDeletedRows,
  lastSeen,
  objectTokenOf,
  positionOfTurn,
  positionOnceFollowed,
  preparedObjects,
  rowsOf,
  type Position,
} from "./tracker";

// The battle always follows the tracker's rows and initiatives, so a player's forbidden edit of them is reverted here,
// before the reconciler sees it.

interface Refusal {
  readonly problem: Problem;
  takeBack(): Promise<unknown>;
}

/** Whispers to a player why their edit was refused. The GM sees it too, as the whisper's author. */
function tellRefused(fight: Fight, unitId: string, author: Participant, problem: Problem): void {
  const view = perspectiveOf(fight, author);
  const line = t("notice.editRefused", { unit: nameOf(view, unitId), reason: wordProblem(view, problem) });
  inBackground(whisperLine(line, author.id));
}

/** A player may add a unit's first row, to join. A second row, a return after leaving and a deletion are refused. */
function refuseRows(store: CombatStore, fight: Fight, unit: Unit, rows: readonly Combatant[]): Refusal | undefined {
  const { combat, scene } = fight;
  const [last, token] = [store.snapshotOf(unit.id), scene.tokens.get(unit.id)];
  if (!last || !token || unit.object) return undefined;
  const extraTurns = last.listed ? (unit.alsoActsAt?.length ?? 0) : 0;
  const surplus = rows.flatMap(({ id }) => (id === last.row ? [] : (id ?? []))).slice(extraTurns);
  const isReplaced = last.listed && rows.length <= 1 + extraTurns;
  if (surplus.length > 0 && !isReplaced) {
    const problem: Problem = isPresent(unit) ? { code: "gmOnly" } : { code: "unitGone", unit: unit.id };
    return { problem, takeBack: () => combat.deleteEmbeddedDocuments("Combatant", surplus) };
  }
  if (rows.length > 0 || !last.listed || !isPresent(unit) || combat.combatants.has(last.row ?? "")) return undefined;
  const { id: tokenId, initiative, hidden } = unit;
  const row = { _id: last.row, sceneId: scene.id, tokenId, initiative, hidden, defeated: last.defeated };
  return {
    problem: { code: "gmOnly" },
    async takeBack() {
      await combat.createEmbeddedDocuments("Combatant", [row], { keepId: true });
      // Deleting the current row has passed the turn on.
      if (unit.acting && !fight.keeper) await write(store, {}, positionOfTurn(fight, fight.battle), true);
    },
  };
}

/** A player may reroll initiative until the fight begins. After that, only a first roll is allowed. */
function refuseInitiative({ battle, setup }: Fight, unit: Unit, rows: readonly Combatant[]): Refusal | undefined {
  const [row] = rows;
  const isFixed = setup.enforcement === "block" && !isSeating(battle) && unit.initiative !== null;
  if (!isFixed || !row || rows.length > 1 || row.initiative === unit.initiative) return undefined;
  return { problem: { code: "initiativeFixed" }, takeBack: () => row.update({ initiative: unit.initiative }) };
}

/** Reverts the first forbidden row edit by a player. Undefined if there is none. */
function takeBackRowEdit(store: CombatStore, fight: Fight): Promise<unknown> | undefined {
  const byToken = rowsOf(fight.combat, fight.scene);
  for (const unit of fight.battle.units) {
    const rows = byToken.get(unit.id)?.combatants ?? [];
    const refusals: [Fact, Refusal | undefined][] = [
      ["listed", refuseRows(store, fight, unit, rows)],
      ["initiative", refuseInitiative(fight, unit, rows)],
    ];
    for (const [fact, refusal] of refusals) {
      const author = refusal && store.authors.of(fight, unit.id, fact);
      if (!refusal || !author || author.isGM) continue;
      // Take over the authorship, so that the revert is not retried if another module vetoes it.
      store.authors.note(unit.id, fact, game.user.id);
      tellRefused(fight, unit.id, author, refusal.problem);
      // An empty save expires the player's own record of the edit.
      return refusal.takeBack().then(() => write(store, {}));
    }
  }
  return undefined;
}

/** The enabled scene that the fight has moved to, once no standing unit has a row on its old scene. */
export function destinationOf(store: CombatStore): SetupContext | undefined {
  const { combat, savedSceneId } = store;
  if (!savedSceneId || !combat.started) return undefined;
  const withTokens = combat.turns.filter(({ token }) => token);
  const away = withTokens.filter(({ sceneId }) => sceneId !== savedSceneId);
  const ledger = away.length > 0 && store.ledger();
  if (!ledger) return undefined;
  const behind = withTokens.filter(({ sceneId }) => sceneId === savedSceneId);
  const standing = behind.flatMap(({ tokenId }) => findUnit(ledger.battle, tokenId ?? "") ?? []).filter(isActive);
  if (standing.length > 0) return undefined;
  const movers = away.filter(({ id, tokenId }) =>
    ledger.battle.units.some((unit) => unit.id === tokenId || store.snapshotOf(unit.id)?.row === id),
  );
  const leaders = movers.length > 0 || behind.length > 0 ? movers : away;
  return leaders.flatMap(({ token }) => enabledContext(token?.parent) ?? [])[0];
}

/** Snapshots on the new scene. After the fight, tokens return to where they arrived. */
function arrivalSnapshots({ combat, records }: CombatStore, scene: Scene): Map<string, HostSnapshot> {
  const snapshots = new Map<string, HostSnapshot>();
  for (const { id, token } of rowsOf(combat, scene).values()) {
    const last = snapshotOf(records, id);
    if (last) snapshots.set(id, { ...last, home: homeOf(token), heights: firstHeights(token, !!last.raised) });
  }
  return snapshots;
}

/** Applies the new scene's layout. The undo history is dropped, since it would restore the old scene's. */
async function takeLayout(store: CombatStore, fight: Fight): Promise<boolean> {
  const { layout } = boardFrameOf(fight);
  const commands = isGridless(fight.battle)
    ? arrivalCommands(fightOnScene(fight), layout)
    : isGround(fight.battle)
      ? eventCommands(fight.battle, layout)
      : terrainCommands(fight.battle, layout);
  if (commands.length === 0) return true;
  const { head } = fight.ledger;
  const { next } = head.steps;
  const ledger = { ...fight.ledger, head: { ...head, steps: { oldest: next, next, end: next } } };
  const save = followHost(ledger, originOf(participantOf(game.user, fight.scene)), { commands });
  return !save.ok || commit(store, fight, save, {});
}

/** Moves the running battle to another scene. Resolves to whether all was saved. */
async function carryOver(store: CombatStore, scene: Scene): Promise<boolean> {
  const leaving = store.fight();
  if (leaving) await saveFightTerrain(leaving);
  const changes = { ...snapshotChanges(arrivalSnapshots(store, scene)), scene: JSON.stringify(scene.id) };
  const fight = (await write(store, changes)) && store.fight();
  return !!fight && takeLayout(store, fight);
}

/** The battle that the tracker's rows and the scene's prepared objects would open. */
export function openingBattle(
  plugins: Plugins,
  combat: Combat,
  field: SetupContext,
): Result<{ battle: Battle }> & { rows: HostRow[] } {
  const rows = hostRows(plugins, combat, field, null);
  const objects = preparedObjects(field).filter(({ id }) => !rows.some((row) => row.id === id));
  const boardFrame = boardFrameOf(field);
  const recruits = [...rows.map(recruitOf), ...objectRecruits(boardFrame, objects.map(objectTokenOf))];
  return {
    ...createBattle(battleSetup(field.setup, boardFrame, recruits, defaultOptions(plugins, field.setup))),
    rows,
  };
}

/** Starts the battle. False only if the save fails: if the setup is invalid, the panel shows why. */
async function begin(store: CombatStore, field: SetupContext): Promise<boolean> {
  const opening = openingBattle(store.services.plugins, store.combat, field);
  if (!opening.ok || opening.rows.length === 0) return true;
  // The tracker is accepted as it stands, so players' earlier edits are not judged.
  store.authors.forgetAll();
  const scene = JSON.stringify(field.scene.id);
  const earlier = (store.savedSceneId ?? field.scene.id) === field.scene.id ? store.records : {};
  const snapshots = new Map(opening.rows.map((row) => [row.id, firstSnapshot(row, snapshotOf(earlier, row.id))]));
  const records = { ...discardLedger(store.records), ...firstRecords(opening.battle) };
  return write(store, { ...records, ...snapshotChanges(snapshots), scene, tracker: "" });
}

/** Moves the fight to the scene that its tokens went to. If that has other rules, a new battle begins. */
async function followToScene(store: CombatStore): Promise<boolean> {
  const field = destinationOf(store);
  if (!field) return true;
  const { plugins } = store.services;
  const battle = store.ledger()?.battle;
  const isSuited = battle?.rules === field.setup.rules && !isMethodBarred(battle, boardFrameOf(field).layout);
  const goesOn = isSuited || !openingBattle(plugins, store.combat, field).ok;
  const fight = store.fightOn(game.scenes.get(store.savedSceneId ?? ""));
  if (fight)
    for (const plugin of plugins.serving(fight.battle.rules))
      await (goesOn ? plugin.onSceneLeft?.(fight) : plugin.onFightOver?.(fight));
  return goesOn ? carryOver(store, field.scene) : begin(store, field);
}

/** A player's edit is logged under their name, and any other under the tracker's. */
function originOf(author: Participant | undefined): Origin {
  const name = author && !author.isGM ? author.name : t("log.tracker");
  return { id: foundry.utils.randomID(), sender: { ...(author ?? ONLOOKER), name } };
}

async function judgeRequest(store: CombatStore, { unit, author, command }: EditRequest): Promise<void> {
  const fight = store.fight();
  const problem = fight && (await judgeAndSave(store, fight, { sender: author, command }));
  if (problem) tellRefused(fight, unit, author, problem);
}

async function saveStep(store: CombatStore, fight: Fight, step: SyncStep): Promise<boolean> {
  if (step.holdsTurn && fight.keeper) return resetKeeper(store, fight, fight.battle);
  if (step.holdsTurn) return write(store, {}, positionOnceFollowed(fight, fight.battle, true), true);
  const changes = { ...snapshotChanges(step.snapshots ?? new Map()), ...step.changes };
  const positionFor = (after: Battle): Position | undefined =>
    step.followsTracker ? positionOnceFollowed(fight, after, false) : undefined;
  if (!isLogged(step)) return write(store, changes, positionFor(fight.battle));
  const save = followHost(fight.ledger, originOf(step.author), step);
  const { leavesTracker = false } = step;
  return save.ok && commit(store, fight, save, { changes, position: positionFor(save.battle), leavesTracker });
}

/** Writes the HP that an undo or a redo asks for. The reconciler then reports any that was not restored. */
async function restoreHealth(store: CombatStore): Promise<void> {
  const fight = store.mayWrite && store.fight();
  if (!fight) return;
  const writes = healthToRestore(fight.ledger.records, (id) => hitPointsIn(fight, id) ?? {}).map(({ unit, to }) => {
    const token = fight.scene.tokens.get(unit);
    return token && fight.system.restoreHitPoints?.(token, to);
  });
  await Promise.allSettled(writes);
}

/** Updates the battle from the tracker and the scene, starting it if needed. Resolves to whether all was saved. */
export async function pullFromHost(store: CombatStore, counting: Counting): Promise<boolean> {
  if (store.fence.hasStaleSave) await write(store, {});
  if (!(await followToScene(store))) return false;
  const field = store.battlefield();
  if (field && store.mayWrite) await giveTokens(store.combat, field, store.ledger()?.battle);
  if (field && !hasLedger(store.records) && !(await begin(store, field))) return false;
  const running = store.fight();
  // After an undo back into seating, forget the last seen position, so that the tracker is read afresh at the start.
  const isStale = running && isSeating(running.battle) && lastSeen(store.combat, store.records);
  if (isStale && !(await write(store, { tracker: "" }))) return false;
  if (running) await awaitDeletedRows(running);
  await restoreHealth(store);

  for (let steps = 0; steps < MAX_SYNC_STEPS; steps++) {
    const fight = store.fight();
    if (!fight) break;
    const takingBack = store.mayWrite && takeBackRowEdit(store, fight);
    if (takingBack) {
      await takingBack;
      continue;
    }
    const host = hostView(store, fight, counting);
    store.noteRows(host.rows);
    const { step, unfollowed } = reconcile(fight.ledger, host);
    for (const { problem } of unfollowed) {
      const reason = wordProblem(perspectiveOf(fight), problem);
      store.services.warnings.warnOnce(reason, t("notice.cannotFollow", { reason }));
    }
    if (!step && counting.countsCasualties) store.authors.forgetAll();
    if (!step) break;
    if (!(await saveStep(store, fight, step))) return false;
    if (step.request) await judgeRequest(store, step.request);
    const { author, declined = [] } = step;
    for (const problem of declined) {
      const reason = wordProblem(perspectiveOf(fight, author), problem);
      if (author && !author.isGM) inBackground(whisperLine(reason, author.id));
      else notify("warn", t("notice.cannotFollow", { reason }));
    }
  }
  return !store.fence.hasStaleSave;
}
