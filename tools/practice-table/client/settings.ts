import { deepClone } from "../shared/data";
import type { ApplicationV2 } from "./applications/application";
import { createDocuments, saveListeners } from "./documents/database";
import { world } from "./documents/registry";
import type { Setting } from "./documents/user";
import { session } from "./session";
import { strict } from "./strict";

export interface SettingConfig {
  name?: string;
  hint?: string;
  scope?: "world" | "client" | "user";
  config?: boolean;
  type?: unknown;
  choices?: Record<string, string>;
  default?: unknown;
  onChange?(value: unknown): void;
}

interface MenuConfig {
  name: string;
  label: string;
  hint?: string;
  icon?: string;
  restricted?: boolean;
  type: new () => ApplicationV2;
}

const registered = new Map<string, SettingConfig & { namespace: string; key: string }>();
const menus = new Map<string, MenuConfig>();

function configOf(id: string): SettingConfig {
  const config = registered.get(id);
  if (!config) throw new Error(`"${id}" is not a registered game setting.`);
  return config;
}

const savedSetting = (id: string): Setting | undefined => world.of("Setting").find(({ key }) => key === id);

export const settings = strict("game.settings", {
  settings: registered,
  menus,
  /** A world's stored settings can be read here even if nothing registers them. */
  storage: new Map([["world", strict("WorldSettings", { getSetting: savedSetting })]]),
  register(namespace: string, key: string, config: SettingConfig): void {
    registered.set(`${namespace}.${key}`, { ...config, namespace, key });
  },
  registerMenu(namespace: string, key: string, config: MenuConfig): void {
    menus.set(`${namespace}.${key}`, config);
  },
  get(namespace: string, key: string): unknown {
    const id = `${namespace}.${key}`;
    const config = configOf(id);
    const json = config.scope === "world" ? savedSetting(id)?._source.value : session().host.storage.getItem(id);
    return typeof json === "string" ? JSON.parse(json) : deepClone(config.default);
  },
  async set(namespace: string, key: string, given: unknown): Promise<unknown> {
    const id = `${namespace}.${key}`;
    const config = configOf(id);
    const value = JSON.stringify(given);
    if (config.scope === "world") {
      await (savedSetting(id)?.update({ value }) ?? createDocuments("Setting", [{ key: id, value }], {}));
    } else if (session().host.storage.getItem(id) !== value) {
      session().host.storage.setItem(id, value);
      config.onChange?.(JSON.parse(value));
    }
    return given;
  },
});

export function watchSettings(): void {
  saveListeners.push(({ kind, entries }) => {
    if (kind !== "Setting") return;
    for (const { _id } of entries) {
      const setting = world.of("Setting").get(_id);
      if (setting) registered.get(setting.key)?.onChange?.(setting.value);
    }
  });
}
