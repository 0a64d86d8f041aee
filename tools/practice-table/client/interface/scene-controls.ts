import { markup, type Markup } from "../../shared/html";
import type { RenderOptions } from "../applications/options";
import { Panel, docked } from "../applications/panel";
import { currentUser } from "../documents/registry";
import { Hooks } from "../hooks";
import { i18n } from "../i18n";
import { notifications } from "../notifications";
import { view } from "../view";
import { ActorDirectory } from "./actor-directory";

interface Tool {
  name: string;
  title: string;
  icon: string;
  order?: number;
  visible?: boolean;
  button?: boolean;
  toggle?: boolean;
  active?: boolean;
  onChange?(event: Event, active: boolean): unknown;
}

interface Control extends Tool {
  activeTool: string;
  tools: Record<string, Tool>;
}

function coreControls(): Record<string, Control> {
  const tool = (name: string, title: string, icon: string, order: number): Tool => ({
    name,
    title,
    order,
    icon: `fa-solid fa-${icon}`,
  });
  const visible = currentUser().isGM;
  const onChange = (): unknown => new ActorDirectory().render({ force: true });
  return {
    tokens: {
      ...tool("tokens", "Token Controls", "user-large", 1),
      activeTool: "select",
      tools: {
        select: tool("select", "Select Tokens", "expand", 1),
        target: tool("target", "Select Targets", "bullseye", 2),
        actors: { ...tool("actors", "Place an Actor", "user-plus", 3), button: true, visible, onChange },
      },
    },
    regions: {
      ...tool("regions", "Region Controls", "draw-polygon", 2),
      visible,
      activeTool: "rectangle",
      tools: { rectangle: tool("rectangle", "Draw Rectangle", "square", 1) },
    },
  };
}

const shown = <T extends Tool>(tools: Record<string, T>): T[] =>
  Object.values(tools)
    .filter(({ visible }) => visible !== false)
    .sort((a, b) => (a.order ?? 0) - (b.order ?? 0));

export class SceneControls extends Panel {
  static override DEFAULT_OPTIONS = docked("scene-controls", "nav");
  controls: Record<string, Control> = {};
  #group = "tokens";

  get control(): Control | undefined {
    return this.controls[this.#group] ?? this.controls.tokens;
  }

  get tool(): Tool | undefined {
    return this.control?.tools[this.control.activeTool];
  }

  /** Modules are asked for their buttons only on the first render and on a reset. */
  override _configureRenderOptions(options: RenderOptions): void {
    if (!options.isFirstRender && !options.reset) return;
    this.controls = coreControls();
    Hooks.callAll("getSceneControlButtons", this.controls);
  }

  override _markup(): Markup {
    const button = (kind: string, tool: Tool, pressed: boolean): Markup => {
      const label = i18n.localize(tool.title);
      return markup`<li><button type="button" class="control icon" data-action="${kind}" data-${kind}="${tool.name}"
        aria-label="${label}" data-tooltip ${!tool.button && markup`aria-pressed="${String(pressed)}"`}>
        <i class="${tool.icon}" aria-hidden="true"></i></button></li>`;
    };
    const groups = shown(this.controls).map((control) => button("control", control, control === this.control));
    const tools = shown(this.control?.tools ?? {}).map((tool) =>
      button("tool", tool, tool.toggle ? !!tool.active : tool === this.tool),
    );
    return markup`<menu id="scene-controls-layers">${groups}</menu><menu id="scene-controls-tools">${tools}</menu>`;
  }

  override async _onRender(): Promise<void> {
    this.element?.setAttribute("aria-label", "Scene controls");
  }

  override _onClickAction(event: MouseEvent, { dataset }: HTMLElement): void {
    if (!view.scene) return notifications.warn("The scene controls need a canvas.");
    const tool = this.control?.tools[dataset.tool ?? ""];
    if (dataset.control) {
      this.control?.onChange?.(event, false);
      this.#group = dataset.control;
      this.control?.onChange?.(event, true);
    } else if (tool && this.control) {
      if (tool.toggle) tool.active = !tool.active;
      else if (!tool.button) this.control.activeTool = tool.name;
      tool.onChange?.(event, !tool.toggle || !!tool.active);
    }
    void this.render();
  }
}
