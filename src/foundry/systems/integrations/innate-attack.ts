import { read } from "../../../systems/read";
import { t } from "../../core/module";

/**
 * A placeholder item for an attack that the system rolls without one, so that it can have a button and be judged and
 * reclassified. Its data is an empty `weapon`, which counts as melee.
 */
export function innateAttack(actor: unknown, id: "unarmed" | "monsterAttack"): object {
  return { id, actor, name: t(`items.innate.${id}`), img: read(actor, "img"), _source: { type: "weapon", system: {} } };
}
