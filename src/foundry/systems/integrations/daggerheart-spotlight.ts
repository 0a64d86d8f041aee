import { read } from "../../../systems/read";
import type { TurnKeeper } from "../../combat/plugins";
import { call } from "./integration";

/** Daggerheart's spotlight is the tracker's current row, and the system counts each move of it as a round. */
export const spotlight: TurnKeeper = {
  holderOf: (combat) => combat.combatant?.tokenId ?? null,

  async passTurn(combat, { to, isUndo }) {
    const index = to === null ? -1 : combat.turns.findIndex(({ tokenId }) => tokenId === to);
    const row = combat.turns[index];
    // The tracker's own button also advances countdowns and ends effects. On the row that has the spotlight it clears it.
    if (row && !isUndo && index !== combat.turn && read(ui.combat, "viewed") === combat) {
      await call(ui.combat, "setCombatantSpotlight", row.id);
    } else {
      await combat.update({ turn: row ? index : null, round: Math.max(1, combat.round + (isUndo ? -1 : 1)) });
    }
  },
};
