import * as v from "valibot";
import { fromJson } from "../../authority/records";
import { isRecord, read } from "../../systems/read";
import { isElement } from "../core/dom";
import { inBackground, MODULE_ID } from "../core/module";
import { isModuleActive } from "../neighbours";

export const PANEL_WIDTH = 300;
/** The width of the sidebar when it is open, and a gap. */
export const SIDEBAR_ROOM = 356;
export const PANEL_ID = "battle-zones-panel";
const TOP = 64;
const ROLL_DIALOG_WIDTH = 400;
/** Token Action HUD's row of buttons starts at (150, 80) and runs to the right, but only once a token is selected. */
const BELOW_ACTION_HUD = 150;

const placesSchema = v.fallback(v.record(v.string(), v.object({ left: v.number(), top: v.number() })), {});

export type WindowPlace = v.InferOutput<typeof placesSchema>[string];

const savedPlaces = (): Record<string, WindowPlace> =>
  v.parse(placesSchema, fromJson(game.settings.get(MODULE_ID, "windowPlaces")));

/** dnd5e opens its attack and damage dialogs beside the sidebar, which is the panel's usual place. */
function moveRollDialog(dialog: unknown): void {
  const wanted = read(dialog, "options.position");
  const panel = foundry.applications.instances.get(PANEL_ID)?.position.left;
  if (!isRecord(wanted) || typeof wanted.left !== "number" || panel === undefined) return;
  const isCovered = wanted.left < panel + PANEL_WIDTH && panel < wanted.left + ROLL_DIALOG_WIDTH;
  if (isCovered) wanted.left = panel >= ROLL_DIALOG_WIDTH ? panel - ROLL_DIALOG_WIDTH : panel + PANEL_WIDTH;
}

export function registerWindowPlaces(): void {
  Hooks.on<"dnd5e.preRoll">("dnd5e.preRoll", (_roll, dialog) => moveRollDialog(dialog));
  game.settings.register(MODULE_ID, "windowPlaces", { scope: "client", config: false, type: String, default: "{}" });
}

export const savedPlace = (windowId: string): WindowPlace | undefined => savedPlaces()[windowId];

/** Beside the sidebar, since the scene list runs down the left. */
export const usualPanelPlace = (): WindowPlace => ({
  left: Math.max(0, innerWidth - SIDEBAR_ROOM - PANEL_WIDTH),
  top: isModuleActive("token-action-hud-core") ? BELOW_ACTION_HUD : TOP,
});

/** As large as it can be without covering the sidebar. The styles give it the whole of a phone's screen. */
export function usualBoardPlace(): WindowPlace & { width: number; height: number } {
  const width = Math.max(720, Math.min(1400, innerWidth - SIDEBAR_ROOM));
  return { left: 8, top: TOP - 12, width, height: Math.min(860, innerHeight - TOP - 24) };
}

/** Saves a window's position when the user drags it. Foundry's own moves, to keep it on screen, are not saved. */
export function keepPlace(window: foundry.applications.api.ApplicationV2.Any): void {
  // The styles use this to scroll a long list. Otherwise Foundry would move the window up to fit it.
  const holdTop = (): void => window.element.style.setProperty("--bz-top", `${window.position.top}px`);
  holdTop();
  window.element.addEventListener("pointerup", ({ target }) => {
    if (!isElement(target) || !target.closest(".window-header") || target.closest("button")) return;
    const { left, top } = window.position;
    const places = { ...savedPlaces(), [window.id]: { left, top } };
    inBackground(game.settings.set(MODULE_ID, "windowPlaces", JSON.stringify(places)));
    holdTop();
  });
}
