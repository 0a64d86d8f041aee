import { healthToRestore } from "../../authority/health";
import { firstSnapshot, recruitOf, type Counting, type HostRow } from "../../authority/host-view";
import { discardLedger, firstRecords, hasLedger } from "../../authority/ledger";
import type { Participant } from "../../authority/permission";
import { MOST_STEPS, reconcile, type Step } from "../../authority/reconcile";
import { followHost, type Origin } from "../../authority/saves";
import { isLogged, type EditRequest } from "../../authority/step";
import { isSeating, type Battle } from "../../engine/battle";
import type { Result } from "../../engine/result";
import { objectRecruits } from "../../presentation/gridless/standing";
import { ONLOOKER } from "../../presentation/perspective";
import { wordProblem } from "../../presentation/wording";
import { perspectiveOf, type Fight } from "../combat/fight";
import { newBattle } from "../combat/new-battle";
import type { Plugins } from "../combat/plugins";
import type { Services } from "../combat/services";
import { snapshotChanges, snapshotOf } from "../combat/snapshots";
import type { CombatStore } from "../combat/store";
import { inBackground, notify, t } from "../core/module";
import { boardFrameOf, type SetupContext } from "../scene/setup";
import { whisperLine } from "./chat";
import { commit, resetKeeper, write } from "./commit";
import { hostRows, hostView } from "./host-view";
import { judgeAndSave } from "./judge";
import { objectTokenOf, preparedObjects } from "./objects";
import { takeBackRowEdit, tellRefused } from "./row-requests";
import { carryOver, destinationOf, suitsBattle } from "./scene-change";
import { awaitDeletedRows } from "./shifting-rows";
import { lastSeen, type Position } from "./tracker";
import { positionOnceFollowed } from "./tracker-move";

function recruitsOf(rows: readonly HostRow[], field: SetupContext): object[] {
  const objects = preparedObjects(field).filter(({ id }) => !rows.some((row) => row.id === id));
  return [...rows.map(recruitOf), ...objectRecruits(boardFrameOf(field), objects.map(objectTokenOf))];
}

export function openingBattle(plugins: Plugins, combat: Combat, field: SetupContext): Result<{ battle: Battle }> {
  return newBattle(plugins, field, recruitsOf(hostRows(plugins, combat, field, null), field));
}

/** Starts the battle. False only if the save fails: if the setup is invalid, the panel shows why. */
async function begin(plugins: Plugins, store: CombatStore, field: SetupContext): Promise<boolean> {
  const rows = hostRows(plugins, store.combat, field, null);
  const opening = newBattle(plugins, field, recruitsOf(rows, field));
  if (!opening.ok || rows.length === 0) return true;
  // The tracker is accepted as it stands, so players' earlier edits are not judged.
  store.authors.forgetAll();
  const scene = JSON.stringify(field.scene.id);
  const earlier = (store.savedSceneId ?? field.scene.id) === field.scene.id ? store.records : {};
  const snapshots = new Map(rows.map((row) => [row.id, firstSnapshot(row, snapshotOf(earlier, row.id))]));
  const records = { ...discardLedger(store.records), ...firstRecords(opening.battle) };
  return write(store, { ...records, ...snapshotChanges(snapshots), scene, tracker: "" });
}

/** Moves the fight to the scene that its tokens went to. If that has other rules, a new battle begins. */
async function followToScene(plugins: Plugins, store: CombatStore): Promise<boolean> {
  const field = destinationOf(store);
  if (!field) return true;
  const goesOn = suitsBattle(field, store) || !openingBattle(plugins, store.combat, field).ok;
  const fight = store.fightOn(game.scenes.get(store.savedSceneId ?? ""));
  if (fight)
    for (const plugin of plugins.serving(fight.battle.rules))
      await (goesOn ? plugin.onSceneLeft?.(fight) : plugin.onFightOver?.(fight));
  return goesOn ? carryOver(store, field.scene) : begin(plugins, store, field);
}

function holdTurn(store: CombatStore, fight: Fight): Promise<boolean> {
  const { keeper, battle } = fight;
  return keeper
    ? resetKeeper(store, fight, keeper, battle)
    : write(store, {}, positionOnceFollowed(fight, battle, true), true);
}

