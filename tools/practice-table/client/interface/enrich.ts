import { markup } from "../../shared/html";
import { fromUuidSync } from "../documents/registry";
import { cleanHTML, icon, parseHTML, toElement } from "../dom";

const ENRICHED = /(\[\[.*?\]\]|@\w+\[[^\]]+\](?:\{[^}]+\})?)/;

function toLink(text: string): HTMLElement {
  const [, uuid, label] = /^@\w+\[([^\]]+)\](?:\{([^}]+)\})?/.exec(text) ?? [];
  if (!uuid) return toElement(markup`<a class="inline-roll">${icon("dice-d20")} ${text.slice(2, -2)}</a>`);
  const name = label ?? fromUuidSync(uuid)?.name ?? "Unknown";
  return toElement(markup`<a class="content-link" data-uuid="${uuid}">${icon("link")} ${name}</a>`);
}

/** Turns `[[1d20]]` and `@UUID[...]` into links wherever a text node holds one whole. Entities are no protection. */
export function enrich(content: string): string {
  const holder = document.createElement("div");
  holder.append(parseHTML(cleanHTML(content)));
  for (const node of [holder, ...holder.querySelectorAll("*")].flatMap((element) => [...element.childNodes])) {
    const pieces = node.nodeType === Node.TEXT_NODE ? (node.textContent ?? "").split(ENRICHED) : [];
    if (pieces.length > 1) node.replaceWith(...pieces.map((piece, index) => (index % 2 ? toLink(piece) : piece)));
  }
  return holder.innerHTML;
}
