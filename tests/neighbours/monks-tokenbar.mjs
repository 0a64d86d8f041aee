import { neighbour } from "./neighbour.mjs";

function play() {
  const ID = "monks-tokenbar";
  const setting = (key) => game.settings.get(ID, key);
  const modeOf = (token) => token.flags[ID]?.movement || setting("movement");

  function mayMove(token) {
    if (game.user.isGM || modeOf(token) === "free") return true;
    return modeOf(token) === "combat" && !!game.combat?.started && game.combat.combatant?.tokenId === token.id;
  }

  /** A change for everybody also clears the exceptions made for single tokens. */
  async function changeMode(mode) {
    await game.settings.set(ID, "movement", mode);
    for (const token of game.scenes.active.tokens.filter(({ flags }) => flags[ID]?.movement))
      await token.setFlag(ID, "movement", null);
  }

  Hooks.once("init", () => {
    game.settings.register(ID, "movement", { scope: "world", type: String, default: "free" });
    game.settings.register(ID, "change-to-combat", { scope: "world", type: Boolean, default: true });
    game.settings.register(ID, "movement-after-combat", { scope: "world", type: String, default: "free" });
  });

  Hooks.on("updateCombat", (combat, { round }) => {
    if (game.user.isActiveGM && round === 1 && combat.turn === 0 && setting("change-to-combat")) changeMode("combat");
  });
  Hooks.on("deleteCombat", () => {
    const mode = setting("movement-after-combat");
    if (game.user.isGM && game.combats.size === 0 && mode !== "ignore") changeMode(mode);
  });

  // The real one will not let the token be picked up. So here too no other module hears of the drag, nor is the user told.
  Hooks.on("preMoveToken", (token, { method }) => method !== "dragging" || mayMove(token));
  Hooks.on("preUpdateToken", (token, changes) => {
    if (!("x" in changes || "y" in changes) || mayMove(token)) return;
    ui.notifications.warn("TokenBar: this token may not move now.");
    delete changes.x;
    delete changes.y;
  });
}

/** Limits which tokens players may move: any, none, or from the start of a combat only the tracker's. */
export const monksTokenBar = () => neighbour("monks-tokenbar", "Monk's TokenBar", "14.01", play);
