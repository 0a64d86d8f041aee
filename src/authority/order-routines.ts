import { findUnit, type Battle } from "../engine/battle";
import { paysOnceForAttacks, type BudgetedBattle } from "../engine/budget";
import { memoize } from "../engine/memoize";
import type { Intent, NpcOrder, NpcOrders, Weapon } from "../engine/npc-orders";
import type { BattleEvent } from "../engine/vocabulary";
import { systemKeepsHp } from "./health";

// Which attacks a unit under orders has left in its turn, and whom it goes for.

/** `count` attacks, each with any of these weapons. */
interface Volley {
  readonly count: number;
  readonly weapons: readonly Weapon[];
}

/** What a unit's sheet grants it in a turn, beside the rule set's budget. */
export interface Allowances {
  /** How many attacks one action buys. */
  readonly attacks?: number | undefined;
  readonly hasBonusAction?: boolean | undefined;
}

/** What the game system says of a unit's attacks. */
export interface Arms extends Allowances {
  /** What it fights with when nothing says otherwise, the favourite first. */
  readonly weapons: readonly Weapon[];
  /** Its possible sets of attacks for one turn, such as one bite and two claws. */
  readonly routines: readonly (readonly Volley[])[];
  /** Whether the host can have the game system roll these weapons automatically. */
  readonly isRolled: boolean;
  /** Whether the game system applies damage to this unit automatically. */
  readonly isHurtAtOnce?: boolean;
}

/** What the host knows of the units, and the battle does not. */
export interface UnitFacts {
  /** Whether no player controls the unit. */
  isNpc(unitId: string): boolean;
  readonly armsOf?: ((unitId: string) => Arms | undefined) | undefined;
}

const BARE_HANDS: readonly Weapon[] = [{ kind: "melee" }];

export const isBudgeted = (battle: Battle): battle is BudgetedBattle => systemKeepsHp(battle);

/** Most turns ask about one unit, but a side's phase may ask about each of its units for every command. */
const SEARCHES_BEFORE_INDEXING = 16;

const orderFinderFor = memoize((groups: readonly NpcOrder[]) => {
  let searches = 0;
  let byUnit: ReadonlyMap<string, NpcOrder> | undefined;
  return (id: string): NpcOrder | undefined => {
    if (++searches <= SEARCHES_BEFORE_INDEXING) return groups.find(({ units }) => units.includes(id));
    byUnit ??= new Map(groups.flatMap((order) => order.units.map((unit) => [unit, order])));
    return byUnit.get(id);
  };
});

export const orderFor = ({ orders }: Battle, id: string): NpcOrder | undefined =>
  orders && orderFinderFor(orders.groups)(id);

export const amendOrders = (battle: Battle, fields: Partial<NpcOrders>): Battle =>
  battle.orders ? { ...battle, orders: { ...battle.orders, ...fields } } : battle;

/** A unit can always make a plain attack in place of its routine, with a weapon that the routine leaves out. */
function routinesOf({ options }: BudgetedBattle, { kinds, attacks }: NpcOrder, arms: Arms | undefined): Volley[][] {
  const own = arms?.weapons.length ? arms.weapons : BARE_HANDS;
  const allowed = (weapons: readonly Weapon[]): readonly Weapon[] =>
    kinds?.flatMap((kind) => weapons.filter((weapon) => weapon.kind === kind)) ?? weapons;
  const weapons = allowed(own).length > 0 ? allowed(own) : (kinds ?? []).map((kind) => ({ kind }));
  const paysOnce = paysOnceForAttacks(options);
  if (attacks && paysOnce) return [[{ count: attacks, weapons }]];
  const routines = (arms?.routines ?? []).map((routine) =>
    routine.map((volley) => ({ ...volley, weapons: volley.weapons.length > 0 ? allowed(volley.weapons) : weapons })),
  );
  return [...routines, [{ count: paysOnce || routines.length > 0 ? 1 : Infinity, weapons }]];
}

/** The weapons that a routine still has attacks for. None, if what was used is not part of it. */
function weaponsLeft(routine: readonly Volley[], used: readonly string[]): Weapon[] {
  const left = routine.map((volley) => ({ ...volley })).filter(({ weapons }) => weapons.length > 0);
  for (const name of used) {
    const fits = ({ item }: Weapon): boolean => !name || !item || item === name;
    const volley = left.find(({ count, weapons }) => count > 0 && weapons.some(fits));
    if (!volley) return [];
    volley.count--;
  }
  return left.flatMap(({ count, weapons }) => (count > 0 ? weapons : []));
}

/** The names of the weapons that the unit has used in this turn. An attack made before it got its order is "". */
export function weaponsUsed(battle: Battle, id: string): readonly string[] {
  if (!isBudgeted(battle) || !findUnit(battle, id)?.budget.attacked) return [];
  const routine = battle.orders?.routine;
  return routine?.unit === id ? routine.used : [""];
}

export function intentFor(battle: Battle, id: string, order: NpcOrder, facts: UnitFacts): Intent {
  if (!isBudgeted(battle)) return { ...order, kinds: [] };
  const [routines, used] = [routinesOf(battle, order, facts.armsOf?.(id)), weaponsUsed(battle, id)];
  const kinds = routines.flat().flatMap(({ weapons }) => weapons.map(({ kind }) => kind));
  const weapons = [...new Set(routines.flatMap((routine) => weaponsLeft(routine, used)))];
  const ranks = new Map<string, number>();
  if (!order.focus && weapons.length > 0) battle.aimedAt?.forEach((enemy, index) => ranks.set(enemy, index + 1));
  // It keeps to one enemy for the whole of its turn.
  const routine = !order.focus && used.length > 0 ? battle.orders?.routine : undefined;
  if (routine?.unit === id) ranks.set(routine.target, -1);
  // An enemy that the unapplied hits would bring down is attacked last.
  for (const { target, fells } of battle.hits ?? []) if (fells) ranks.set(target, Number.MAX_SAFE_INTEGER);
  return {
    ...order,
    kinds: order.kinds ?? [...new Set(kinds)],
    weapons,
    ...((!order.focus || ranks.size > 0) && { rankOf: (enemy) => ranks.get(enemy) ?? 0 }),
  };
}

/** Records in `after` any attack that a unit under orders made, or any enemy that it closed with. */
export function withAttacksNoted(
  before: Battle,
  after: Battle,
  events: readonly BattleEvent[],
  facts: UnitFacts,
): Battle {
  const event = events.find(({ type, reaction }) => (type === "attacked" && !reaction) || type === "closedWith");
  const unit = event?.unit !== undefined && orderFor(before, event.unit) && findUnit(after, event.unit);
  if (!unit) return after;
  const target = event.target ?? event.targets?.[0] ?? "";
  const aimedAt = [...(after.aimedAt ?? []).filter((id) => id !== target), target].filter(Boolean);
  const noted = { ...after, aimedAt };
  const order = orderFor(after, unit.id);
  if (event.type !== "attacked" || !order || !isBudgeted(after)) return noted;

  const used = [...weaponsUsed(before, unit.id), event.item ?? ""];
  const routines = routinesOf(after, order, facts.armsOf?.(unit.id));
  const goesOn = routines.some((routine) => weaponsLeft(routine, used).length > 0);
  return amendOrders(noted, { routine: { unit: unit.id, used, target, goesOn } });
}
