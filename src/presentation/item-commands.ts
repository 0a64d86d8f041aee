import { systemKeepsHp } from "../authority/health";
import { canBeOverridden, needsExtra } from "../authority/permission";
import { isAtArmsLength, isWeapon } from "../engine/attacks";
import { areHostile, type Battle, type Unit } from "../engine/battle";
import { refuse } from "../engine/result";
import { isOwedRoll, type PendingMove } from "../engine/rule-set";
import { MAX_TEXT_LENGTH } from "../engine/schemas";
import { idsIn } from "../engine/vocabulary";
import { check, checkReach, rulesOf, type Choice, type Command, type Judge } from "../rules";
import type { Use } from "../systems/adapter";
import { read } from "../systems/read";
import { orClosing } from "./action-menu";
import { visibleUnits, type Perspective } from "./perspective";

/** A use with the attack command's fields that count it against the attacks or the bonus action of a turn. */
export interface CountedUse extends Use {
  readonly count?: { readonly bonus: true } | { readonly share: number; readonly outOf: number };
}

/** The command that using an item amounts to, and its verdict. */
export interface ItemCommand extends Choice {
  readonly use: Use;
  /** The function that produced the verdict: `check`, or `checkReach` for a roll that costs nothing. */
  readonly judge: Judge;
  /** Whether the command is to be sent once the system has rolled. */
  readonly charged: boolean;
}

/** An item that cannot be classified still takes an action, but has no reach to judge. */
const UNKNOWN_USE: Use = { kind: "self", area: false, timing: "action", cost: 1, part: "", label: "" };

const pendingMoveIn = (battle: Battle): PendingMove | null | undefined =>
  systemKeepsHp(battle) ? rulesOf(battle).pendingMove?.of(battle) : null;

/** The unit that is turning tail, if this one is asked for a parting attack on it. */
export function partingTarget(battle: Battle, unit: Unit): string | undefined {
  const mover = pendingMoveIn(battle)?.unit;
  return mover && canBeOverridden(battle, { type: "react", unit: unit.id, take: true }) ? mover : undefined;
}

/** Off its turn a unit may use a weapon, as for an opportunity attack, and whatever its system marks for that. */
export const isOffTurnUse = ({ kind, timing }: Use): boolean =>
  isWeapon(kind) || timing === "reaction" || timing === "anytime";

function priceOf(unit: Unit, use: CountedUse): { reaction?: boolean; free?: boolean; cost?: number } {
  if (!unit.acting && isOffTurnUse(use)) return { reaction: true };
  const price = use.timing === "bonus" ? { free: true } : { cost: use.cost };
  return { ...price, ...use.count, ...(use.dashes && { dashes: true }) };
}

export const hasOneTarget = ({ kind, area }: Use): boolean => isWeapon(kind) && !area;

export const areWeapons = (uses: readonly Pick<Use, "kind">[]): boolean => uses.every(({ kind }) => isWeapon(kind));

/** Whom an item may be aimed at, in reach or not. A weapon is not for friends. */
export function possibleTargets(view: Perspective, unit: Unit, uses: readonly Pick<Use, "kind">[]): Unit[] {
  const isFairGame = (other: Unit): boolean => areHostile(unit, other) || !!other.object || !areWeapons(uses);
  return visibleUnits(view).filter((other) => other.at !== null && !other.hidden && isFairGame(other));
}

/** Refuses several targets for one weapon roll. The engine allows them, for macros. */
const refusingCrowd =
  (judge: Judge): Judge =>
  (battle, command) =>
    read(command, "override") ? judge(battle, command) : refuse({ code: "oneTarget" });

