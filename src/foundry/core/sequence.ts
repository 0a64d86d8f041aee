/** Runs work one piece at a time, as for saves that each start from what the one before stored. */
export class Sequence {
  private last: Promise<unknown> = Promise.resolve();

  add<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.last.then(work);
    this.last = done.catch(() => undefined);
    return done;
  }
}
