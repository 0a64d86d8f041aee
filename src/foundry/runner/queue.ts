import type { Lease } from "../combat/lease";
import { Sequence } from "../core/sequence";
import { within } from "../core/within";

/** Runs a combat's tasks one at a time, since each reads what the one before saved. */
export class Queue {
  private readonly tasks = new Sequence();

  constructor(private readonly lease: Lease) {}

  /** On a timeout this tab gives up the lease, so that later tasks can run and a late save counts as stale. */
  add<Value>(task: () => Promise<Value>): Promise<Value> {
    return this.tasks.add(() => within(task(), () => this.lease.resign()));
  }
}
