import { expandObject, getProperty, isData, type Data } from "../shared/data";
import { strict } from "./strict";

const translations: Data = { Yes: "Yes", No: "No", Cancel: "Cancel", Confirm: "Confirm", Close: "Close" };

export const addTranslations = (more: Data): void => void Object.assign(translations, expandObject(more));

export const i18n = strict("game.i18n", {
  lang: "en",
  has: (key: string): boolean => typeof getProperty(translations, key) === "string",
  localize(key: string): string {
    const text = getProperty(translations, key);
    if (typeof text === "string") return text;
    const [namespace = "", ...rest] = key.split(".");
    if (rest.length > 0 && isData(translations[namespace])) console.error(`The language file lacks ${key}.`);
    return key;
  },
  format: (key: string, values: Data = {}): string =>
    i18n.localize(key).replace(/{([^}]+)}/g, (_, name: string) => {
      if (values[name] === undefined) console.error(`${key} was given no value for {${name}}.`);
      return String(values[name]);
    }),
  getListFormatter: (options: Intl.ListFormatOptions = {}): Intl.ListFormat => new Intl.ListFormat("en", options),
});
