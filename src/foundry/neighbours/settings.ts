/** Access to other modules' settings, which the types do not know. */
interface AnySettings {
  readonly settings: ReadonlyMap<string, unknown>;
  get(moduleId: string, key: string): unknown;
  set(moduleId: string, key: string, value: unknown): Promise<unknown>;
}

const allSettings = (): AnySettings => game.settings as unknown as AnySettings;

export const isModuleActive = (moduleId: string): boolean => game.modules.get(moduleId)?.active ?? false;

/** Undefined if that module is off, or its version has no such setting. */
export function settingOf(moduleId: string, key: string): unknown {
  return allSettings().settings.has(`${moduleId}.${key}`) ? allSettings().get(moduleId, key) : undefined;
}

/** Call this only when the GM clicks a button of the table check. */
export async function changeSetting(moduleId: string, key: string, value: unknown): Promise<void> {
  await allSettings().set(moduleId, key, value);
}
