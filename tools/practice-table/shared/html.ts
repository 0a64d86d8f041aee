const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#x27;" };

export const escapeHTML = (text: unknown): string => String(text).replace(/[&<>"']/g, (mark) => ENTITIES[mark] ?? mark);

/** Text that is already HTML. */
export class Markup {
  constructor(readonly text: string) {}
}

function toText(value: unknown): string {
  if (Array.isArray(value)) return value.map(toText).join("");
  if (value instanceof Markup) return value.text;
  return value === false || value === null || value === undefined ? "" : escapeHTML(value);
}

/** A template that escapes every value but markup, and leaves out `false`, `null` and `undefined`. */
export function markup(parts: TemplateStringsArray, ...values: unknown[]): Markup {
  return new Markup(parts.map((part, index) => part + toText(values[index])).join(""));
}
