import type { Changes, Records } from "../../authority/records";
import { memoizeBy } from "../../engine/memoize";
import { translatorOf } from "../../presentation/own-words";
import type { Translate } from "../../presentation/perspective";

export const MODULE_ID = "battle-zones";

export const templatePath = (name: string): string => `modules/${MODULE_ID}/templates/${name}.hbs`;

const format: Translate = (key, values) => {
  const texts = Object.entries(values ?? {}).map(([name, value]) => [name, String(value)]);
  return game.i18n.format(`BATTLEZONES.${key}`, Object.fromEntries(texts));
};

const textOf = (key: string): string => game.i18n.localize(`BATTLEZONES.${key}`);

const pluralsOf = memoizeBy(String, (language: string) => new Intl.PluralRules(language));

/** A form that the user's language lacks must not come from the English that Foundry falls back on. */
function formOf(key: string, count: number): string {
  const isTranslated = game.i18n.has(["BATTLEZONES", key].join("."), false);
  const form = `${key}_${pluralsOf(isTranslated ? game.i18n.lang : "en").select(count)}`;
  return game.i18n.has(["BATTLEZONES", form].join("."), !isTranslated) ? form : key;
}

export const t = translatorOf({ textOf, formOf, format }, () => ({
  ownWords: game.settings.get(MODULE_ID, "ownWords"),
}));

/** Foundry shows a notification as HTML, and ours can hold users' text. */
export function notify(level: "info" | "warn" | "error", text: string): void {
  ui.notifications.notify(foundry.utils.escapeHTML(text), level === "warn" ? "warning" : level, { console: false });
}

/** For a failure that the module recovers from. */
export const logWarning = (error: unknown): void => console.warn(`${MODULE_ID} |`, error);

/** For work that a hook starts: Foundry never awaits it, so a failure must be reported here. */
export function inBackground(work: Promise<unknown>): void {
  work.catch((error: unknown) => console.error(`${MODULE_ID} |`, error));
}

/** For code that loads on demand. A browser may not fetch a failed script again until the page is reloaded. */
export function whenFetched(fetching: Promise<void>, use: () => void | Promise<void>): Promise<void> {
  const explain = (error: unknown): void => {
    logWarning(error);
    notify("error", t("notice.notFetched"));
  };
  return fetching.then(use, explain);
}

export const pause = (milliseconds: number): Promise<void> => new Promise((resume) => setTimeout(resume, milliseconds));

export type Flagged = Combat | Scene | Actor | TokenDocument | ChatMessage | User;

const isRecords = (value: unknown): value is Records => typeof value === "object" && value !== null;

export function recordsOf({ flags }: Flagged): Records {
  const records: unknown = Reflect.get(flags, MODULE_ID);
  return isRecords(records) ? records : {};
}

export const asFlags = (changes: Changes): { flags: { "battle-zones": Changes } } => ({
  flags: { [MODULE_ID]: changes },
});

/** The world's records are hidden settings. The GM's own words have one to themselves, since they are read so often. */
export const WORLD_RECORDS = ["library", "systemDescription", "ownWords", "lastRules"] as const;

export const worldRecords = (): Records =>
  Object.fromEntries(WORLD_RECORDS.map((key) => [key, game.settings.get(MODULE_ID, key)]));

export async function saveWorld(changes: Changes): Promise<void> {
  for (const key of WORLD_RECORDS) {
    const text = changes[key];
    if (text !== undefined && text !== game.settings.get(MODULE_ID, key)) await game.settings.set(MODULE_ID, key, text);
  }
}

/** Warnings about things that stay wrong, and would otherwise be repeated at every change. */
export class Warnings {
  private readonly given = new Set<string>();

  warnOnce(subject: string, text: string): void {
    if (!this.given.has(subject)) notify("warn", text);
    this.given.add(subject);
  }
}

export async function askToConfirm(question: string): Promise<boolean> {
  const content = `<p>${foundry.utils.escapeHTML(question)}</p>`;
  return (await foundry.applications.api.DialogV2.confirm({ window: { title: t("title") }, content })) === true;
}

/** For a method that is protected, or that only some versions have. */
export async function callIfAny(owner: object, name: string, ...values: unknown[]): Promise<unknown> {
  const method: unknown = name in owner && Reflect.get(owner, name);
  return typeof method === "function" ? method.apply(owner, values) : undefined;
}
