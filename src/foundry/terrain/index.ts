import { terrainLeftBy } from "../../presentation/terrain/editing";
import type { Fight } from "../combat/fight";
import type { RuleSetPlugin } from "../combat/plugins";
import { historyOf, saveRecords } from "../scene/layouts";
import { sceneAround } from "../scene/setup";
import type { Client } from "../ui/client";
import { offerHazardRolls } from "./hazard-cards";
import { openTerrain } from "./window";

async function leaveTerrain({ scene, battle }: Fight): Promise<void> {
  const opened = historyOf(scene, battle.rules);
  if (opened.ok) await saveRecords(scene, terrainLeftBy(battle, opened.history));
}

export function terrainPlugin(client: Client): RuleSetPlugin {
  offerHazardRolls();
  return {
    rules: ["lines", "gridless"],
    onFightOver: leaveTerrain,
    handlers: {
      openTerrain: (button) => openTerrain(client, sceneAround(button) ?? client.combats.fightInView()?.scene),
    },
  };
}
