import type { HitPointsLeft } from "../authority/health";
import type { Rolled } from "../authority/npc-orders";
import type { Arms } from "../authority/order-routines";
import { findUnit, type Battle } from "../engine/battle";
import type { Weapon } from "../engine/npc-orders";
import { MAX_TEXT_LENGTH } from "../engine/schemas";
import { idsIn } from "../engine/vocabulary";
import type { Choice, Command } from "../rules";
import type { Routine, Strike, Use } from "../systems/adapter";
import { partingTarget } from "./item-commands";
import type { Translate } from "./perspective";
import { waitingHits } from "./status-view";

// What both hosts need to have a game system roll the attacks of units under orders.

/** Half cover in dnd5e and standard cover in pf2e are both worth this much. */
export const COVER_PENALTY = -2;

/** Orders attack only with what costs an action and harms one target. */
export function orderedWeapon(name: string, { kind, range, timing, area, heals }: Use): Weapon | undefined {
  if (kind === "self" || timing !== "action" || area || heals) return undefined;
  return { kind, item: name.slice(0, MAX_TEXT_LENGTH), ...(range && { range }) };
}

/** `id` is what a routine calls the weapon. */
export const routinesWith = (routine: Routine, attacks: readonly { id: string; weapon: Weapon }[]): Arms["routines"] =>
  routine.map((groups) =>
    groups.map(({ count, items = [] }) => ({
      count,
      weapons: items.flatMap((item) => attacks.flatMap(({ id, weapon }) => (id === item ? weapon : []))),
    })),
  );

/** Whom an ordered attack or parting attack is aimed at, and the board's modifiers to its roll. */
export function aimOf(
  battle: Battle,
  { command, verdict }: Choice,
): { target: string; cover: boolean; extreme: boolean } {
  const unit = findUnit(battle, command.unit ?? "");
  const target = command.targets?.[0] ?? (unit && partingTarget(battle, unit)) ?? "";
  return { target, cover: verdict.ok && idsIn(verdict.cover).includes(target), extreme: verdict.ok && verdict.extreme };
}

/** Such as "17 + 4 = 21". */
export function wordSum(die: number, total: number): string {
  if (Number.isNaN(die) || die === total) return String(total);
  return `${die} ${total < die ? "−" : "+"} ${Math.abs(total - die)} = ${total}`;
}

/** One type of damage as rolled. `label` is the system's word for the type, or empty. */
export interface DamagePart {
  readonly amount: number;
  readonly label: string;
}

/** A hit that has no parts, as with a net, leaves nothing to apply. */
export function hitWith(
  t: Translate,
  isCritical: boolean,
  sum: string,
  parts: readonly DamagePart[],
  damage: unknown,
): Strike {
  const outcome = isCritical ? "critical" : "hit";
  if (parts.length === 0) return { outcome, working: sum };
  const harm = parts.map(({ amount, label }) => `${amount} ${label.toLowerCase() || t("system.damage")}`).join(" + ");
  return { outcome, working: `${sum}, ${harm}`, amount: parts.reduce((all, { amount }) => all + amount, 0), damage };
}

/** A strike as the orders save it. `waits` says whether its damage needs the GM's Apply. */
export function rolledStrike(
  battle: Battle,
  command: Command,
  { outcome, working, damage, amount }: Strike,
  { target, waits, health }: { target: string; waits: boolean; health: HitPointsLeft | undefined },
): Rolled {
  const due = waitingHits(battle).reduce((sum, each) => sum + (each.target === target ? (each.amount ?? 0) : 0), 0);
  const fells = waits && !!health && due + (amount ?? 0) >= health.hp + (health.temp ?? 0);
  const hit = outcome === "miss" || damage === undefined ? undefined : { target, damage, amount, fells, waits };
  return { command, outcome, working: working.slice(0, MAX_TEXT_LENGTH), hit };
}
