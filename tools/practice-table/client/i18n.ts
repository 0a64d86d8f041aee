import { applyChanges, expandObject, getProperty, type Data } from "../shared/data";
import { strict } from "./strict";

const translations: Data = { Yes: "Yes", No: "No", Cancel: "Cancel", Confirm: "Confirm", Close: "Close" };

export const addTranslations = (more: Data): void => void applyChanges(translations, expandObject(more));

export const i18n = strict("game.i18n", {
  lang: "en",
  has: (key: string): boolean => typeof getProperty(translations, key) === "string",
  localize(key: string): string {
    const text = getProperty(translations, key);
    return typeof text === "string" ? text : key;
  },
  /** As in Foundry, a missing value shows as "undefined". */
  format: (key: string, values: Data = {}): string =>
    i18n.localize(key).replace(/{([^}]+)}/g, (_, name: string) => String(values[name])),
  getListFormatter: (options: Intl.ListFormatOptions = {}): Intl.ListFormat => new Intl.ListFormat("en", options),
});
