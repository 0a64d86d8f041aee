import { mainWindow, toggleBoard } from "./apps/main-window";
import { openRules } from "./apps/reference-windows";
import { openSetup } from "./apps/scene-setup";
import { openSheet } from "./apps/unit-sheet";
import { fightInView, type Fight } from "./fights";
import { holdingOf, send } from "./hand";
import { inBackground, MODULE_ID, t } from "./module";
import { enabledContext, sceneInView } from "./scenes";

function openSetupOfScene(): void {
  const scene = sceneInView();
  if (scene) openSetup(scene);
}

function openPanel(): void {
  if (mainWindow().isWanted()) mainWindow().open();
  else openRules();
}

function addSceneControls(controls: Record<string, foundry.applications.ui.SceneControls.Control>): void {
  const tools = controls.tokens?.tools;
  const add = (name: string, icon: string, visible: boolean, onChange: () => void): void => {
    const order = Object.keys(tools ?? {}).length;
    if (tools)
      tools[`${MODULE_ID}-${name}`] = {
        name: `${MODULE_ID}-${name}`,
        title: t(`control.${name}`),
        icon: `fa-solid fa-${icon}`,
        order,
        button: true,
        visible,
        onChange,
      };
  };
  add("setup", "chess-board", game.user.isGM, openSetupOfScene);
  add("panel", "chess-rook", enabledContext(sceneInView()) !== undefined, openPanel);
}

/** Partial renders repeat the hook, and the form's markup differs between versions, so this asks little of it. */
function addToSceneConfig(scene: Scene, element: HTMLElement): void {
  element.querySelector(".battle-zones-config")?.remove();
  const create = <Tag extends "div" | "label" | "button">(
    tag: Tag,
    properties: Partial<HTMLElementTagNameMap[Tag]>,
  ): HTMLElement => Object.assign(element.ownerDocument.createElement(tag), properties);
  const group = create("div", { className: "form-group battle-zones-config" });
  const fields = create("div", { className: "form-fields" });
  fields.append(create("button", { type: "button", textContent: t("setup.open"), onclick: () => openSetup(scene) }));
  group.append(create("label", { textContent: t("title") }), fields);
  (element.querySelector('.tab[data-tab="basics"]') ?? element.querySelector(".window-content"))?.prepend(group);
}

function bindKey(name: string, key: string, act: (fight: Fight) => unknown, restricted: boolean = false): void {
  game.keybindings.register(MODULE_ID, name, {
    name: `BATTLEZONES.key.${name}`,
    editable: [{ key, modifiers: [foundry.helpers.interaction.KeyboardManager.MODIFIER_KEYS.ALT] }],
    restricted,
    onDown: () => {
      const fight = fightInView();
      if (fight) inBackground(Promise.resolve(act(fight)));
      return fight !== undefined;
    },
  });
}

function bindKeys(): void {
  bindKey("focus", "KeyA", async () => {
    await mainWindow().render({ force: true });
    mainWindow().focusOn();
  });
  bindKey("endTurn", "KeyN", (fight) => {
    const { unit } = holdingOf(fight);
    return unit && send(fight, { type: "endTurn", unit: unit.id });
  });
  bindKey("sheet", "KeyU", (fight) => {
    const { unit } = holdingOf(fight);
    return unit && openSheet(unit.id);
  });
  bindKey("board", "KeyB", toggleBoard);
  bindKey("undo", "KeyZ", (fight) => send(fight, { type: "undo" }), true);
  bindKey("redo", "KeyY", (fight) => send(fight, { type: "redo" }), true);
}

let offersPanel = false;

/** Foundry builds the scene controls once, so it must be told when the panel's button comes or goes. */
export function updateSceneControls(): void {
  const isEnabled = enabledContext(sceneInView()) !== undefined;
  if (isEnabled !== offersPanel && canvas.ready) inBackground(ui.controls.render({ reset: true }));
  if (canvas.ready) offersPanel = isEnabled;
}

/** The ways into the module from Foundry's own interface. */
export function registerEntryPoints(): void {
  Hooks.on("getSceneControlButtons", addSceneControls);
  Hooks.on("renderSceneConfig", ({ document }, element) => addToSceneConfig(document, element));
  bindKeys();
}
