import { LayoutHistory } from "../../authority/layout-history";
import type { Changes } from "../../authority/records";
import { sceneChanges, type FightOnScene } from "../gridless/following";
import { isGridless } from "../gridless/layout";
import type { Translate } from "../perspective";
import { withTerrainOf } from "./layout";

/** The scene records to save when a fight ends or moves away. On the lines, all of its terrain changes are one edit. */
export function terrainLeftBy(t: Translate, fight: FightOnScene): Changes {
  const { battle } = fight.ledger;
  if (isGridless(battle)) return sceneChanges(t, fight) ?? {};
  const opened = LayoutHistory.open(fight.records, battle.rules);
  return opened.ok ? opened.history.record(withTerrainOf(battle, opened.history.layout), { kind: "fight" }) : {};
}
