import type { RollAim, Striker, Use } from "../../../systems/adapter";
import { read } from "../../../systems/read";
import type { TurnKeeper } from "../../combat/plugins";

/** A system's own way of passing free turns. */
export interface SystemTurns {
  /** Undefined while the system is set to use Foundry's tracker. */
  keeper(): TurnKeeper | undefined;
  /** Overrides the adapter's default options, where they depend on the system's settings. */
  defaultOptions?(): Readonly<Record<string, unknown>>;
  /** Why the token may not take the turn now, in words. */
  objectionTo?(combat: Combat, tokenId: string): string | undefined;
}

export interface OwnStriker extends Striker {
  /** False if `strike` cannot roll this use. Orders choose such a use only if the unit has no other. */
  canStrike?(item: unknown, use: Use): boolean;
}

/** Starts and intercepts the rolls of a game system that has a built-in adapter. */
export interface Integration extends OwnStriker {
  /** Makes the system's own rolls pass the roll guard. `isLive` turns false if the adapter is dropped. */
  listen(isLive: () => boolean): void;
  /** Starts the system's own roll. */
  roll(item: unknown, use: Use, strike: number, aim: RollAim): unknown;
  /** The items that can have buttons, if not simply the actor's. */
  itemsOf?(actor: Actor): unknown[];
  /** Whether `listen` intercepts nothing, so that rolls are judged only at our buttons. */
  readonly buttonsOnly?: boolean;
  /** Whether a weapon's button asks which attack of the turn it is. */
  readonly countsStrikes?: boolean;
  readonly turns?: SystemTurns;
}

export type Method = (...args: unknown[]) => unknown;

const isMethod = (value: unknown): value is Method => typeof value === "function";

/** Throws if the method is missing, since a game system's objects have no types to check that. */
export function methodOf(owner: unknown, name: string): Method {
  const found = read(owner, name);
  if (!isMethod(found)) throw new TypeError(`The game system has no method ${name} here`);
  return found;
}

export const call = (owner: unknown, name: string, ...args: unknown[]): unknown =>
  methodOf(owner, name).apply(owner, args);

export const UNHEARD = Symbol();

/** Marks a roll that `listen` does not intercept, so that its button sends the charge. */
export const unheard = (roll: unknown): Promise<unknown> => Promise.resolve(roll).then(() => UNHEARD);
