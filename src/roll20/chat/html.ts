/** Markup that is safe to send. A plain string is text, and is escaped wherever it is put. */
export interface Html {
  readonly markup: string;
}

export type Content = Html | string | false | undefined | readonly Content[];

const LONGEST_TEXT = 600;

export const entity = (character: string): string => `&#${character.codePointAt(0)};`;

/**
 * Chat rolls `[[...]]`, expands `@{...}`, `%{...}` and `#macro`, makes buttons of `[...](...)`, and starts a new
 * message at a line break. So everything but letters, digits and spaces becomes an entity.
 */
function escapeText(text: string): string {
  const line = text.slice(0, LONGEST_TEXT).replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, " ");
  return line.replace(/[^a-zA-Z0-9 ]/gu, entity);
}

export function markupOf(content: Content): string {
  if (!content) return "";
  if (typeof content === "string") return escapeText(content);
  return "markup" in content ? content.markup : content.map(markupOf).join("");
}

/** An element with nothing in it is left out. `style` must hold no user's text. */
export function element(tag: string, style: string, ...content: Content[]): Html {
  const inner = markupOf(content);
  return { markup: inner && `<${tag} style="${style}">${inner}</${tag}>` };
}

export function anchor(href: Html, style: string, hint: string | undefined, ...content: Content[]): Html {
  const title = hint ? ` title="${escapeText(hint)}"` : "";
  return { markup: `<a href="${href.markup}"${title} style="${style}">${markupOf(content)}</a>` };
}
