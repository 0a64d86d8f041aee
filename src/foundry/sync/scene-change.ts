import type { HostSnapshot } from "../../authority/host-view";
import { followHost } from "../../authority/saves";
import { findUnit, isActive, type Battle } from "../../engine/battle";
import { arrivalCommands } from "../../presentation/gridless/following";
import { isGridless, isMethodBarred } from "../../presentation/gridless/layout";
import { eventCommands } from "../../presentation/ground/layout";
import { terrainCommands } from "../../presentation/terrain/layout";
import { isGround } from "../../rules/excerpt";
import { hostOrigin, type Fight } from "../combat/fight";
import { snapshotChanges, snapshotOf } from "../combat/snapshots";
import type { CombatStore } from "../combat/store";
import { t } from "../core/module";
import { fightOnScene, leaveTerrain } from "../scene/layouts";
import { homeOf } from "../scene/levels";
import { boardFrameOf, enabledContext, type SetupContext } from "../scene/setup";
import { rowsOf } from "./combatants";
import { commit, write } from "./commit";
import { firstHeights } from "./elevation";

function wasInBattle(store: CombatStore, battle: Battle, { id, tokenId }: Combatant): boolean {
  return battle.units.some((unit) => unit.id === tokenId || store.snapshotOf(unit.id)?.row === id);
}

/** The enabled scene that the fight has moved to, once no standing unit has a row on its old scene. */
export function destinationOf(store: CombatStore): SetupContext | undefined {
  const { combat, savedSceneId } = store;
  const withTokens = combat.turns.filter(({ token }) => token);
  const away = withTokens.filter(({ sceneId }) => sceneId !== savedSceneId);
  const ledger = away.length > 0 && savedSceneId && combat.started && store.ledger();
  if (!ledger) return undefined;
  const behind = withTokens.filter(({ sceneId }) => sceneId === savedSceneId);
  const standing = behind.flatMap(({ tokenId }) => findUnit(ledger.battle, tokenId ?? "") ?? []).filter(isActive);
  if (standing.length > 0) return undefined;
  const movers = away.filter((combatant) => wasInBattle(store, ledger.battle, combatant));
  const leaders = movers.length > 0 || behind.length > 0 ? movers : away;
  return leaders.flatMap(({ token }) => enabledContext(token?.parent) ?? [])[0];
}

export function suitsBattle(field: SetupContext, store: CombatStore): boolean {
  const battle = store.ledger()?.battle;
  return battle?.rules === field.setup.rules && !isMethodBarred(battle, boardFrameOf(field).layout);
}

/** Snapshots on the new scene. After the fight, tokens return to where they arrived. */
function arrivalSnapshots({ combat, records }: CombatStore, scene: Scene): Map<string, HostSnapshot> {
  const snapshots = new Map<string, HostSnapshot>();
  for (const { id, token } of rowsOf(combat, scene).values()) {
    const last = snapshotOf(records, id);
    if (last) snapshots.set(id, { ...last, home: homeOf(token), heights: firstHeights(token, !!last.raised) });
  }
  return snapshots;
}

/** Applies the new scene's layout. The undo history is dropped, since it would restore the old scene's. */
async function takeLayout(store: CombatStore, fight: Fight): Promise<boolean> {
  const { layout } = boardFrameOf(fight);
  const commands = isGridless(fight.battle)
    ? arrivalCommands(fightOnScene(fight), layout)
    : isGround(fight.battle)
      ? eventCommands(fight.battle, layout)
      : terrainCommands(fight.battle, layout);
  if (commands.length === 0) return true;
  const { head } = fight.ledger;
  const { next } = head.steps;
  const ledger = { ...fight.ledger, head: { ...head, steps: { oldest: next, next, end: next } } };
  const save = followHost(ledger, hostOrigin(t("log.tracker")), { commands });
  return !save.ok || commit(store, fight, save, {});
}

/** Moves the running battle to another scene. Resolves to whether all was saved. */
export async function carryOver(store: CombatStore, scene: Scene): Promise<boolean> {
  const leaving = store.fight();
  if (leaving) await leaveTerrain(leaving);
  const changes = { ...snapshotChanges(arrivalSnapshots(store, scene)), scene: JSON.stringify(scene.id) };
  const fight = (await write(store, changes)) && store.fight();
  return !!fight && takeLayout(store, fight);
}
