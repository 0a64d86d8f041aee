import { markup, type Markup } from "../shared/html";

export function parseHTML(text: string): DocumentFragment {
  const template = document.createElement("template");
  template.innerHTML = text;
  const fragment = document.createDocumentFragment();
  fragment.append(template.content);
  return fragment;
}

export function toElement({ text }: Markup): HTMLElement {
  const element = parseHTML(text).firstElementChild;
  if (!(element instanceof HTMLElement)) throw new Error(`No element in: ${text}`);
  return element;
}

/** Drops scripts and inline handlers, as Foundry does with dialog, chat and notification content. */
export function cleanHTML(text: string): string {
  const template = document.createElement("template");
  template.innerHTML = text;
  for (const element of template.content.querySelectorAll("*")) {
    if (element.matches("script, style")) element.remove();
    for (const name of element.getAttributeNames()) if (name.startsWith("on")) element.removeAttribute(name);
  }
  return template.innerHTML;
}

export function closest(target: EventTarget | null, selector: string): HTMLElement | null {
  // An element of a detached window is no instance of this window's `Element`.
  return target && "closest" in target ? (target as Element).closest<HTMLElement>(selector) : null;
}

export const icon = (name: string): Markup => markup`<i class="fa-solid fa-${name}" aria-hidden="true"></i>`;

export function iconButton(action: string, name: string, label: string, pressed?: boolean): Markup {
  return markup`<button type="button" class="icon" data-action="${action}" aria-label="${label}" data-tooltip
    ${pressed !== undefined && markup`aria-pressed="${String(pressed)}"`}>${icon(name)}</button>`;
}
