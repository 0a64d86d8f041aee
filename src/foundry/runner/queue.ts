import type { Lease } from "../combat/lease";
import { within } from "../core/within";

/** Runs a combat's tasks one at a time, since each reads what the one before saved. */
export class Queue {
  private last: Promise<unknown> = Promise.resolve();

  constructor(private readonly lease: Lease) {}

  /** A save that the server never answers must not hold up every later task, nor be written over if it does land. */
  add<Value>(task: () => Promise<Value>): Promise<Value> {
    const result = this.last.then(() => within(task(), () => this.lease.resign()));
    this.last = result.catch(() => undefined);
    return result;
  }
}
