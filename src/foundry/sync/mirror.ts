import { isActive } from "../../engine/battle";
import { extensionsFor } from "../extensions";
import { fightWith, type Fight } from "../fights";
import { isHidden } from "./roll-call";
import { membersOf } from "./upkeep";

/**
 * Shows in Foundry what the battle says of defeat and hiding, as after an undo. A hidden unit is hidden both on the map
 * and in the tracker. A fact that Foundry has changed and the battle has yet to follow is left alone.
 */
export async function mirrorStatus(fight: Fight): Promise<void> {
  const members = membersOf(fight);
  const followed = members.filter(({ note, combatant }) => note.defeated === combatant.isDefeated);
  const misjudged = followed.filter(({ unit, note, combatant }) =>
    isActive(unit) ? combatant.defeated : !note.defeated && !note.spent,
  );
  // The tracker's skull also puts a status on the actor. At 0 HP that is the game system's to keep.
  const risen = followed.filter(({ unit, note }) => isActive(unit) && note.defeated && !note.spent);
  const hiding = new Map(
    members
      .filter((member) => member.note.hidden === isHidden(member) && member.note.tokenHidden === member.token.hidden)
      .map(({ token, unit }) => [token, unit.hidden]),
  );

  const combatants = new Map<Combatant, Combatant.UpdateData>();
  for (const { combatant, unit } of misjudged)
    combatants.set(combatant, { _id: combatant.id, defeated: !isActive(unit) });
  for (const combatant of fight.combat.combatants) {
    const hidden = combatant.token ? hiding.get(combatant.token) : undefined;
    if (hidden === !combatant.hidden)
      combatants.set(combatant, { ...combatants.get(combatant), _id: combatant.id, hidden });
  }
  const tokens = [...hiding].flatMap(([token, hidden]) => (token.hidden === hidden ? [] : { _id: token.id, hidden }));
  if (tokens.length > 0) await fight.scene.updateEmbeddedDocuments("Token", tokens);
  if (combatants.size > 0) await fight.combat.updateEmbeddedDocuments("Combatant", [...combatants.values()]);
  for (const { token } of risen)
    await token.actor?.toggleStatusEffect(CONFIG.specialStatusEffects.DEFEATED, { active: false });
  for (const extension of extensionsFor(fight.battle.rules)) await extension.mirror?.(fight);
}

/** The battle follows the token out of hiding, so a GM who shows a row in the tracker shows its token too. */
export async function revealWithRow({ token }: Combatant): Promise<void> {
  if (token?.hidden && fightWith(token)) await token.update({ hidden: false });
}
