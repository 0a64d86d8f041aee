import { CONST } from "../shared/constants";
import { COLLECTIONS, WORLD_KINDS } from "../shared/schema";
import { ApplicationV2, instances } from "./applications/application";
import { DialogV2 } from "./applications/dialog";
import { FilePicker } from "./applications/file-picker";
import { FormDataExtended } from "./applications/form-data";
import { HandlebarsApplicationMixin } from "./applications/handlebars-mixin";
import { getTemplate, loadTemplates, renderTemplate } from "./applications/templates";
import { canvas } from "./canvas/canvas";
import { loadTexture } from "./canvas/textures";
import { DOCUMENT_CLASSES } from "./documents";
import { DEFEATED, STATUS_EFFECTS } from "./documents/actor";
import { TIME, viewedCombat, type Combat } from "./documents/combat";
import { fromCompendium, fromUuid, packs } from "./documents/compendium";
import { MOVEMENT_ACTIONS } from "./documents/movement";
import { ForcedDeletion, ForcedReplacement } from "./documents/operators";
import { currentUser, fromUuidSync, world } from "./documents/registry";
import type { Scene } from "./documents/scene";
import { activeGM, type User } from "./documents/user";
import { habits } from "./habits";
import { Hooks } from "./hooks";
import { i18n } from "./i18n";
import { ui } from "./interface";
import { TextEditor } from "./interface/actor-directory";
import { keybindings, KeyboardManager } from "./keybindings";
import { togglePause } from "./pause";
import { Roll } from "./roll";
import { session } from "./session";
import { settings } from "./settings";
import { socket } from "./socket";
import { strict } from "./strict";
import { utils } from "./utils";
import { view } from "./view";

const BUILDS = { 13: 351, 14: 367 };

export const activeScene = (): Scene | undefined => world.of("Scene").find(({ active }) => active);

function createGame(): { ready: boolean } {
  const { manifest, system, modules, generation, userId } = session();
  const packages = [...modules.map((module) => ({ ...module, socket: true })), manifest];
  return strict("game", {
    ready: false,
    get paused(): boolean {
      return session().paused;
    },
    togglePause,
    userId,
    version: `${generation}.${BUILDS[generation]}`,
    release: strict("game.release", { generation, build: BUILDS[generation] }),
    system: strict("game.system", { id: system.id, version: system.version, title: system.title ?? system.id }),
    modules: new Map(
      packages.map(({ id, title = id, version, socket = false }) => [
        id,
        strict("Module", { id, title, version, socket, active: true, api: undefined }),
      ]),
    ),
    documentTypes: strict("game.documentTypes", { Actor: ["base", "character", "npc"] }),
    // A server's clock is seldom the browser's.
    get time(): object {
      return strict("game.time", { serverTime: Date.now() - habits.clockSkew });
    },
    clipboard: strict("game.clipboard", { copyPlainText: (text: string) => navigator.clipboard.writeText(text) }),
    i18n,
    keybindings,
    packs,
    settings,
    socket,
    canvas,
    // Other packages add these, so a module may test for them.
    dice3d: undefined,
    pf2e: undefined,
    dnd5e: undefined,
    shadowdark: undefined,
  });
}

/** As in Foundry, there are no documents, and so no `game.user`, until after `init`. */
export function exposeDocuments(game: object): void {
  const getters = (target: object, members: Record<string, () => unknown>): void => {
    for (const [name, get] of Object.entries(members)) Object.defineProperty(target, name, { get, configurable: true });
  };
  for (const kind of WORLD_KINDS) if (kind !== "Setting") Reflect.set(game, COLLECTIONS[kind], world.of(kind));
  getters(game, { user: (): User => currentUser(), combat: (): Combat | null => viewedCombat() });
  getters(world.of("Actor"), { fromCompendium: () => fromCompendium });
  getters(world.of("User"), { activeGM, players: () => world.of("User").filter(({ isGM }) => !isGM) });
  getters(world.of("Scene"), {
    active: activeScene,
    viewed: () => view.scene ?? undefined,
    current: () => view.scene ?? activeScene(),
  });
  getters(world.of("Combat"), { viewed: viewedCombat, active: () => viewedCombat() ?? undefined });
}

export function installGlobals(): { ready: boolean } {
  const game = createGame();
  const { generation } = session();
  const constants = strict("CONST", { ...CONST });
  const foundry = strict("foundry", {
    CONST: constants,
    utils,
    documents: strict("foundry.documents", { ...DOCUMENT_CLASSES }),
    dice: strict("foundry.dice", { Roll }),
    canvas: strict("foundry.canvas", { loadTexture }),
    helpers: strict("foundry.helpers", {
      Hooks,
      interaction: strict("foundry.helpers.interaction", { KeyboardManager }),
    }),
    data: strict("foundry.data", { operators: generation >= 14 ? { ForcedDeletion, ForcedReplacement } : undefined }),
    applications: strict("foundry.applications", {
      instances,
      api: strict("foundry.applications.api", { ApplicationV2, DialogV2, HandlebarsApplicationMixin }),
      apps: strict("foundry.applications.apps", { FilePicker }),
      handlebars: strict("foundry.applications.handlebars", { getTemplate, loadTemplates, renderTemplate }),
      ux: strict("foundry.applications.ux", { FormDataExtended, TextEditor }),
    }),
  });
  const documentClasses = Object.values(DOCUMENT_CLASSES).map((Class) => [
    Class.documentName,
    { documentClass: Class },
  ]);
  const CONFIG = strict("CONFIG", {
    ...Object.fromEntries(documentClasses),
    Token: { documentClass: DOCUMENT_CLASSES.TokenDocument, movement: { actions: MOVEMENT_ACTIONS } },
    time: TIME,
    sounds: strict("CONFIG.sounds", { notification: "sounds/notify.wav" }),
    statusEffects: STATUS_EFFECTS,
    specialStatusEffects: strict("CONFIG.specialStatusEffects", { DEFEATED, FLY: "fly" }),
  });
  Object.assign(globalThis, DOCUMENT_CLASSES, {
    game,
    foundry,
    CONFIG,
    CONST: constants,
    Hooks,
    Roll,
    ui,
    canvas,
    fromUuid,
    fromUuidSync,
  });
  return game;
}
