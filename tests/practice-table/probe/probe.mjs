/* global PIXI */
// A module that only records what the table does to it.
const { ApplicationV2, HandlebarsApplicationMixin } = foundry.applications.api;

class ProbeWindow extends HandlebarsApplicationMixin(ApplicationV2) {
  static DEFAULT_OPTIONS = {
    id: "probe",
    tag: "form",
    classes: ["probe"],
    window: { title: "PROBE.Title", resizable: true },
    position: { width: 300 },
    form: { handler: (_event, _form, { object }) => (probe.submitted = object), submitOnChange: true },
    actions: {
      press() {
        this.count++;
        this.render();
      },
    },
  };
  static PARTS = { body: { template: "modules/probe/templates/window.hbs" } };
  count = 0;

  async _prepareContext({ twoRoots }) {
    return { count: this.count, twoRoots };
  }
}

const probe = (globalThis.probe = { ProbeWindow, hooks: [], messages: [], moves: [], keys: 0, refuseMoves: false });

// prettier-ignore
const WATCHED = [
  "init", "i18nInit", "setup", "canvasReady", "canvasTearDown", "ready", "userConnected", "combatStart", "combatTurn",
  "combatRound", "combatTurnChange", "preUpdateCombat", "updateCombat", "deleteCombatant", "deleteCombat",
];
for (const hook of WATCHED) Hooks.on(hook, () => void probe.hooks.push(hook));

Hooks.once("init", () => {
  game.socket.on("module.probe", (payload, sender) => probe.messages.push([payload, game.users.get(sender).name]));
  game.settings.register("probe", "loud", { name: "PROBE.Loud", scope: "world", config: true, default: false });
  game.settings.register("probe", "mine", { scope: "client", default: 0 });
  game.settings.registerMenu("probe", "menu", { name: "PROBE.Title", label: "PROBE.Title", type: ProbeWindow });
  game.keybindings.register("probe", "count", { editable: [{ key: "KeyP" }], onDown: () => ++probe.keys });
});

Hooks.on("preMoveToken", () => !probe.refuseMoves);
Hooks.on("moveToken", (token, { method, destination, pending }) => {
  probe.moves.push({
    name: token.name,
    method,
    x: destination.x,
    y: destination.y,
    more: pending.waypoints.length > 0,
  });
});

Hooks.on("getSceneControlButtons", ({ tokens }) => {
  const onChange = () => new ProbeWindow().render({ force: true });
  tokens.tools.probe = {
    name: "probe",
    title: "PROBE.Title",
    icon: "fa-solid fa-flask",
    order: 9,
    button: true,
    onChange,
  };
});

Hooks.on("canvasReady", () => {
  probe.overlay = canvas.interface.addChild(new PIXI.Graphics());
});
