import { hitWith, wordSum, type DamagePart } from "../../../presentation/strikes";
import type { RollAim, Strike, Striker, Use } from "../../../systems/adapter";
import { isRecord, read, readNumber } from "../../../systems/read";
import type { TurnKeeper } from "../../combat/plugins";
import { MODULE_ID, t } from "../../core/module";
import { isModuleActive } from "../../neighbours";
import type { RollGuard } from "../roll-guard";

/** The error for a roll that did not happen, as after another module's veto. */
export const notRolled = (): Error => new Error(t("system.notRolled"));

/** Such as "17 + 4 = 21", for a roll whose first die is the d20. */
export const sumOf = (roll: unknown): string => wordSum(readNumber(roll, "dice.0.total"), readNumber(roll, "total"));

export const hit = (isCritical: boolean, sum: string, parts: readonly DamagePart[], damage: unknown): Strike =>
  hitWith(t, isCritical, sum, parts, damage);

/** A system's own way of passing free turns. */
export interface SystemTurns {
  /** Undefined while the system is set to use Foundry's tracker. */
  keeper(): TurnKeeper | undefined;
  /** Overrides the adapter's default options, where they depend on the system's settings. */
  defaultOptions?(): Readonly<Record<string, unknown>>;
  /** Why the token may not take the turn now, in words. */
  objectionTo?(combat: Combat, tokenId: string): string | undefined;
}

/** Starts and intercepts the rolls of a game system that has a built-in adapter. */
export interface Integration extends Striker {
  /**
   * Makes the system's own rolls pass the roll guard, for as long as the built-in adapter is in use. Without it, rolls
   * are judged only at our buttons.
   */
  listen?(guard: RollGuard): void;
  /** Starts the system's own roll. */
  roll(item: unknown, use: Use, strike: number, aim: RollAim): unknown;
  /** The items that can have buttons, if not simply the actor's. */
  itemsOf?(actor: Actor): unknown[];
  /** False if `strike` cannot roll this use. Orders choose such a use only if the unit has no other. */
  canStrike?(item: unknown, use: Use): boolean;
  /** How many more times the actor's slots or the item's uses allow it. Undefined if nothing limits it. */
  usesLeft?(item: unknown, use: Use | undefined): number | undefined;
  /** Whether a weapon's button asks which attack of the turn it is. */
  readonly countsStrikes?: boolean;
  readonly turns?: SystemTurns;
}

type Method = (...args: unknown[]) => unknown;

const isMethod = (value: unknown): value is Method => typeof value === "function";

/** Throws if the method is missing, since a game system's objects have no types to check that. */
export function methodOf(owner: unknown, name: string): Method {
  const found = read(owner, name);
  if (!isMethod(found)) throw new TypeError(`The game system has no method ${name} here`);
  return found;
}

export const call = (owner: unknown, name: string, ...args: unknown[]): unknown =>
  methodOf(owner, name).apply(owner, args);

export const NO_HOOK = Symbol();

/** Marks a roll that `listen` does not intercept, so that its button sends the charge. */
export const withoutHook = (roll: unknown): Promise<unknown> => Promise.resolve(roll).then(() => NO_HOOK);

interface Invocation {
  readonly self: unknown;
  readonly args: unknown[];
  /** Calls the original method. libWrapper forbids this after the wrapper has returned. */
  readonly proceed: () => unknown;
  /** Makes the same call afresh, at any later time. */
  readonly again: () => unknown;
}

/** A key that has a dot in it is written `["a.b"]`, as libWrapper has it. */
const keysOf = (path: string): string[] =>
  [...path.matchAll(/\["([^"]+)"\]|[^.[]+/g)].map(([key, quoted]) => quoted ?? key);

/** Wraps the method at a global path, through libWrapper if that is active. Throws if there is no such method. */
export function wrapMethod(path: string, around: (invocation: Invocation) => unknown): void {
  const keys = keysOf(path);
  const name = keys.pop() ?? "";
  const owner = keys.reduce<unknown>((scope, key) => (isRecord(scope) ? scope[key] : undefined), globalThis);
  const original = methodOf(owner, name);

  function wrapper(this: unknown, next: Method, ...args: unknown[]): unknown {
    return around({ self: this, args, proceed: () => next.apply(this, args), again: () => call(this, name, ...args) });
  }
  function patched(this: unknown, ...args: unknown[]): unknown {
    return wrapper.call(this, original, ...args);
  }

  // Only a MIXED wrapper may refuse a call.
  if (isModuleActive("lib-wrapper")) {
    call(read(globalThis, "libWrapper"), "register", MODULE_ID, path, wrapper, "MIXED");
  } else {
    Object.assign(owner ?? {}, { [name]: patched });
  }
}

/** As `wrapMethod`, for as long as the built-in adapter is in use. */
export function wrapRoll({ system }: RollGuard, path: string, around: (invocation: Invocation) => unknown): void {
  wrapMethod(path, (invocation) => (system.isBuiltIn ? around(invocation) : invocation.proceed()));
}

/**
 * A placeholder item for an attack that the system rolls without one, so that it can have a button and be judged and
 * reclassified. Its data is an empty `weapon`, which counts as melee.
 */
export function innateAttack(actor: unknown, id: "unarmed" | "monsterAttack"): object {
  return { id, actor, name: t(`items.innate.${id}`), img: read(actor, "img"), _source: { type: "weapon", system: {} } };
}
