import type { Condition } from "../../engine/vocabulary";
import type { GameSystem } from "../../systems/game-system";
import { readText } from "../../systems/read";
import { t } from "../core/module";

/**
 * The actor's conditions as every player may know them, since the battle is sent to all. One that is secret or has no
 * name is left out, but for what it bars.
 */
export function conditionsOf(system: GameSystem, actor: Actor): Condition[] {
  const { DEFEATED, FLY } = CONFIG.specialStatusEffects;
  return system.conditionsOf(actor).flatMap(({ id, name, icon, secret, ...bars }): Condition[] => {
    // The battle has its own words for these two.
    if (id === DEFEATED || id === FLY) return [];
    // In version 14 a game system may replace the list with an object.
    const status = Object.values(CONFIG.statusEffects).find((each) => each.id === id);
    const label = secret ? "" : game.i18n.localize(name || readText(status, "name"));
    if (label) return [{ id, name: label, icon: icon || readText(status, "img") || undefined, ...bars }];
    const kind = bars.incapacitates ? "incapacitated" : bars.immobilizes && "immobile";
    return kind ? [{ id: kind, name: t(`unit.${kind}`), ...bars }] : [];
  });
}
