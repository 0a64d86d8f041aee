import { markup, type Markup } from "../../shared/html";
import { Panel, docked } from "../applications/panel";
import { currentUser, world } from "../documents/registry";
import type { Scene } from "../documents/scene";
import { closest, icon, iconButton } from "../dom";
import { sheetOf } from "./sheets";
import { SettingsConfig } from "./settings-config";

function entry({ id, name, active, isView }: Scene): Markup {
  const tools = markup`${!active && iconButton("activateScene", "bullseye", `Activate ${name}`)}
    ${iconButton("configureScene", "gear", `Configure ${name}`)}`;
  return markup`<li class="scene" data-scene-id="${id}">
    <button type="button" data-action="viewScene" aria-pressed="${String(isView)}">${active && icon("bullseye")}${name}</button>
    ${currentUser().isGM && (isView || active) && tools}</li>`;
}

/** The top bar: scenes, the mark that this is not Foundry, who is online, and the settings. */
export class SceneNavigation extends Panel {
  static override DEFAULT_OPTIONS = docked("scene-navigation", "header");

  override _markup(): Markup {
    const scenes = world.of("Scene").filter(({ active, navigation }) => active || (navigation && currentUser().isGM));
    const others = world.of("User").filter((user) => user.active && !user.isSelf);
    const online = others.length ? `Also here: ${others.map(({ name }) => name).join(", ")}` : "Nobody else is here";
    return markup`<menu>${scenes.map(entry)}</menu>
      <h1 class="practice-mark"><a href="/">Practice table: this is not Foundry</a></h1>
      <p id="players" data-tooltip-text="${online}">${icon(currentUser().isGM ? "crown" : "user")}
        <strong>${currentUser().name}</strong> ${others.length > 0 && `+${others.length}`}</p>
      ${iconButton("toggleTheme", "circle-half-stroke", "Switch Theme")}${iconButton("openSettings", "gears", "Game Settings")}`;
  }

  override _onClickAction(_event: MouseEvent, target: HTMLElement): void {
    const { action } = target.dataset;
    const scene = world.of("Scene").get(closest(target, "[data-scene-id]")?.dataset.sceneId);
    if (action === "viewScene") void scene?.view();
    if (action === "activateScene") void scene?.activate();
    if (action === "configureScene" && scene) void sheetOf(scene).render({ force: true });
    if (action === "openSettings") void new SettingsConfig().render({ force: true });
    if (action === "toggleTheme")
      for (const theme of ["theme-dark", "theme-light"]) document.body.classList.toggle(theme);
  }
}
