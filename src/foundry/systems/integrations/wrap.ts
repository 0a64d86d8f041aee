import { isRecord, read } from "../../../systems/read";
import { MODULE_ID } from "../../core/module";
import { isModuleActive } from "../../neighbours/settings";
import { call, methodOf, type Method } from "./integration";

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
