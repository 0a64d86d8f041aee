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

/** These open a drop-down or leave it. */
const ENDING_KEYS = [" ", "F4", "Enter", "Escape"];

const isMenu = (target: EventTarget | null): target is HTMLSelectElement =>
  isTag(target, "select") && "menu" in target.dataset;

/**
 * A closed drop-down changes at every arrow key or letter. In one that holds commands, those keys only browse: Enter
 * chooses, and leaving it puts back what it showed.
 */
export function watchMenus(root: HTMLElement, edits: Edits, choose: (menu: HTMLSelectElement) => void): void {
  let browsed: { readonly menu: HTMLSelectElement; readonly before: string } | undefined;
  const stopBrowsing = (): void => {
    if (!browsed) return;
    browsed.menu.value = browsed.before;
    edits.forget(browsed.menu);
    browsed = undefined;
  };
  root.addEventListener("keydown", (event) => {
    const { key, altKey, target: menu } = event;
    if (!isMenu(menu)) return;
    if (key === "Enter" && browsed && menu.value !== browsed.before) {
      event.preventDefault();
      browsed = undefined;
      choose(menu);
    } else if (altKey || ENDING_KEYS.includes(key)) stopBrowsing();
    else browsed ??= { menu, before: menu.value };
  });
  root.addEventListener("change", ({ target }) => isMenu(target) && !browsed && choose(target));
  root.addEventListener("pointerdown", stopBrowsing);
  root.addEventListener("focusout", stopBrowsing);
}
