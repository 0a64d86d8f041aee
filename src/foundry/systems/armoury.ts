import type { Armoury } from "../../systems/adapter";
import type { ItemButtons } from "./item-buttons";
import { attacksOf } from "./ordered-attacks";

export function armouryOf(items: ItemButtons): Armoury {
  return {
    striker: () => items.integrations.current,
    meleeWeaponOf: (actor: Actor) =>
      attacksOf(items, actor).find(
        ({ item, use, isWeapon }) =>
          isWeapon && use.kind === "melee" && items.integrations.current.canStrike?.(item, use) !== false,
      ),
  };
}
