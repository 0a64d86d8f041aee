import { areaIn, setRegion } from "../../presentation/gridless/drafting";
import { sceneChanges } from "../../presentation/gridless/following";
import type { Action } from "../../screens/actions";
import { editLayout, layoutScreen } from "../../screens/gridless/layout";
import { gridlessToolsScreen } from "../../screens/gridless/tools";
import { screenSection, windowFor } from "../apps/screen-window";
import type { Handle, RuleSetPlugin } from "../combat/plugins";
import { inBackground, t } from "../core/module";
import { fightOnScene, saveRecords } from "../scene/layouts";
import { isRemembered, type SetupContext } from "../scene/setup";
import type { Client } from "../ui/client";
import { BoxDragging, boxHandles, type MoveBox } from "./boxes";
import { defineContestScreen } from "./chase-contest";
import { registerLayoutEditor, removeRegion } from "./layout-editor";
import { confirmLeaving } from "./leaving";

export function gridlessPlugin(client: Client): RuleSetPlugin {
  /** Makes an edit as the editor would, whether or not it is open. */
  const edit = (scene: Scene, action: Action): Promise<void> =>
    windowFor(client, layoutScreen(), scene).act(() => action);
  const moveBox: MoveBox = (scene, id, to, kind) =>
    edit(
      scene,
      editLayout((layout) => {
        const area = areaIn(layout, id);
        if (area) Object.assign(area, to(area));
      }, kind),
    );

  /** In a fight there are none until the editor is opened, since a slip of the mouse would move a zone. */
  function handles(context: SetupContext): Handle[] {
    if (!game.user.isGM) return [];
    const isEditing = windowFor(client, layoutScreen(), context.scene).isOpen;
    return isEditing || client.combats.fightsOn(context.scene).length === 0
      ? boxHandles(moveBox, context, isEditing)
      : [];
  }

  // Foundry's own undo brings a deleted Region back under its old id.
  Hooks.on("createRegion", ({ id, parent }, _options, userId) => {
    if (userId !== game.user.id || !id || !parent || !isRemembered(parent, id)) return;
    const restore = editLayout((layout) => setRegion(layout, id, true));
    inBackground(edit(parent, restore));
  });
  Hooks.on("deleteRegion", (region, _options, userId) => {
    if (userId === game.user.id && region.parent)
      inBackground(edit(region.parent, removeRegion(region.parent, region)));
  });
  registerLayoutEditor();
  const contestScreen = defineContestScreen();
  const dragging = new BoxDragging(moveBox);
  const leaving = { isOpen: false };

  return {
    rules: ["gridless"],
    confirm: (fight, command) => confirmLeaving(client, leaving, fight, command),
    pushToHost: (fight) => client.saves.add(() => saveRecords(fight.scene, sceneChanges(t, fightOnScene(fight)))),
    readyScene: () => ({ width: 2200, height: 1900 }),
    gmTools: ({ fight }) => screenSection(client, gridlessToolsScreen(), fight.scene),
    promptSection: ({ fight }, { topic }) =>
      topic === "chase" ? screenSection(client, contestScreen(), fight.scene) : undefined,
    handles,
    onRender: (element) => element.querySelectorAll<HTMLElement>("[data-box]").forEach((box) => dragging.attend(box)),
  };
}
