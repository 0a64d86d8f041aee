import type { Records } from "../../../authority/records";
import { MODULE_ID } from "../../core/module";

/** Two settings, so that wording a range need not read the whole description. */
export const SETTING_KEYS = ["systemDescription", "ownWords"] as const;

export const storedRecords = (): Records =>
  Object.fromEntries(SETTING_KEYS.map((key) => [key, game.settings.get(MODULE_ID, key)]));

export async function storeRecords(changes: Readonly<Record<string, string>>): Promise<void> {
  for (const key of SETTING_KEYS) {
    const text = changes[key];
    if (text !== undefined && text !== game.settings.get(MODULE_ID, key)) await game.settings.set(MODULE_ID, key, text);
  }
}
