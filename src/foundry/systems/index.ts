import { exposeApi } from "../api";
import { extend } from "../extensions";
import { refresh } from "../refresh";
import { enabledContext, sceneInView } from "../scenes";
import { heedAppeals } from "./gate";
import { actorFacts, registerHpSetting } from "./health";
import { itemPanel } from "./item-panel";
import { listenToSystem } from "./links";
import { unblockMoves } from "./links/dnd5e-movement";
import { workWithMidi } from "./links/midi-qol";
import { reclassifier } from "./reclassify";

export function registerSystems(): void {
  registerHpSetting();
  exposeApi();
  [actorFacts, itemPanel, reclassifier].forEach(extend);
  Hooks.on("battleZones.command", heedAppeals);
  Hooks.once("ready", () => {
    listenToSystem();
    unblockMoves();
    workWithMidi();
    for (const hook of ["createItem", "updateItem", "deleteItem"] as const) {
      Hooks.on(hook, () => enabledContext(sceneInView()) && refresh());
    }
  });
}
