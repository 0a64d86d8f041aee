import { read } from "../../../systems/read";
import { t } from "../../core/module";

/**
 * Stands for an attack that the system rolls with no item, so that it has a button, is judged, and can be reclassified.
 * It counts as a `weapon` with nothing filled in, which is a melee weapon.
 */
export function innateAttack(actor: unknown, id: "unarmed" | "monsterAttack"): object {
  return { id, actor, name: t(`items.innate.${id}`), img: read(actor, "img"), _source: { type: "weapon", system: {} } };
}
