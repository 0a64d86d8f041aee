import { neighbour } from "./neighbour.mjs";

function play() {
  const ID = "token-action-hud-core";
  const DEFAULT_PLACE = { left: 150, top: 80 };

  function draw() {
    if (!globalThis.document) return;
    document.getElementById("token-action-hud-app")?.remove();
    const standby = game.settings.get(ID, "alwaysShowHud") && game.user.character;
    const actor = (canvas.ready && canvas.tokens.controlled[0]?.actor) || standby;
    if (!actor) return;

    const { left, top } = game.user.flags[ID]?.position ?? DEFAULT_PLACE;
    const frame = document.createElement("div");
    frame.id = "token-action-hud-app";
    // The row of buttons overflows this box, so the box does not tell where the HUD is.
    frame.style.cssText = `position: fixed; left: ${left}px; top: ${top}px; width: 20px; height: 200px; z-index: 100`;
    const row = frame.appendChild(document.createElement("div"));
    row.id = "token-action-hud";
    row.style.cssText = "position: absolute; width: 640px; height: 60px; background: #222; color: #fff";
    row.textContent = actor.name;
    document.body.append(frame);
    Hooks.callAll("renderTokenActionHud", { element: frame }, frame);
  }

  Hooks.once("init", () => {
    game.settings.register(ID, "style", { scope: "client", type: String, default: "foundryVTT" });
    game.settings.register(ID, "alwaysShowHud", { scope: "client", type: Boolean, default: true });
  });
  Hooks.once("ready", () => {
    const drawSoon = () => void setTimeout(draw, 50);
    Hooks.on("controlToken", drawSoon);
    Hooks.on("updateUser", drawSoon);
    drawSoon();
  });
}

/** A row of buttons near the top left, which exists only while the user has a token or a character to show. */
export const tokenActionHud = () => neighbour("token-action-hud-core", "Token Action HUD Core", "2.1.0", play);
