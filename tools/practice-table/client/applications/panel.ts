import { Markup, markup } from "../../shared/html";
import { ApplicationV2 } from "./application";

function keepingFocus(content: HTMLElement, redraw: () => void): void {
  if (!content.contains(document.activeElement)) return redraw();
  const focusable = (): HTMLElement[] => [...content.querySelectorAll<HTMLElement>("button, input")];
  const focus = focusable().findIndex((element) => element === document.activeElement);
  const action = focusable()[focus]?.dataset.action;
  redraw();
  const successor = focusable()[focus];
  if (successor?.dataset.action === action) successor?.focus({ preventScroll: true });
}

function keepingScroll(content: HTMLElement, redraw: () => void): void {
  const scrollTop = content.querySelector(".scrollable")?.scrollTop;
  redraw();
  if (scrollTop) content.querySelector(".scrollable")?.scrollTo({ top: scrollTop });
}

/** The base of the table's own interface, which is too small to need template files. */
export class Panel extends ApplicationV2 {
  #drawn = { markup: "", html: "" };

  _markup(): Markup {
    return markup``;
  }

  override async _renderHTML(): Promise<Markup> {
    return this._markup();
  }

  override _replaceHTML(result: unknown, content: HTMLElement): void {
    if (!(result instanceof Markup)) return;
    // Most saves change nothing here, and parsing is much of what a test without a browser costs.
    if (result.text === this.#drawn.markup && content.innerHTML === this.#drawn.html) return;
    keepingFocus(content, () => keepingScroll(content, () => (content.innerHTML = result.text)));
    this.#drawn = { markup: result.text, html: content.innerHTML };
  }
}

/** Options for a panel that takes the place of the page's element with this id. */
export const docked = (id: string, tag: string): { id: string; tag: string; window: object } => ({
  id,
  tag,
  window: { frame: false, positioned: false },
});