function commandForUse(
  battle: Battle,
  unit: Unit,
  item: string,
  use: Use,
  targets: readonly string[],
  paid: boolean,
): ItemCommand {
  const { kind, range, area, timing } = use;
  const judged = (command: Command, rule: Judge): ItemCommand => {
    const isCrowd = hasOneTarget(use) && idsIn(read(command, "targets")).length > 1;
    const judge = isCrowd ? refusingCrowd(rule) : rule;
    return { use, command, charged: rule === check, judge, verdict: judge(battle, command) };
  };
  const charged = (command: Command): ItemCommand => judged(command, check);
  const reachOnly = (command: Command): ItemCommand => judged(command, checkReach);

  if (!paid && kind !== "self" && timing !== "anytime" && partingTarget(battle, unit)) {
    return charged({ type: "react", unit: unit.id, kind, item, take: true });
  }
  const attack = { type: "attack", unit: unit.id, kind, item } as const;
  // The parting attack was taken with the plain button, and this is its roll.
  if (isOwedRoll(pendingMoveIn(battle), unit.id)) return reachOnly({ ...attack, kind: "self" });

  const aimed = {
    ...attack,
    targets,
    ...(range && { range }),
    ...(area && { area }),
    ...(targets.length === 0 && { untargeted: true }),
  };
  // The engine allows reactions only off the unit's turn, but a game system may allow one during it.
  if (paid || timing === "anytime" || (timing === "reaction" && unit.acting)) {
    // What a unit does as it falls, such as bursting, is a dying blow.
    return reachOnly(unit.status === "down" ? { ...aimed, reaction: true, extra: true } : aimed);
  }
  const command = { ...aimed, ...priceOf(unit, use) };
  return charged(needsExtra(battle, command) ? { ...command, extra: true } : command);
}

/**
 * The command for the item's first legal use. If none is legal, for the last, which reaches furthest and so best
 * explains the refusal. `paid` marks a further roll of a use that was already charged.
 */
export function itemCommandFor(
  battle: Battle,
  unit: Unit,
  name: string,
  uses: readonly Use[],
  targets: readonly string[],
  paid: boolean = false,
): ItemCommand {
  const commandFor = (use: Use): ItemCommand =>
    commandForUse(battle, unit, name.slice(0, MAX_TEXT_LENGTH), use, targets, paid);
  const commands = uses.map(commandFor);
  return commands.find(({ verdict }) => verdict.ok) ?? commands[commands.length - 1] ?? commandFor(UNKNOWN_USE);
}

/** As `itemCommandFor`, for a button: if no use is legal from where the unit stands, it closes to strike. */
export function buttonCommandFor(
  battle: Battle,
  unit: Unit,
  name: string,
  uses: readonly Use[],
  targets: readonly string[],
): ItemCommand {
  const standing = itemCommandFor(battle, unit, name, uses, targets);
  const use = !standing.verdict.ok && uses.find(({ kind }) => isAtArmsLength(kind));
  const near = use && itemCommandFor(battle, unit, name, [use], targets);
  const closing = near && near.charged && { ...near, ...orClosing(battle, near) };
  return closing && closing.verdict.ok ? closing : standing;
}

/** The targets that are in cover, even if the attack is illegal. */
export function coveredTargets(battle: Battle, unit: Unit, { kind }: Use, targets: readonly string[]): string[] {
  const verdict = checkReach(battle, { type: "attack", unit: unit.id, kind, targets, override: true });
  return verdict.ok ? idsIn(verdict.cover) : [];
}

/** Filters uses to ranged or to melee ones, by `distant`. Returns all of them if none matches. */
export function usesByDistance(uses: readonly Use[], distant: boolean | undefined): readonly Use[] {
  const fitting = uses.filter(({ kind }) => (kind !== "melee") === distant);
  return fitting.length > 0 ? fitting : uses;
}

/** Groups an item's uses by button. Parts with identical uses share a button, and the system then asks which one. */
export function buttonsOf(uses: readonly Use[]): Use[][] {
  const buttons = new Map<string, Use[]>();
  for (const part of new Set(uses.map((use) => use.part))) {
    const own = uses.filter((use) => use.part === part);
    const merged = own.map((use) => ({ ...use, part: "", label: "" }));
    const likeness = JSON.stringify(merged);
    buttons.set(likeness, buttons.has(likeness) ? merged : own);
  }
  return buttons.size > 0 ? [...buttons.values()] : [[]];
}
