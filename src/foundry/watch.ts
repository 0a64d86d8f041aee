import { recordAftermath } from "./aftermath";
import { onPreMoveToken } from "./canvas/drag";
import { watchKeys } from "./canvas/keys";
import { hasChangedSight, isArrival, removeOverlay } from "./canvas/overlay";
import { combatsOn, fightWith, forgetStoredBattle } from "./fights";
import { changeHand, EMPTY_HAND, hand } from "./hand";
import { inBackground } from "./module";
import { noteUpdate } from "./net/fence";
import { reviewOutstanding } from "./net/submit";
import { spreadNews } from "./news";
import { refresh } from "./refresh";
import { enabledContext, sceneInView } from "./scenes";
import { revealWithRow } from "./sync/mirror";
import { expectCasualties, keepUp } from "./sync/schedule";
import { muteRepeatedTurns } from "./sync/side-turns";

function combatChanged(combat: Combat | null | undefined): void {
  const stored = game.combats.get(combat?.id ?? "");
  if (stored) keepUp(stored);
  refresh();
}

function combatSaved(combat: Combat): void {
  if (noteUpdate(combat)) forgetStoredBattle(combat);
  const stored = game.combats.get(combat.id ?? "");
  if (stored) spreadNews(stored);
  reviewOutstanding();
  combatChanged(combat);
}

function sceneChanged(scene: Scene | null | undefined): void {
  if (!enabledContext(scene)) return;
  combatsOn(scene).forEach(keepUp);
  if (scene === sceneInView() || !canvas.scene) refresh();
}

function everythingChanged(): void {
  game.combats.forEach(keepUp);
  refresh();
}

function healthChanged(): void {
  game.combats.forEach(expectCasualties);
  if (enabledContext(sceneInView())) refresh();
}

function watchCombats(): void {
  Hooks.on("createCombat", combatSaved);
  Hooks.on("updateCombat", combatSaved);
  Hooks.on("deleteCombat", (combat, _options, userId) => {
    // It was stored a moment ago, and still has its id.
    if (userId === game.user.id) inBackground(recordAftermath(combat as Combat.Stored));
    changeHand(EMPTY_HAND);
  });
  Hooks.on("createCombatant", ({ parent }) => combatChanged(parent));
  Hooks.on("deleteCombatant", ({ parent }) => combatChanged(parent));
  Hooks.on("preUpdateCombat", muteRepeatedTurns);
  Hooks.on("updateCombatant", (combatant, changes, _options, userId) => {
    if ("defeated" in changes) healthChanged();
    if (changes.hidden === false && userId === game.user.id) inBackground(revealWithRow(combatant));
    combatChanged(combatant.parent);
  });
}

function watchScenes(): void {
  Hooks.on("updateScene", everythingChanged);
  Hooks.on("deleteScene", refresh);
  Hooks.on("canvasReady", refresh);
  Hooks.on("canvasTearDown", removeOverlay);
  Hooks.on("updateToken", (token, changes) =>
    isArrival(token, changes) ? combatsOn(token.parent).forEach(keepUp) : sceneChanged(token.parent),
  );
  Hooks.on("preMoveToken", onPreMoveToken);
  for (const hook of ["createToken", "deleteToken", "createRegion", "updateRegion", "deleteRegion"] as const) {
    Hooks.on(hook, ({ parent }: TokenDocument | RegionDocument) => sceneChanged(parent));
  }
  for (const hook of ["updateActor", "createActiveEffect", "deleteActiveEffect"] as const)
    Hooks.on(hook, healthChanged);
  Hooks.on("controlToken", ({ document }, controlled) => {
    if (controlled ? fightWith(document) : hand.picked === document.id)
      changeHand({ picked: controlled ? document.id : null });
  });
  Hooks.on("refreshToken", ({ document, isPreview }) => !isPreview && hasChangedSight(document) && refresh());
  Hooks.on("sightRefresh", () => canvas.scene?.tokens.some(hasChangedSight) && refresh());
  Hooks.on("targetToken", (user) => user === game.user && sceneChanged(sceneInView()));
}

/** Hooks only say that something may have changed. What to do follows from how things then stand. */
export function watch(): void {
  watchCombats();
  watchScenes();
  watchKeys();
  for (const hook of ["userConnected", "pauseGame", "createSetting", "updateSetting"] as const)
    Hooks.on(hook, everythingChanged);
  game.combats.forEach(combatSaved);
  refresh();
}
