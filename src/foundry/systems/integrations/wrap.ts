import { read } from "../../../systems/read";
import { MODULE_ID } from "../../core/module";
import { isModuleActive } from "../../neighbours/settings";
import { call, methodOf } from "./integration";

type Method = (...args: unknown[]) => unknown;

interface Invocation {
  readonly self: unknown;
  readonly args: unknown[];
  /** Goes on to the method itself. libWrapper forbids this once the wrapper has finished. */
  readonly proceed: () => unknown;
  /** Makes the same call afresh, at any later time. */
  readonly again: () => unknown;
}

/** Wraps the method at a global path, through libWrapper if that is active. Throws if there is no such method. */
export function wrapMethod(path: string, around: (invocation: Invocation) => unknown): void {
  const dot = path.lastIndexOf(".");
  const [owner, name] = [read(globalThis, path.slice(0, dot)), path.slice(dot + 1)];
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
