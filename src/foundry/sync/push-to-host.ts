import type { HostSnapshot } from "../../authority/host-view";
import { findUnit, isActive, type Unit } from "../../engine/battle";
import type { Fight } from "../combat/fight";
import type { Services } from "../combat/services";
import { snapshotOf } from "../combat/snapshots";
import { writeHiding } from "./ambush";
import { isHidden, rowsOf, type Row } from "./combatants";
import { pushHeights } from "./elevation";
import { objectsIn } from "./objects";

interface Member extends Row {
  readonly unit: Unit;
  readonly last: HostSnapshot;
}

function membersOf({ combat, scene, battle, ledger }: Fight): Member[] {
  return [...rowsOf(combat, scene).values()].flatMap((row) => {
    const unit = findUnit(battle, row.id);
    const last = snapshotOf(ledger.records, row.id);
    return unit && last ? [{ ...row, unit, last }] : [];
  });
}

function objectHiding({ combat, scene, battle, ledger }: Fight): [TokenDocument, boolean][] {
  return objectsIn(battle, scene, rowsOf(combat, scene))
    .filter(({ id, hidden }) => snapshotOf(ledger.records, id ?? "")?.hidden === hidden)
    .map((token) => [token, !!findUnit(battle, token.id ?? "")?.hidden]);
}

/** A hidden unit is hidden both on the map and in the tracker. */
async function pushHiding(fight: Fight): Promise<void> {
  const followed = membersOf(fight).filter(
    (member) => member.last.hidden === isHidden(member) && member.last.tokenHidden === member.token.hidden,
  );
  const wanted = new Map([...followed.map(({ token, unit }) => [token, unit.hidden] as const), ...objectHiding(fight)]);
  await writeHiding(wanted, [fight.combat]);
}

async function pushDefeats(fight: Fight): Promise<void> {
  const followed = membersOf(fight).filter(({ last, combatant }) => last.defeated === combatant.isDefeated);
  const wronglyMarked = followed.filter(({ unit, last, combatant }) =>
    isActive(unit) ? combatant.defeated : !last.defeated && !last.spent,
  );
  const updates = wronglyMarked.flatMap(({ combatants, unit }) =>
    combatants.map(({ id }) => ({ _id: id, defeated: !isActive(unit) })),
  );
  if (updates.length > 0) await fight.combat.updateEmbeddedDocuments("Combatant", updates);
  // The tracker's Defeated button also adds a status to the actor. At 0 HP the game system manages that status.
  const risen = followed.filter(({ unit, last }) => isActive(unit) && last.defeated && !last.spent);
  for (const { token } of risen)
    await token.actor?.toggleStatusEffect(CONFIG.specialStatusEffects.DEFEATED, { active: false });
}

/**
 * Writes the battle's hiding, defeat and height to Foundry, as after an undo. Skips any value that a user has changed
 * and the battle has not followed yet.
 */
export async function pushToHost({ plugins, mover }: Services, fight: Fight): Promise<void> {
  await pushHiding(fight);
  await pushDefeats(fight);
  await pushHeights(mover, fight);
  for (const plugin of plugins.serving(fight.battle.rules)) await plugin.pushToHost?.(fight);
}
