export interface ModuleWindow {
  open(): void;
  refresh(): void;
}

export class Windows {
  /** A window adds itself as it opens, and removes itself as it starts to close. */
  readonly opened = new Set<ModuleWindow>();
  private readonly byKey = new Map<string, ModuleWindow>();

  /** Opens the one window with that key, making it the first time. */
  open(key: string, create: () => ModuleWindow): void {
    const window = this.byKey.get(key) ?? create();
    this.byKey.set(key, window);
    window.open();
  }

  refresh(): void {
    for (const window of this.opened) window.refresh();
  }
}
