import { neighbour } from "./neighbour.mjs";

function play() {
  const ID = "NotYourTurn";
  const [OFF, WARN, DIALOG, BLOCK] = [0, 1, 2, 3];
  const BY_ROLE = { BlockPlayer: DIALOG, BlockTrusted: DIALOG, BlockAssistant: WARN, BlockGM: WARN };
  const setting = (key) => game.settings.get(ID, key);
  let isUndoing = false;

  /** The move goes ahead meanwhile, and closing the dialog is an Undo too. */
  async function offerUndo(token) {
    const before = { x: token.x, y: token.y };
    await foundry.applications.api.DialogV2.wait({
      window: { title: "Not Your Turn" },
      buttons: [{ action: "undo", label: "Undo" }],
    });
    isUndoing = true;
    await token.update(before);
  }

  Hooks.once("init", () => {
    for (const [key, mode] of Object.entries(BY_ROLE))
      game.settings.register(ID, key, { scope: "world", type: Number, default: mode });
    game.settings.register(ID, "enable", { scope: "world", type: Boolean, default: true });
    game.settings.register(ID, "nonCombat", { scope: "world", type: Boolean, default: false });
  });

  // It looks at neither the method nor the options of a move.
  Hooks.on("preMoveToken", (token) => {
    if (isUndoing) {
      isUndoing = false;
      return true;
    }
    const inCombat = !!game.combat?.started;
    const mode = setting(inCombat ? "enable" : "nonCombat") ? setting(Object.keys(BY_ROLE)[game.user.role - 1]) : OFF;
    if (mode === OFF || (inCombat && game.combat.combatant.token === token)) return true;
    if (mode === DIALOG) offerUndo(token);
    else ui.notifications.warn("Not Your Turn: it is not this token's turn.");
    return mode !== BLOCK;
  });
}

/** Warns of, offers to undo, or blocks each move of a token that is not the tracker's, by the mover's role. */
export const notYourTurn = () => neighbour("NotYourTurn", "Not Your Turn!", "4.0.0", play);
