import type { Data } from "../shared/data";
import { Markup, escapeHTML, markup } from "../shared/html";
import { cleanHTML, toElement } from "./dom";
import { i18n } from "./i18n";
import { bench, hasDOM } from "./session";
import { strict } from "./strict";

const CONSOLE_METHODS = { info: "info", success: "info", warning: "warn", error: "error" } as const;

interface Options {
  localize?: boolean;
  format?: Data;
  permanent?: boolean;
  console?: boolean;
  escape?: boolean;
  clean?: boolean;
}

const LIFETIME_MS = 5000;

/** The message is HTML. Only the values of `format` are escaped. */
function notify(text: string, type: keyof typeof CONSOLE_METHODS = "info", options: Options = {}): void {
  const { localize, format, permanent, escape = true, clean = true } = options;
  const values = Object.entries(format ?? {}).map(([key, value]) => [key, escape ? escapeHTML(value) : value]);
  const message = format ? i18n.format(text, Object.fromEntries(values)) : localize ? i18n.localize(text) : text;
  bench.notifications.push({ type, message });
  if (options.console ?? true) console[CONSOLE_METHODS[type]](message);
  if (!hasDOM) return;
  const content = new Markup(clean ? cleanHTML(message) : message);
  const element = toElement(markup`<p class="notification ${type}">${content}</p>`);
  document.getElementById("notifications")?.append(element);
  if (!permanent) setTimeout(() => element.remove(), LIFETIME_MS);
}

export const notifications = strict("ui.notifications", {
  notify,
  info: (text: string, options?: Options): void => notify(text, "info", options),
  warn: (text: string, options?: Options): void => notify(text, "warning", options),
  error: (text: string, options?: Options): void => notify(text, "error", options),
});
