/** Batches redraws of the overlay and the open windows: many requests in one tick cause one redraw. */
export class Redraws {
  private readonly listeners: (() => void)[] = [];
  private readonly shared = new Map<string, unknown>();
  private isDue = false;

  add(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** Caches a value for the overlay and the windows, until the next redraw is requested. */
  share<Value>(name: string, workOut: () => Value): Value {
    if (!this.shared.has(name)) this.shared.set(name, workOut());
    // Each name is always used with the same type.
    return this.shared.get(name) as Value;
  }

  request(): void {
    this.shared.clear();
    if (this.isDue) return;
    this.isDue = true;
    setTimeout(() => {
      this.isDue = false;
      for (const listener of this.listeners) listener();
    }, 0);
  }
}
