/** Redraws the overlay and every open window, once however often it is asked in one go. */
export class Redraws {
  private readonly listeners: (() => void)[] = [];
  private readonly shared = new Map<string, unknown>();
  private isDue = false;

  add(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** Works something out once for the overlay and the windows, and keeps it until the next request. */
  share<Value>(name: string, workOut: () => Value): Value {
    if (!this.shared.has(name)) this.shared.set(name, workOut());
    // A name always stands for the same work.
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
