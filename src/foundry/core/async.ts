/** Runs work one piece at a time, as for saves that each start from what the one before stored. */
export class Sequence {
  private last: Promise<unknown> = Promise.resolve();

  add<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.last.then(work);
    this.last = done.catch(() => undefined);
    return done;
  }
}

const PATIENCE = 20_000;

/** Rejects if the work has no result in time, as when the connection drops between a request and its answer. */
export function within<Value>(
  work: Promise<Value>,
  onTimeout?: () => unknown,
  patience: number = PATIENCE,
): Promise<Value> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      onTimeout?.();
      reject(new Error("The server did not answer"));
    }, patience);
    void work.then(resolve, reject).then(() => clearTimeout(timer));
  });
}