/** A player's edit is logged under their name, and any other under the tracker's. */
function originOf(author: Participant | undefined): Origin {
  const name = author && !author.isGM ? author.name : t("log.tracker");
  return { id: foundry.utils.randomID(), sender: { ...(author ?? ONLOOKER), name } };
}

async function judgeRequest(store: CombatStore, { unit, author, command }: EditRequest): Promise<void> {
  const fight = store.fight();
  if (!fight) return;
  const order = { id: foundry.utils.randomID(), sender: author, command };
  const problem = await judgeAndSave(store, fight, order);
  if (problem) tellRefused(fight, unit, author, problem);
}

async function saveStep(store: CombatStore, fight: Fight, step: Step, author?: Participant): Promise<boolean> {
  if (step.holdsTurn) return holdTurn(store, fight);
  const changes = { ...snapshotChanges(step.snapshots ?? new Map()), ...step.changes };
  const positionFor = (after: Battle): Position | undefined =>
    step.followsTracker ? positionOnceFollowed(fight, after, false) : undefined;
  if (!isLogged(step)) return write(store, changes, positionFor(fight.battle));
  const save = followHost(fight.ledger, originOf(author), step);
  const { leavesTracker = false } = step;
  return save.ok && commit(store, fight, save, { changes, position: positionFor(save.battle), leavesTracker });
}

/** After an undo back into seating, clears the last seen position, so that the tracker is read afresh at the start. */
async function forgetTrackerWhileSeating(store: CombatStore): Promise<boolean> {
  const fight = store.fight();
  const isStale = fight && isSeating(fight.battle) && lastSeen(store.combat, store.records);
  return isStale ? write(store, { tracker: "" }) : true;
}

/** Writes the HP that an undo or a redo asks for. The reconciler then reports any that was not restored. */
async function restoreHealth(plugins: Plugins, store: CombatStore): Promise<void> {
  const fight = store.mayWrite ? store.fight() : undefined;
  if (!fight) return;
  const { scene, battle, ledger } = fight;
  for (const plugin of plugins.serving(battle.rules)) {
    const healthOf = (id: string): object => {
      const token = scene.tokens.get(id);
      return (token && plugin.hitPointsOf?.(token)) ?? {};
    };
    const writes = healthToRestore(ledger.records, healthOf).map(({ unit, to }) => {
      const token = scene.tokens.get(unit);
      return token && plugin.restoreHitPoints?.(token, to);
    });
    await Promise.allSettled(writes);
  }
}

/** Updates the battle from the tracker and the scene, starting it if needed. Resolves to whether all was saved. */
export async function pullFromHost(
  { plugins, warnings }: Services,
  store: CombatStore,
  counting: Counting,
): Promise<boolean> {
  if (store.fence.hasStaleSave) await write(store, {});
  if (!(await followToScene(plugins, store))) return false;
  const field = store.battlefield();
  if (field && !hasLedger(store.records) && !(await begin(plugins, store, field))) return false;
  if (!(await forgetTrackerWhileSeating(store))) return false;
  const running = store.fight();
  if (running) await awaitDeletedRows(running);
  await restoreHealth(plugins, store);

  for (let steps = 0; steps < MOST_STEPS; steps++) {
    const fight = store.fight();
    if (!fight) break;
    const takingBack = store.mayWrite && takeBackRowEdit(store, fight);
    if (takingBack) {
      await takingBack;
      continue;
    }
    const host = hostView(plugins, store, fight, counting);
    store.noteRows(host.rows);
    const { step, author, unfollowed } = reconcile(fight.battle, (id) => store.snapshotOf(id), host, fight.ledger);
    for (const { problem } of unfollowed) {
      const reason = wordProblem(perspectiveOf(fight), problem);
      warnings.warnOnce(reason, t("notice.cannotFollow", { reason }));
    }
    if (!step && counting.countsCasualties) store.authors.forgetAll();
    if (!step) break;
    if (!(await saveStep(store, fight, step, author))) return false;
    if (step.request) await judgeRequest(store, step.request);
    for (const problem of step.declined ?? []) {
      const reason = wordProblem(perspectiveOf(fight, author), problem);
      if (author && !author.isGM) inBackground(whisperLine(reason, author.id));
      else notify("warn", t("notice.cannotFollow", { reason }));
    }
  }
  return !store.fence.hasStaleSave;
}
