import { strict } from "./strict";

type Handler = (...args: never[]) => unknown;

interface Entry {
  id: number;
  handler: Handler;
  once: boolean;
}

const entries = new Map<string, Entry[]>();
let lastId = 0;

function run(hook: string, entry: Entry, args: unknown[]): unknown {
  if (entry.once) Hooks.off(hook, entry.id);
  try {
    return Reflect.apply(entry.handler, undefined, args);
  } catch (error) {
    return Hooks.onError(`Error thrown in a handler of the hook "${hook}"`, error);
  }
}

/** Handlers are never awaited, so only a synchronous `false` vetoes. */
export const Hooks = strict("Hooks", {
  on(hook: string, handler: Handler, { once = false } = {}): number {
    entries.set(hook, [...(entries.get(hook) ?? []), { id: ++lastId, handler, once }]);
    return lastId;
  },
  once: (hook: string, handler: Handler): number => Hooks.on(hook, handler, { once: true }),
  off(hook: string, which: number | Handler): void {
    entries.set(hook, entries.get(hook)?.filter(({ id, handler }) => id !== which && handler !== which) ?? []);
  },
  call: (hook: string, ...args: unknown[]): boolean =>
    (entries.get(hook) ?? []).every((entry) => run(hook, entry, args) !== false),
  callAll(hook: string, ...args: unknown[]): true {
    for (const entry of entries.get(hook) ?? []) run(hook, entry, args);
    return true;
  },
  onError(location: string, error: unknown): void {
    console.error(location, error);
  },
});
