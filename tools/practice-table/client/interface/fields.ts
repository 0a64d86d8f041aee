import { markup, type Markup } from "../../shared/html";
import { i18n } from "../i18n";
import { icon } from "../dom";

export interface Field {
  name: string;
  label: string;
  value: unknown;
  hint?: string;
  choices?: Record<string, string>;
}

function control(id: string, { name, value, choices }: Field): Markup {
  const type = typeof value === "boolean" ? "checkbox" : typeof value === "number" ? "number" : "text";
  const options = Object.entries(choices ?? {}).map(
    ([key, label]) =>
      markup`<option value="${key}" ${key === String(value) && "selected"}>${i18n.localize(label)}</option>`,
  );
  const common = markup`id="${id}" name="${name}"`;
  if (choices)
    return markup`<select ${common} data-dtype="${type === "number" ? "Number" : "String"}">${options}</select>`;
  if (type === "checkbox") return markup`<input ${common} type="checkbox" ${!!value && "checked"}>`;
  return markup`<input ${common} type="${type}" step="any" value="${value}">`;
}

export function formGroup(formId: string, field: Field): Markup {
  const id = `${formId}-${field.name}`;
  return markup`<div class="form-group"><label for="${id}">${i18n.localize(field.label)}</label>
    <div class="form-fields">${control(id, field)}</div>
    ${field.hint && markup`<p class="hint">${i18n.localize(field.hint)}</p>`}</div>`;
}

export const SAVE_FOOTER = markup`<div class="form-footer"><button type="submit">${icon("floppy-disk")}Save Changes</button></div>`;

export const FORM_WINDOW = {
  tag: "form",
  window: { contentClasses: ["standard-form"] },
  position: { width: 560 },
};
