import { markup, type Markup } from "../../shared/html";
import { Panel, docked } from "../applications/panel";
import { currentUser, world } from "../documents/registry";
import type { Scene } from "../documents/scene";
import { closest, icon, iconButton } from "../dom";
import { sheetOf } from "./sheets";

function entry({ id, name, active, isView }: Scene): Markup {
  const tools = markup`${!active && iconButton("activateScene", "bullseye", `Activate ${name}`)}
    ${iconButton("configureScene", "gear", `Configure ${name}`)}`;
  return markup`<li class="scene" data-scene-id="${id}">
    <button type="button" data-action="viewScene" aria-pressed="${String(isView)}">${active && icon("bullseye")}${name}</button>
    ${currentUser().isGM && (isView || active) && tools}</li>`;
}

/** The scenes, in a list that runs down the left. */
export class SceneNavigation extends Panel {
  static override DEFAULT_OPTIONS = docked("scene-navigation", "nav");

  override _markup(): Markup {
    const scenes = world.of("Scene").filter(({ active, navigation }) => active || (navigation && currentUser().isGM));
    return markup`<menu>${scenes.map(entry)}</menu>`;
  }

  override async _onRender(): Promise<void> {
    this.element?.setAttribute("aria-label", "Scenes");
  }

  override _onClickAction(_event: MouseEvent, target: HTMLElement): void {
    const { action } = target.dataset;
    const scene = world.of("Scene").get(closest(target, "[data-scene-id]")?.dataset.sceneId);
    if (action === "viewScene") void scene?.view();
    if (action === "activateScene") void scene?.activate();
    if (action === "configureScene" && scene) void sheetOf(scene).render({ force: true });
  }
}
