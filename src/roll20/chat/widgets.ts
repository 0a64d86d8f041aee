import { COLORS } from "../../presentation/shapes";
import { t } from "../text";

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

// Chat keeps only inline styles, and no flex or grid. Every part sets both of its colours, to suit either theme.

export const MUTED = "#5b5648";
const BUTTON =
  "display:inline-block;margin:1px 2px 1px 0;padding:2px 5px;border-radius:4px;font-size:12px;line-height:16px;" +
  "max-width:90%;text-decoration:none;vertical-align:middle;";

const TONES = {
  plain: `background:#ffffff;color:${COLORS.ink};border:1px solid #8d8672`,
  primary: "background:#1f5c8f;color:#ffffff;border:1px solid #17456b;font-weight:bold",
  pressed: `background:${COLORS.ink};color:#ffffff;border:1px solid ${COLORS.ink}`,
  quiet: `background:transparent;color:${MUTED};border:1px solid #c9c2ad;font-size:11px;padding:1px 5px`,
};

type Tone = keyof typeof TONES;

const WARNING = "#e0564a";

export function button(label: Content, href: Html, tone: Tone = "plain", hint?: string): Html {
  return anchor(href, BUTTON + TONES[tone], hint, tone === "pressed" && "✓ ", label);
}

export const toggle = (label: string, href: Html, pressed: boolean | undefined): Html =>
  button(label, href, pressed ? "pressed" : "plain");

export const line = (...content: Content[]): Html => element("div", "margin:2px 0", content);
/** Goes to the next line as a whole, if it does not fit. */
export const together = (...content: Content[]): Html => element("span", "display:inline-block", content);
export const strong = (...content: Content[]): Html => element("span", "font-weight:bold", content);
export const aside = (...content: Content[]): Html => element("span", `color:${MUTED};font-size:11px`, content);
export const note = (...content: Content[]): Html =>
  element("div", `margin:2px 0;color:${MUTED};font-size:11px;line-height:14px`, content);

export const caption = (text: string): Html =>
  element("div", `margin-top:3px;color:${MUTED};font-size:11px;line-height:14px;font-weight:bold`, text);

/** A caption that its buttons follow on the same line. */
export const captioned = (text: string, ...content: Content[]): Html => line(aside(strong(text), " "), content);

export const section = (...content: Content[]): Html =>
  element("div", "padding:2px 7px;border-top:1px solid #ddd5bf", content);

export const urgentSection = (...content: Content[]): Html =>
  element("div", "padding:4px 7px;border-top:1px solid #ddd5bf;background:#ffeeb8", content);

export function frame(color: string, ...content: Content[]): Html {
  const look = `background:${COLORS.paper};color:${COLORS.ink};font-size:13px;line-height:17px;font-style:normal`;
  const edge = `border:1px solid #8d8672;border-left:4px solid ${color};border-radius:5px`;
  return element("div", `margin:3px 0;overflow:hidden;word-wrap:break-word;${look};${edge}`, content);
}

export interface Heading {
  readonly title: string;
  readonly subtitle?: string;
  readonly color?: string;
}

export function card({ title, subtitle, color = COLORS.acting }: Heading, ...sections: Content[]): Html {
  const heading = element(
    "div",
    `padding:3px 7px;background:${COLORS.ink};color:${COLORS.paper}`,
    element("span", "font-size:14px;font-weight:bold", title, " "),
    element("span", `display:inline-block;font-size:11px;line-height:14px;color:${color}`, subtitle),
  );
  return frame(color, heading, sections);
}

/** A card without a heading. */
export const banner = (color: string, ...content: Content[]): Html =>
  frame(color, element("div", "padding:1px 7px", content));

export const slip = (...content: Content[]): Html => banner(COLORS.acting, content);

export const warning = (text: string, ...buttons: Content[]): Html => banner(WARNING, line(text), line(buttons));

const PAGE_LENGTH = 12;

/** One page of a long list, and buttons to its neighbours. A page past the end shows the last. */
export function paged<Item>(
  items: readonly Item[],
  wanted: number,
  linkTo: (pageNumber: number) => Html,
  length: number = PAGE_LENGTH,
): { shown: Item[]; pager: Content } {
  const last = Math.max(0, Math.ceil(items.length / length) - 1);
  const pageNumber = Math.min(wanted, last);
  const pager =
    last > 0 &&
    line(
      pageNumber > 0 && button(t("roll20.previous"), linkTo(pageNumber - 1), "quiet"),
      pageNumber < last && button(t("roll20.next"), linkTo(pageNumber + 1), "quiet"),
      aside(t("figure.outOf", { left: pageNumber + 1, total: last + 1 })),
    );
  return { shown: items.slice(pageNumber * length, (pageNumber + 1) * length), pager };
}
