import { layoutCommands, sceneChanges, type FightOnScene } from "../../presentation/gridless/following";
import { currentFight, type Fight } from "../fight";
import { boardFrameOf, pageRecords, writePageRecords } from "../pages";

const fightOnPage = (fight: Fight): FightOnScene => ({
  id: String(fight.number),
  ledger: fight.ledger,
  records: pageRecords(fight),
});

export function followedLayout(fight: Fight): ReturnType<typeof layoutCommands> {
  return layoutCommands(fightOnPage(fight), boardFrameOf(fight).layout);
}

/** Gives the page the layout that the battle's Undo or Redo has gone to. */
export function followBattle(): void {
  const fight = currentFight();
  const changes = fight && sceneChanges(fightOnPage(fight));
  if (changes) writePageRecords(fight, changes);
}
