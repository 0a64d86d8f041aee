import { coveredTargets, itemCommandFor, usesByDistance } from "../../../presentation/item-commands";
import type { Strike } from "../../../systems/adapter";
import { readNumber } from "../../../systems/read";
import { actorOf } from "../../combat/fight";
import { t } from "../../core/module";
import type { Attempt, RollGuard } from "../roll-guard";

/** Half cover in dnd5e and standard cover in pf2e are both worth this much. */
export const COVER_PENALTY = -2;

/**
 * Whether all targets of an attempt are in cover. `hasOwnCover` says that the game system already applies cover to a
 * target, so that the penalty is not applied twice.
 */
export function isAgainstCover(
  guard: RollGuard,
  { item, source, part, distant }: Omit<Attempt, "again">,
  hasOwnCover: (target: Actor | undefined) => boolean,
): boolean {
  const holder = guard.holderOf(item);
  const profile = holder?.fight.battle.terrain && guard.system.profileOf(holder.actor, item, source);
  if (!holder || !profile) return false;
  const { fight, unit } = holder;
  const targets = guard.targetsOf(fight, item);
  const uses = profile.uses.filter((use) => !part || !use.part || use.part === part);
  const { use } = itemCommandFor(fight.battle, unit, "", usesByDistance(uses, distant), targets, true);
  const covered = coveredTargets(fight.battle, unit, use, targets).filter((id) => !hasOwnCover(actorOf(fight, id)));
  return targets.length > 0 && covered.length === targets.length;
}

/** One type of damage as rolled. `label` is the system's word for the type, or empty. */
export interface DamagePart {
  readonly amount: number;
  readonly label: string;
}

/** The error for a roll that did not happen, as after another module's veto. */
export const notRolled = (): Error => new Error(t("system.notRolled"));

/** Such as "17 + 4 = 21", for a roll whose first die is the d20. */
export function sumOf(roll: unknown): string {
  const [total, die] = [readNumber(roll, "total"), readNumber(roll, "dice.0.total")];
  if (Number.isNaN(die) || die === total) return String(total);
  return `${die} ${total < die ? "−" : "+"} ${Math.abs(total - die)} = ${total}`;
}

/** A hit that has no parts, as with a net, leaves nothing to apply. */
export function hit(isCritical: boolean, sum: string, parts: readonly DamagePart[], damage: unknown): Strike {
  const outcome = isCritical ? "critical" : "hit";
  if (parts.length === 0) return { outcome, working: sum };
  const harm = parts.map(({ amount, label }) => `${amount} ${label.toLowerCase() || t("system.damage")}`).join(" + ");
  return { outcome, working: `${sum}, ${harm}`, amount: parts.reduce((all, { amount }) => all + amount, 0), damage };
}
