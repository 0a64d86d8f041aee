import { isWeapon } from "../../engine/attacks";
import type { Battle, Unit } from "../../engine/battle";
import { MAX_BUDGET } from "../../engine/budget";
import { partingTarget, type CountedUse } from "../../presentation/item-commands";
import type { ItemProfile } from "../../systems/adapter";
import { readText } from "../../systems/read";
import type { ActiveSystem } from "./active-system";

/** Gives each of an item's uses what it counts against in the actor's turn, as far as the actor's sheet says. */
export function countedUses(
  system: ActiveSystem,
  actor: Actor,
  battle: Battle,
  unit: Unit,
): (item: unknown, profile: ItemProfile) => CountedUse[] {
  const { attacks, attackItems, hasBonusAction } = system.allowancesOf(actor);
  const isOffTurn = !unit.acting && !partingTarget(battle, unit);
  const isLegendary = isOffTurn && system.current.attempt((adapter) => adapter.actsOffTurn?.(actor));

  return (item, { group, uses }) =>
    uses.map((use): CountedUse => {
      if (use.timing === "bonus" && hasBonusAction) return { ...use, count: { bonus: true } };
      if (use.timing !== "action") return use;
      const isAttack = group === "weapons" || isWeapon(use.kind) || attackItems.includes(readText(item, "id"));
      if (isAttack && isLegendary) return { ...use, timing: "anytime" };
      if (attacks === undefined) return use;
      const share = isAttack ? 1 : system.current.attempt((adapter) => adapter.joinsAttacks?.(item)) ? 0 : MAX_BUDGET;
      return { ...use, count: { share, outOf: attacks } };
    });
}
