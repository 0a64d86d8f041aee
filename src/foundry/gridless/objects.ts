import type { Problem } from "../../engine/problems";
import { isGridless } from "../../presentation/gridless/layout";
import { objectsCommand, toggledObjects } from "../../presentation/gridless/standing";
import { wordBareProblem } from "../../presentation/wording";
import { notify, t } from "../core/module";
import { boardFrameOf, saveSetup, setupOf } from "../scene/setup";
import { selectedTokensOn } from "../scene/tokens";
import { objectTokenOf } from "../sync/objects";
import type { Client } from "../ui/client";

async function problemMaking(client: Client, scene: Scene): Promise<Problem | undefined> {
  const tokens = selectedTokensOn(scene).map(objectTokenOf);
  if (tokens.length === 0) return { code: "noTokenForObject" };
  const [fight] = client.combats.fightsOn(scene);
  if (fight && isGridless(fight.battle)) {
    const made = objectsCommand(fight.battle, boardFrameOf(fight), tokens);
    return made.ok ? void (await client.send(fight, made.command)) : made.error;
  }
  const living = (setupOf(scene).objects ?? []).filter((id) => scene.tokens.has(id));
  const saved = await saveSetup(scene, {
    objects: toggledObjects(
      living,
      tokens.map(({ id }) => id),
    ),
  });
  return saved.ok ? undefined : saved.error;
}

/** The selected tokens join the running fight as objects. Between fights the scene keeps them for its next ones. */
export async function makeObjects(client: Client, scene: Scene | undefined): Promise<void> {
  const problem = scene && (await problemMaking(client, scene));
  if (problem) notify("warn", wordBareProblem(t, problem));
}
