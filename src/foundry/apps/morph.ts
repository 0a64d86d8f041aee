import { Idiomorph } from "idiomorph";
import { isElement, isTag } from "../core/dom";

const FIELDS = "input, select, textarea";
const CONTROLS = `${FIELDS}, button, details[data-fold]`;
const IDENTIFYING = ["data-focus", "data-fold", "data-action", "data-do", "data-command", "data-unit", "name"];

/** What makes a control the same one in the next render. A button that would now do something else is another. */
function identityOf(control: HTMLElement): string {
  const isTicked = isTag(control, "input") && (control.type === "checkbox" || control.type === "radio");
  const value = isTicked || isTag(control, "button") ? control.getAttribute("value") : null;
  return [control.localName, value, ...IDENTIFYING.map((name) => control.getAttribute(name))].join("\n");
}

function copyAttributes(from: Element, to: Element): void {
  for (const name of to.getAttributeNames()) if (!from.hasAttribute(name)) to.removeAttribute(name);
  for (const { name, value } of from.attributes) if (to.getAttribute(name) !== value) to.setAttribute(name, value);
}

/** Its options are left alone while they are the same, so that it stays open. */
function updateMenu(shown: HTMLSelectElement, fresh: HTMLSelectElement, isEdited: boolean): void {
  if (!isEdited && shown.isEqualNode(fresh) && shown.value === fresh.value) return;
  const isKept = isEdited && [...fresh.options].some(({ value }) => value === shown.value);
  const { value } = isKept ? shown : fresh;
  copyAttributes(fresh, shown);
  for (const option of shown.querySelectorAll("[selected]")) option.removeAttribute("selected");
  for (const { index } of fresh.querySelectorAll<HTMLOptionElement>("[selected]"))
    shown.options[index]?.setAttribute("selected", "");
  if (!shown.isEqualNode(fresh)) shown.replaceChildren(...fresh.childNodes);
  if (shown.value !== value) shown.value = value;
}

/** Idiomorph compares each node that has no id with all of its siblings, which is too slow beyond this many. */
const LONG_LIST = 40;

/** Puts a list's items in their new order, which spares Idiomorph a search for each. The one with the focus stays put. */
function sortLike(shown: Element, fresh: Element): void {
  const keyOf = (item: Element): string | undefined => item.id || item.querySelector("[id]")?.id;
  const byKey = new Map([...shown.children].map((item) => [keyOf(item), item]));
  byKey.delete(undefined);
  const sorted = [...fresh.children].flatMap((item) => byKey.get(keyOf(item)) ?? []);
  const kept = new Set(sorted);
  const items = [...byKey.values()].filter((item) => kept.has(item));
  const pivot = items.find((item) => item.contains(shown.ownerDocument.activeElement)) ?? items[0];
  if (!pivot || items.every((item, index) => item === sorted[index])) return;
  pivot.before(...sorted.slice(0, sorted.indexOf(pivot)));
  pivot.after(...sorted.slice(sorted.indexOf(pivot) + 1));
}

/** Says whether the element is now up to date, and Idiomorph can pass over it. */
function updateDirectly(shown: Element, fresh: Element): boolean {
  // It is drawn on by a script, between renders.
  if (shown.matches("[data-keep]") && fresh.matches("[data-keep]")) return true;
  // A field can differ from its twin though their markup is the same.
  if (shown.isEqualNode(fresh) && !shown.matches(FIELDS) && !shown.querySelector(FIELDS)) return true;
  if (fresh.childElementCount <= LONG_LIST) return false;
  if (shown.querySelector(CONTROLS) || fresh.querySelector(CONTROLS)) {
    for (const node of [...shown.childNodes, ...fresh.childNodes]) if (node.nodeValue?.trim() === "") node.remove();
    sortLike(shown, fresh);
    return false;
  }
  copyAttributes(fresh, shown);
  shown.replaceChildren(...fresh.childNodes);
  return true;
}

/** Updates one piece of a window in place, so that a redraw disturbs no field, caret, focus or scroll position. */
export class Morpher {
  private ids = new Map<string, string>();
  /** The ids that the render before did not have. */
  private added = new Set<string>();

  /** Idiomorph matches elements by their ids, and the elements round them by the ids within. */
  identify(fresh: Element): void {
    const ids = new Map<string, string>();
    this.added = new Set();
    const counts = new Map<string, number>();
    for (const control of fresh.querySelectorAll<HTMLElement>(CONTROLS)) {
      if (control.id) continue;
      const identity = identityOf(control);
      const count = (counts.get(identity) ?? 0) + 1;
      counts.set(identity, count);
      const key = `${count} ${identity}`;
      control.id = this.ids.get(key) ?? `bz-${foundry.utils.randomID()}`;
      if (!this.ids.has(key)) this.added.add(control.id);
      ids.set(key, control.id);
    }
    this.ids = ids;
  }

  /** Idiomorph would search all of a list for each new item. So those are taken out, and the result puts them in. */
  private setAsideNewItems(fresh: Element): (shown: Node) => void {
    const isNew = (node: Node): boolean => {
      const ids = isElement(node) ? [node, ...node.querySelectorAll("[id]")].flatMap(({ id }) => id || []) : [];
      return ids.length > 0 && ids.every((id) => this.added.has(id));
    };
    const items = [...fresh.childNodes].map((node) => isNew(node) && fresh.removeChild(node));
    return (shown) => {
      const others = [...shown.childNodes].reverse();
      for (const item of items)
        if (item) shown.insertBefore(item, others.at(-1) ?? null);
        else others.pop();
    };
  }

  /** Gives `shown` the content of `fresh`, except for what the user has entered in a field that `isEdited`. */
  morph(shown: Element, fresh: Element, isEdited: (field: Element) => boolean): void {
    this.identify(fresh);
    copyAttributes(fresh, shown);
    const finishers = new Map<Node, (shown: Node) => void>();
    Idiomorph.morph(shown, [...fresh.childNodes], {
      morphStyle: "innerHTML",
      callbacks: {
        beforeAttributeUpdated: (name, element) => !((name === "value" || name === "checked") && isEdited(element)),
        afterNodeMorphed: (old, next) => finishers.get(next)?.(old),
        beforeNodeMorphed: (old, next) => {
          if (!isElement(old) || !isElement(next)) return true;
          if (isTag(old, "select") && isTag(next, "select")) updateMenu(old, next, isEdited(old));
          if (isTag(old, "select") || updateDirectly(old, next)) return false;
          if (Math.min(this.added.size, next.childElementCount) > LONG_LIST)
            finishers.set(next, this.setAsideNewItems(next));
          return true;
        },
      },
    });
  }
}
