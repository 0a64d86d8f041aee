import type { Fight } from "../combat/fight";
import type { CombatStore } from "../combat/store";
import { inBackground } from "../core/module";
import { isScratch } from "../core/scratch-mark";
import type { Client } from "./client";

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
