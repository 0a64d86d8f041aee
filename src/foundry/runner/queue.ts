import type { Lease } from "../combat/lease";
import { Sequence } from "../core/sequence";
import { within } from "../core/within";

/** Runs a combat's tasks one at a time, since each reads what the one before saved. */
export class Queue {
  private readonly tasks = new Sequence();

  constructor(private readonly lease: Lease) {}

  /** A save that the server never answers must not hold up every later task, nor be written over if it does land. */
  add<Value>(task: () => Promise<Value>): Promise<Value> {
    return this.tasks.add(() => within(task(), () => this.lease.resign()));
  }
}
