import { neighbour } from "./neighbour.mjs";

function play() {
  const ID = "monks-combat-details";

  Hooks.once("init", () => {
    game.settings.register(ID, "hide-until-turn", { scope: "world", type: Boolean, default: false });
    // It leaves `hidden` as it is, so only a player's own tab knows that a row is not shown.
    Object.defineProperty(CONFIG.Combatant.documentClass.prototype, "visible", {
      get() {
        if (this.hidden) return this.isOwner;
        if (game.user.isGM || this.actor?.hasPlayerOwner || !game.settings.get(ID, "hide-until-turn")) return true;
        const { started, round, turn, turns } = this.parent;
        return !started || round > 1 || turn >= turns.indexOf(this);
      },
    });
  });
}

/** Can keep each enemy out of the players' tracker until its first turn. */
export const monksCombatDetails = () => neighbour("monks-combat-details", "Monk's Combat Details", "14.02", play);
