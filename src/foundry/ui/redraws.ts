/** Redraws the overlay and every open window, once however often it is asked in one go. */
export class Redraws {
  private readonly listeners: (() => void)[] = [];
  private isDue = false;

  add(listener: () => void): void {
    this.listeners.push(listener);
  }

  request(): void {
    if (this.isDue) return;
    this.isDue = true;
    setTimeout(() => {
      this.isDue = false;
      for (const listener of this.listeners) listener();
    }, 0);
  }
}
