import { knownEntry } from "../presentation/known-entry";
import type { MainWindow } from "./apps/main-window";
import { announceEntry } from "./apps/notifications";
import { onPreMoveToken } from "./canvas/drag";
import { KeyChord } from "./canvas/keys";
import { skipGlide } from "./canvas/motion";
import type { Overlay } from "./canvas/overlay";
import { perspectiveOf } from "./combat/fight";
import { inBackground } from "./core/module";
import { watchAuthors } from "./runner/authorship";
import type { Runner } from "./runner/runner";
import { enabledContext, sceneInView } from "./scene/setup";
import { watchAmbushes } from "./sync/ambush";
import { commandForButton, openRoundToAll } from "./sync/tracker-buttons";
import { mayMoveTracker } from "./sync/tracker-move";
import { announceJump, markJump } from "./sync/turn-events";
import type { Client } from "./ui/client";
import { NO_SELECTION } from "./ui/selection";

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
  for (const hook of ["updateActor", "createActiveEffect", "deleteActiveEffect"] as const)
    Hooks.on(hook, () => healthChanged(client));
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
  Hooks.on("preMoveToken", (token, movement) => onPreMoveToken(client, keys, token, movement));
  Hooks.on("moveToken", (token, movement, _options, user) => {
    skipGlide(combats, token);
    // A player's move that skipped `preMoveToken` is still a request. The battle then moves the token as needed.
    if (user === game.user && !user.isGM) onPreMoveToken(client, keys, token, movement);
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
