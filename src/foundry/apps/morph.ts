import { Idiomorph } from "idiomorph";
import { isElement, isTag } from "../core/dom";

const FIELDS = "input, select, textarea";
const CONTROLS = `${FIELDS}, button, details[data-fold]`;

/** What makes a control the same one in the next render. A button that would now do something else is another. */
function identityOf(control: HTMLElement): string {
  const { focus, fold, action, command, unit } = control.dataset;
  const isTicked = isTag(control, "input") && (control.type === "checkbox" || control.type === "radio");
  const value = isTicked || isTag(control, "button") ? control.getAttribute("value") : null;
  const name = control.getAttribute("name");
  return JSON.stringify([control.localName, focus, fold, action, control.dataset.do, command, unit, name, value]);
}

/** A field can differ from its twin though their markup is the same. */
const holdsField = (node: Node): boolean =>
  isElement(node) && (node.matches(FIELDS) || node.querySelector(FIELDS) !== null);

/** Updates one piece of a window in place, so that a redraw disturbs no field, caret, focus or scroll position. */
export class Morpher {
  private ids = new Map<string, string>();

  /** Idiomorph matches elements by their ids, and the elements round them by the ids within. */
  identify(fresh: Element): void {
    const ids = new Map<string, string>();
    const counts = new Map<string, number>();
    for (const control of fresh.querySelectorAll<HTMLElement>(CONTROLS)) {
      if (control.id) continue;
      const identity = identityOf(control);
      const count = (counts.get(identity) ?? 0) + 1;
      counts.set(identity, count);
      const key = `${count} ${identity}`;
      control.id = this.ids.get(key) ?? `bz-${foundry.utils.randomID()}`;
      ids.set(key, control.id);
    }
    this.ids = ids;
  }

  /** Gives `shown` the content of `fresh`, except for what the user has entered in a field that `isEdited`. */
  morph(shown: Element, fresh: Element, isEdited: (field: Element) => boolean): void {
    this.identify(fresh);
    Idiomorph.morph(shown, [...fresh.childNodes], {
      morphStyle: "innerHTML",
      callbacks: {
        beforeAttributeUpdated: (name, element) => !((name === "value" || name === "checked") && isEdited(element)),
        beforeNodeMorphed(old, next) {
          if (old.isEqualNode(next) && !holdsField(old)) return false;
          if (!isTag(old, "select") || !isTag(next, "select") || !isEdited(old)) return true;
          if ([...next.options].some(({ value }) => value === old.value)) next.value = old.value;
          return true;
        },
        // Options are matched one by one, which can leave another one selected.
        afterNodeMorphed(old, next) {
          if (isTag(old, "select") && isTag(next, "select") && old.value !== next.value) old.value = next.value;
        },
      },
    });
  }
}
