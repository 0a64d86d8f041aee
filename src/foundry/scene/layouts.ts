import { LayoutHistory, type LayoutEdit } from "../../authority/layout-history";
import type { Ledger } from "../../authority/ledger";
import { readLog } from "../../authority/log";
import type { Changes } from "../../authority/records";
import type { FightOnScene } from "../../presentation/gridless/following";
import { terrainAfterFight } from "../../presentation/scene-setup";
import { asFlags, recordsOf, t } from "../core/module";
import type { SetupContext } from "./setup";

// A scene's layouts are saved through their history, so that every edit can be undone.

interface RunningFight extends SetupContext {
  readonly combat: Combat;
  readonly ledger: Ledger;
}

export async function saveRecords(scene: Scene, changes: Changes = {}): Promise<void> {
  if (Object.keys(changes).length > 0) await scene.update(asFlags(changes));
}

export async function saveLayout(scene: Scene, rules: string, layout: unknown, edit: LayoutEdit): Promise<void> {
  const opened = LayoutHistory.open(recordsOf(scene), rules);
  if (opened.ok) await saveRecords(scene, opened.history.record(layout, edit));
}

export function fightOnScene({ combat, ledger, scene }: RunningFight): FightOnScene {
  return { id: combat.id ?? "", ledger, records: recordsOf(scene) };
}

/** Saves a fight's terrain only if the fight changed it, since another fight may have changed the scene's meanwhile. */
export async function saveFightTerrain(fight: RunningFight): Promise<void> {
  const { ledger, scene } = fight;
  const log = readLog(ledger);
  if (log.length < ledger.head.logged || log.some(({ command }) => command?.type === "setTerrain"))
    await saveRecords(scene, terrainAfterFight(t, fightOnScene(fight)));
}
