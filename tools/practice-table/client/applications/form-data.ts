import type { Data } from "../../shared/data";
import { strict } from "../strict";

function valueOf(field: HTMLInputElement, group: HTMLInputElement[]): unknown {
  const checked = group.filter((input) => input.checked).map((input) => input.value);
  if (field.type === "checkbox" && !field.hasAttribute("value")) return field.checked;
  if (field.type === "checkbox") return field.checked ? field.value : null;
  if (field instanceof HTMLSelectElement && field.multiple) return [...field.selectedOptions].map(({ value }) => value);
  const text = field.type === "radio" ? checked[0] : field.value;
  const type = field.dataset.dtype ?? (["number", "range"].includes(field.type) ? "Number" : "String");
  if (text === undefined) return null;
  if (type === "Number") return text === "" ? null : Number(text);
  if (type === "Boolean") return text === "true";
  return type === "JSON" ? JSON.parse(text) : text.trim();
}

/** `object` is flat: dotted names are not expanded. Fields that share a name give an array. */
export class FormDataExtended {
  readonly object: Data = {};

  constructor(form: HTMLFormElement) {
    const selector = ":is(input, select, textarea, file-picker)[name]:not(:disabled)";
    const fields = [...form.querySelectorAll<HTMLInputElement>(selector)];
    for (const field of fields) {
      const group = fields.filter(({ name }) => name === field.name);
      const many = group.length > 1 && field.type !== "radio";
      this.object[field.name] = many ? group.map((one) => valueOf(one, group)) : valueOf(field, group);
    }
  }

  get(name: string): string | null {
    return name in this.object ? String(this.object[name]) : null;
  }
}
strict("FormDataExtended", FormDataExtended.prototype);

/** There are no files to browse here, so the picker is only its text field. */
export function defineFilePicker(): void {
  class FilePickerElement extends HTMLElement {
    readonly #input = document.createElement("input");

    get name(): string {
      return this.getAttribute("name") ?? "";
    }

    get value(): string {
      return this.#input.value;
    }

    set value(path: string) {
      this.#input.value = path;
    }

    connectedCallback(): void {
      if (this.#input.parentNode) return;
      Object.assign(this.#input, {
        type: "text",
        value: this.getAttribute("value") ?? "",
        placeholder: "path/to/file.ext",
      });
      this.#input.setAttribute("aria-label", "File path");
      this.append(this.#input);
    }
  }
  customElements.define("file-picker", FilePickerElement);
}
