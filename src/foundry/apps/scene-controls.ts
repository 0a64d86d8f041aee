import { rulesScreen } from "../../screens/reference";
import { inBackground, MODULE_ID, t } from "../core/module";
import { enabledContext, sceneInView } from "../scene/setup";
import type { Client } from "../ui/client";
import type { MainWindow } from "./main-window";
import { openSetup } from "./scene-setup";
import { openScreen } from "./screen-window";

/** The module's two buttons among Foundry's token controls. */
export class SceneControlButtons {
  private offersPanel = false;

  constructor(
    private readonly client: Client,
    private readonly mainWindow: MainWindow,
  ) {}

  addTo(controls: Record<string, foundry.applications.ui.SceneControls.Control>): void {
    const tools = controls.tokens?.tools;
    if (!tools) return;
    const add = (key: string, icon: string, visible: boolean, onChange: () => void): void => {
      const name = `${MODULE_ID}-${key}`;
      const order = Object.keys(tools).length;
      tools[name] = {
        name,
        title: t(`control.${key}`),
        icon: `fa-solid fa-${icon}`,
        order,
        button: true,
        visible,
        onChange,
      };
    };
    add("setup", "chess-board", game.user.isGM, () => this.openSetup());
    add("panel", "chess-rook", enabledContext(sceneInView()) !== undefined, () => this.openPanel());
  }

  /** Foundry builds the scene controls once, so it must be told when the panel's button comes or goes. */
  update(): void {
    if (!canvas.ready) return;
    const isEnabled = enabledContext(sceneInView()) !== undefined;
    if (isEnabled !== this.offersPanel) inBackground(ui.controls.render({ reset: true }));
    this.offersPanel = isEnabled;
  }

  private openSetup(): void {
    const scene = sceneInView();
    if (scene) openSetup(this.client, scene);
  }

  private openPanel(): void {
    const window = this.mainWindow.current;
    if (window.isWanted()) window.open();
    else openScreen(this.client, rulesScreen());
  }
}
