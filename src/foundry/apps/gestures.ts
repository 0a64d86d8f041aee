import { isElement, isTag } from "../core/dom";

// What a window tracks of the user's input: unsaved edits, and gestures that must send only one command.

/** The fields whose content is the user's and not yet saved, so that a redraw must leave it alone. */
export class Edits {
  /** Each field's latest input event. */
  private latest = new WeakMap<EventTarget, Event>();

  watch(root: HTMLElement): void {
    root.addEventListener("input", (event) => event.target && this.latest.set(event.target, event), { capture: true });
  }

  has(field: Element): boolean {
    return this.latest.has(field);
  }

  /** Afterwards the field shows what is stored again, unless the user has gone on typing in it. */
  async whileSaving(field: Element, save: () => Promise<unknown>): Promise<void> {
    const saved = this.latest.get(field);
    try {
      await save();
    } finally {
      if (this.latest.get(field) === saved) this.latest.delete(field);
    }
  }

  forget(field: Element): void {
    this.latest.delete(field);
  }

  forgetAll(): void {
    this.latest = new WeakMap();
  }
}

/** The rest of a double click would land on whatever its first click brought up, such as a question's Yes. */
function ignoreRestOfClick(page: Document): void {
  const listener = (event: MouseEvent): void => {
    if (event.detail <= 1) return page.removeEventListener("click", listener, true);
    event.preventDefault();
    event.stopPropagation();
    // Its press has raised the window over that question.
    for (const window of foundry.applications.instances.values())
      if (window instanceof foundry.applications.api.DialogV2) window.bringToFront();
  };
  page.addEventListener("click", listener, true);
}

/** Makes a double click, or a key that is held down, press a button of the window once. */
export function pressOnce(root: HTMLElement): void {
  const isButton = (target: EventTarget | null): boolean =>
    isElement(target) && target.closest(".window-content :is(button, [data-action], .bz-map)") !== null;
  const onClick = ({ target, detail }: MouseEvent): void => {
    if (detail === 1 && isButton(target)) ignoreRestOfClick(root.ownerDocument);
  };
  root.addEventListener("click", onClick, { capture: true });
  root.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  });
}

const OPENING_KEYS = [" ", "F4"];

/**
 * A closed drop-down changes at every arrow key or letter. In one that holds commands, those keys only browse: Enter
 * chooses, and leaving it puts back what it showed.
 */
export class CommandMenus {
  private browsed: { readonly menu: HTMLSelectElement; readonly before: string } | undefined;

  constructor(
    private readonly choose: (menu: HTMLSelectElement) => void,
    private readonly abandon: (menu: HTMLSelectElement) => void,
  ) {}

  watch(root: HTMLElement): void {
    const isMenu = (target: EventTarget | null): target is HTMLSelectElement =>
      isTag(target, "select") && "menu" in target.dataset;
    root.addEventListener("keydown", (event) => isMenu(event.target) && this.onKey(event.target, event));
    root.addEventListener("change", ({ target }) => isMenu(target) && !this.browsed && this.choose(target));
    root.addEventListener("pointerdown", () => this.stopBrowsing());
    root.addEventListener("focusout", () => this.stopBrowsing());
  }

  private onKey(menu: HTMLSelectElement, event: KeyboardEvent): void {
    const { key, altKey } = event;
    if (key === "Enter" && this.browsed && menu.value !== this.browsed.before) {
      event.preventDefault();
      this.browsed = undefined;
      this.choose(menu);
    } else if (key === "Enter" || key === "Escape" || altKey || OPENING_KEYS.includes(key)) {
      this.stopBrowsing();
    } else {
      this.browsed ??= { menu, before: menu.value };
    }
  }

  private stopBrowsing(): void {
    if (!this.browsed) return;
    const { menu, before } = this.browsed;
    this.browsed = undefined;
    menu.value = before;
    this.abandon(menu);
  }
}
