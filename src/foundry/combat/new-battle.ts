import type { SceneSetup } from "../../authority/scene-setup";
import type { Battle } from "../../engine/battle";
import type { Result } from "../../engine/result";
import { battleSetup } from "../../presentation/scene-setup";
import { createBattle } from "../../rules";
import { boardFrameOf, type SetupContext } from "../scene/setup";
import type { Plugins } from "./plugins";

export function defaultOptions(plugins: Plugins, { rules }: SceneSetup): Readonly<Record<string, unknown>> {
  return plugins.gather(rules, (plugin) => plugin.defaultOptions?.());
}

/** Creates a battle from the scene's setup. Call it with no units to validate the setup. */
export function newBattle(
  plugins: Plugins,
  context: SetupContext,
  units: readonly object[],
): Result<{ battle: Battle }> {
  const { setup } = context;
  return createBattle(battleSetup(setup, boardFrameOf(context), units, defaultOptions(plugins, setup)));
}
