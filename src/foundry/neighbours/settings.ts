/** The types know only our own settings. */
interface AnySettings {
  readonly settings: ReadonlyMap<string, unknown>;
  get(moduleId: string, key: string): unknown;
  set(moduleId: string, key: string, value: unknown): Promise<unknown>;
}

const allSettings = (): AnySettings => game.settings as unknown as AnySettings;

export const isModuleActive = (moduleId: string): boolean => game.modules.get(moduleId)?.active ?? false;

/** Nothing if that module is off, or this version of it has no such setting. */
export function settingOf(moduleId: string, key: string): unknown {
  return allSettings().settings.has(`${moduleId}.${key}`) ? allSettings().get(moduleId, key) : undefined;
}

/** Only for a button of the table check: another module's settings are the GM's to change. */
export async function changeSetting(moduleId: string, key: string, value: unknown): Promise<void> {
  await allSettings().set(moduleId, key, value);
}
