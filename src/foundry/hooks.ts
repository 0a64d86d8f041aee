import { knownEntry } from "../presentation/known-battle";
import { announceEntry, type MainWindow } from "./apps/main-window";
import { skipGlide } from "./canvas/camera";
import { KeyChord, onPreMoveToken } from "./canvas/drag";
import type { Overlay } from "./canvas/overlay";
import { perspectiveOf, type Fight } from "./combat/fight";
import type { CombatStore } from "./combat/store";
import { isScratch } from "./core/flags";
import { inBackground } from "./core/module";
import { watchAuthors } from "./runner/authorship";
import type { Runner } from "./runner/combats";
import { enabledContext, sceneInView } from "./scene/setup";
import { watchAmbushes } from "./sync/push-to-host";
import { commandForButton, mayMoveTracker, openRoundToAll } from "./sync/tracker";
import { announceJump, markJump } from "./sync/turn-events";
import { NO_SELECTION, type Client } from "./ui/client";

// Hooks only signal that something may have changed. The reconciler reads the current state to find out what.

function reconcileSoon(runners: readonly Runner[]): void {
  for (const { schedule } of runners) schedule.reconcileSoon();
}

function healthChanged(client: Client): void {
  for (const { schedule } of client.combats.allRunners()) schedule.expectCasualties();
  if (enabledContext(sceneInView())) client.refresh();
}

export function watchCombats(client: Client, mainWindow: MainWindow, overlay: Overlay): void {
  const { combats } = client;
  watchAuthors(combats);

  function combatChanged(combat: Combat | null | undefined): void {
    combats.runnerById(combat?.id)?.schedule.reconcileSoon();
    client.refresh();
  }

  function combatSaved(combat: Combat): void {
    const runner = combats.runnerById(combat.id);
    for (const entry of runner?.noteUpdate() ?? []) {
      const fight = runner?.store.fight();
      if (!fight) continue;
      if (combats.runnerInView() === runner) {
        announceEntry(client, mainWindow.current, fight, entry);
        for (const stage of [overlay, mainWindow]) stage.play(fight, entry);
      }
      const known = structuredClone(knownEntry(perspectiveOf(fight), entry));
      if (known)
        Hooks.callAll("battleZones.command", known.command, known.events, {
          combatId: fight.combat.id,
          userId: known.by,
        });
    }
    runner?.outbox.review();
    combatChanged(combat);
  }

  Hooks.on("createCombat", combatSaved);
  Hooks.on("updateCombat", (combat, _changes, options) => {
    combatSaved(combat);
    inBackground(announceJump(combat, options));
  });
  Hooks.on("preUpdateCombat", (combat, changes, options) => {
    const fight = combats.fightOf(combat);
    if (!fight) return true;
    if (!mayMoveTracker(fight, changes)) return false;
    const command = combats.runnerById(combat.id)?.store.isAdvancing
      ? undefined
      : commandForButton(fight, changes, options);
    if (command) {
      inBackground(client.send(fight, command));
      return false;
    }
    openRoundToAll(fight, changes, options);
    markJump(fight, changes, options);
    return true;
  });
  Hooks.on("deleteCombat", (combat) => {
    // The deleted combat still has its id.
    combats.runnerOf(combat as Combat.Stored).outbox.review();
    client.select(NO_SELECTION);
  });
  Hooks.on("createCombatant", ({ parent }) => combatChanged(parent));
  Hooks.on("deleteCombatant", ({ parent }) => combatChanged(parent));
  // A group's initiative replaces that of its rows.
  for (const hook of ["updateCombatantGroup", "deleteCombatantGroup"] as const)
    Hooks.on(hook, ({ parent }: CombatantGroup) => combatChanged(parent));
  Hooks.on("updateCombatant", ({ parent, token }, changes, _options, userId) => {
    if ("defeated" in changes) healthChanged(client);
    // The battle reveals a unit when its token is shown, so showing a row must also show the token.
    const showsRow = changes.hidden === false && userId === game.user.id;
    if (showsRow && token?.hidden && combats.fightWith(token)) inBackground(token.update({ hidden: false }));
    combatChanged(parent);
  });
  game.combats.forEach(combatSaved);
  watchAmbushes((token) => !!combats.fightWith(token));
}

