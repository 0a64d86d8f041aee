import { isActive } from "../../engine/battle";
import { extensionsFor } from "../extensions";
import type { Fight } from "../fights";
import { isHidden } from "./roll-call";
import { membersOf } from "./upkeep";

/**
 * Shows in Foundry what the battle says of defeat and hiding, as after an undo. A fact that Foundry has changed and
 * the battle has yet to follow is left alone.
 */
export async function mirrorStatus(fight: Fight): Promise<void> {
  const members = membersOf(fight);
  const followed = members.filter(({ note, combatant }) => note.defeated === combatant.isDefeated);
  const misjudged = followed.filter(({ unit, note, combatant }) =>
    isActive(unit) ? combatant.defeated : !note.defeated && !note.spent,
  );
  // The tracker's skull also puts a status on the actor. At 0 HP that is the game system's to keep.
  const risen = followed.filter(({ unit, note }) => isActive(unit) && note.defeated && !note.spent);
  const misshown = members.filter(
    (member) => member.note.hidden === isHidden(member) && member.note.hidden !== member.unit.hidden,
  );

  const combatants = new Map<Combatant, Combatant.UpdateData>();
  for (const { combatant, unit } of misjudged)
    combatants.set(combatant, { _id: combatant.id, defeated: !isActive(unit) });
  for (const { combatant, unit } of misshown) {
    combatants.set(combatant, { ...combatants.get(combatant), _id: combatant.id, hidden: unit.hidden });
  }
  const tokens = misshown.map(({ id, unit }) => ({ _id: id, hidden: unit.hidden }));
  if (tokens.length > 0) await fight.scene.updateEmbeddedDocuments("Token", tokens);
  if (combatants.size > 0) await fight.combat.updateEmbeddedDocuments("Combatant", [...combatants.values()]);
  for (const { token } of risen)
    await token.actor?.toggleStatusEffect(CONFIG.specialStatusEffects.DEFEATED, { active: false });
  for (const extension of extensionsFor(fight.battle.rules)) await extension.mirror?.(fight);
}
