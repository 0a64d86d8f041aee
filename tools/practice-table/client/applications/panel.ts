import { Markup, markup } from "../../shared/html";
import { parseHTML } from "../dom";
import { ApplicationV2 } from "./application";

/** The base of the table's own interface, which is too small to need template files. */
export class Panel extends ApplicationV2 {
  _markup(): Markup {
    return markup``;
  }

  override async _renderHTML(): Promise<Markup> {
    return this._markup();
  }

  override _replaceHTML(result: unknown, content: HTMLElement): void {
    if (!(result instanceof Markup)) return;
    const focusable = (): HTMLElement[] => [...content.querySelectorAll<HTMLElement>("button, input")];
    const focus = focusable().findIndex((element) => element === document.activeElement);
    const action = focusable()[focus]?.dataset.action;
    const scrollTop = content.querySelector(".scrollable")?.scrollTop ?? 0;
    content.replaceChildren(parseHTML(result.text));
    Object.assign(content.querySelector(".scrollable") ?? {}, { scrollTop });
    const successor = focusable()[focus];
    if (successor?.dataset.action === action) successor?.focus({ preventScroll: true });
  }
}

/** Options for a panel that takes the place of the page's element with this id. */
export const docked = (id: string, tag: string): { id: string; tag: string; window: object } => ({
  id,
  tag,
  window: { frame: false, positioned: false },
});