export function watchWorld(client: Client): void {
  const { combats } = client;
  for (const hook of ["updateScene", "userConnected", "pauseGame", "createSetting", "updateSetting"] as const) {
    Hooks.on(hook, () => {
      for (const { outbox } of combats.allRunners()) outbox.review();
      reconcileSoon(combats.allRunners());
      client.refresh();
    });
  }
  // A refusal for want of the server goes once it is back.
  game.socket.on("connect", () => client.refresh());
  for (const hook of ["updateActor", "createActiveEffect", "updateActiveEffect", "deleteActiveEffect"] as const)
    Hooks.on(hook, () => healthChanged(client));
  // pf2e and shadowdark keep conditions as items.
  for (const hook of ["createItem", "updateItem", "deleteItem"] as const) Hooks.on(hook, () => healthChanged(client));
}

export function watchScenes(client: Client, overlay: Overlay): void {
  const { combats } = client;
  const keys = new KeyChord();
  keys.watch();

  function sceneChanged(scene: Scene | null | undefined): void {
    if (!enabledContext(scene)) return;
    reconcileSoon(combats.runnersOn(scene));
    if (scene === sceneInView() || !canvas.scene) client.refresh();
  }

  Hooks.on("deleteScene", () => client.refresh());
  Hooks.on("canvasReady", () => client.refresh());
  Hooks.on("canvasTearDown", () => overlay.remove());
  for (const hook of ["createToken", "deleteToken", "createRegion", "updateRegion", "deleteRegion"] as const) {
    Hooks.on(hook, ({ parent }: TokenDocument | RegionDocument) => sceneChanged(parent));
  }
  // A row may already refer to the new token, if its fight is moving here from another scene.
  Hooks.on("createToken", ({ parent }) => {
    if (enabledContext(parent)) reconcileSoon(combats.allRunners());
  });
  Hooks.on("updateToken", (token, changes) => {
    if (overlay.isArrival(token, changes)) reconcileSoon(combats.runnersOn(token.parent));
    else sceneChanged(token.parent);
  });
  Hooks.on("preMoveToken", (token, movement, options) => onPreMoveToken(client, keys, token, movement, options));
  Hooks.on("moveToken", (token, movement, options, user) => {
    skipGlide(combats, token);
    // A player's move that skipped `preMoveToken` is still a request. The battle then moves the token as needed.
    if (user === game.user && !user.isGM) onPreMoveToken(client, keys, token, movement, options);
  });
  Hooks.on("controlToken", ({ document }, isControlled) => {
    if (isControlled && combats.fightWith(document)) client.select({ picked: document.id });
    else if (!isControlled && client.selection.picked === document.id) client.select({ picked: null });
  });
  Hooks.on("targetToken", (user) => {
    if (user === game.user) sceneChanged(sceneInView());
  });
  Hooks.on("refreshToken", (token) => {
    if (!token.isPreview) overlay.noteRefresh(token);
  });
  Hooks.on("hoverToken", (token, isHovered) => overlay.pointAt(token, isHovered));
  Hooks.on("sightRefresh", () => {
    if (canvas.scene?.tokens.some((token) => overlay.hasChangedSight(token))) client.refresh();
  });
}

/** Saves the report and the tokens' starting positions when a fight ends, also by deleting its combat or scene. */
export function watchEndings({ combats, plugins, postCombat }: Client): void {
  function savedFight(combat: Combat): { store: CombatStore; scene: Scene | undefined; fight: Fight | undefined } {
    // The combat may just have been deleted, but still has its id.
    const { store } = combats.runnerOf(combat as Combat.Stored);
    const scene = game.scenes.get(store.savedSceneId ?? "");
    return { store, scene, fight: store.fightOn(scene) };
  }

  plugins.add({
    onFightOver: (fight) => postCombat.record(fight),
    onSceneLeft: ({ scene, combat, ledger }) => postCombat.keepHomes(scene, combat.id, ledger.records),
  });
  // Also before the deletion, in case the tab closes before the server answers.
  Hooks.on("preDeleteCombat", (combat) => {
    const { fight } = savedFight(combat);
    if (fight) inBackground(postCombat.record(fight));
  });
  Hooks.on("deleteCombat", (combat, _options, userId) => {
    const { store, scene, fight } = savedFight(combat);
    if (!scene || userId !== game.user.id) return;
    if (fight) inBackground(Promise.all(plugins.serving(fight.battle.rules).map((each) => each.onFightOver?.(fight))));
    else inBackground(postCombat.keepHomes(scene, store.combat.id, store.records));
  });
  Hooks.on("deleteScene", (scene, _options, userId) => {
    if (userId !== game.user.id || isScratch(scene)) return;
    inBackground(postCombat.rescue(scene));
    for (const { store } of combats.allRunners()) {
      const fight = store.savedSceneId === scene.id && store.fightOn(scene);
      if (fight) inBackground(postCombat.record(fight));
    }
  });
}
