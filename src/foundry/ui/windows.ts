export interface ModuleWindow {
  open(): void;
  refresh(): void;
}

export class Windows {
  /** A window adds itself as it opens, and removes itself as it starts to close. */
  readonly opened = new Set<ModuleWindow>();
  private readonly byKey = new Map<string, ModuleWindow>();

  /** The window with that key, created on first use. */
  get<Made extends ModuleWindow>(key: string, create: () => Made): Made {
    if (!this.byKey.has(key)) this.byKey.set(key, create());
    return this.byKey.get(key) as Made;
  }

  open(key: string, create: () => ModuleWindow): void {
    this.get(key, create).open();
  }

  refresh(): void {
    for (const window of this.opened) window.refresh();
  }
}
