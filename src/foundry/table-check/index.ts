import { askToConfirm } from "../apps/dialogs";
import type { Section } from "../combat/plugins";
import { changesTokenBarMode } from "../neighbours/monks-tokenbar";
import { contextOf, sceneAround, type SetupContext } from "../scene/setup";
import type { Client } from "../ui/client";
import type { Check } from "./conflict";
import { MODULE_CHECKS } from "./module-checks";
import { SCENE_CHECKS } from "./scene-checks";

const CHECKS: Readonly<Record<string, Check>> = { ...MODULE_CHECKS, ...SCENE_CHECKS };

function setupSection(context: SetupContext): Section {
  const conflicts = Object.entries(CHECKS).flatMap(([key, check]) => {
    const conflict = check(context);
    return conflict ? { key, text: conflict.text, button: conflict.mend?.label } : [];
  });
  return { template: "table-check", data: { conflicts, sceneId: context.scene.id } };
}

/** Looks again, since the conflict may have gone or changed since the row was drawn. */
async function mendConflict(scene: Scene, key: string): Promise<void> {
  const mend = CHECKS[key]?.(contextOf(scene))?.mend;
  if (mend && (!mend.question || (await askToConfirm(mend.question)))) await mend.apply();
}

function watchForChanges(refresh: () => void): void {
  for (const kind of ["Setting", "Wall", "Level"]) {
    // The types are those of version 13, which has no levels.
    for (const change of ["create", "update", "delete"]) Hooks.on(`${change}${kind}` as "updateWall", refresh);
  }
  Hooks.on("createUser", refresh);
  Hooks.on("deleteUser", refresh);
  Hooks.on("updateUser", (_user, changes) => "role" in changes && refresh());
  Hooks.on("updateToken", (_token, changes) => changesTokenBarMode(changes) && refresh());
}

export function registerTableCheck(client: Client): void {
  const underWay = new Set<string>();

  async function onMend(button: HTMLElement): Promise<void> {
    const scene = sceneAround(button);
    const key = button.dataset.conflict ?? "";
    const job = `${scene?.id} ${key}`;
    if (!scene || underWay.has(job)) return;
    // When the button goes, the keyboard would otherwise be left on the scene's own switch.
    button.closest<HTMLElement>(".bz-table-check")?.focus();
    underWay.add(job);
    try {
      await mendConflict(scene, key);
    } finally {
      underWay.delete(job);
    }
  }

  client.plugins.add({ setupSection, handlers: { mendConflict: onMend } });
  Hooks.once("ready", () => watchForChanges(() => client.refresh()));
}
