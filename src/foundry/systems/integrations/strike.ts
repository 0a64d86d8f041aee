import type { Strike } from "../../../systems/adapter";
import { readNumber } from "../../../systems/read";
import { t } from "../../core/module";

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
