import { LayoutHistory } from "../../authority/layout-history";
import type { Changes } from "../../authority/records";
import { sceneChanges, type FightOnScene } from "../gridless/following";
import { isGridless } from "../gridless/layout";
import type { Translate } from "../perspective";
import { withTerrainOf } from "./layout";

/** What a scene must store as a fight ends or leaves it. On the lines, all of the fight's changes are then one edit. */
export function terrainLeftBy(t: Translate, fight: FightOnScene): Changes {
  const { battle } = fight.ledger;
  if (isGridless(battle)) return sceneChanges(t, fight) ?? {};
  const opened = LayoutHistory.open(fight.records, battle.rules);
  return opened.ok ? opened.history.record(withTerrainOf(battle, opened.history.layout), { kind: "fight" }) : {};
}
