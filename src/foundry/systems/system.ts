import { parse, type Result } from "../../engine/result";
import { builtInAdapter } from "../../systems";
import { adapterSchema, type SystemAdapter } from "../../systems/adapter";
import { GameSystem, type Trouble } from "../../systems/game-system";
import { MODULE_ID, notify, t } from "../module";
import { refresh } from "../refresh";

/** The rule sets that leave rolls and damage to the game system. */
export const SYSTEM_RULES = ["lines", "gridless"];

let registered: SystemAdapter | undefined;
let current: GameSystem | undefined;

function report(trouble: Trouble): void {
  const { title, version } = game.system;
  if (trouble.cause === "failed") console.warn(`${MODULE_ID} |`, trouble.error);
  const level = trouble.cause === "newerVersion" ? "info" : "warn";
  if (trouble.cause === "failed" || game.user.isGM) notify(level, t(`system.${trouble.cause}`, { title, version }));
  refresh();
}

/** Made at first need, so that a world that is not using the module hears no warning. */
export function gameSystem(): GameSystem {
  return (current ??= new GameSystem(registered ?? builtInAdapter(game.system.id), game.system.version, report));
}

export function registerAdapter(adapter: SystemAdapter): Result<object> {
  const checked = parse(adapterSchema, adapter, "adapter");
  if (!checked.ok) return checked;
  if (adapter.id === game.system.id) {
    registered = adapter;
    current = undefined;
    if (game.ready) refresh();
  }
  return { ok: true };
}

/** Whether the built-in adapter is still the one in use. Asking does not bring on a warning. */
export function isLinked(): boolean {
  return !registered && (current?.adapter.id ?? game.system.id) === game.system.id;
}
