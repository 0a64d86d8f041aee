import { read } from "../../../systems/read";
import type { TurnKeeper } from "../../combat/plugins";
import { call } from "./integration";

/** Daggerheart's spotlight is the tracker's current row, and the system counts each move of it as a round. */
export const spotlight: TurnKeeper = {
  holderOf: (combat) => combat.combatant?.tokenId ?? null,

  async passTurn(combat, { to, isUndo }) {
    const { round, turns } = combat;
    const row = turns.find(({ tokenId }) => to !== null && tokenId === to);
    if (!row) return combat.update({ turn: null, round: isUndo ? round : round + 1 });
    if (isUndo || read(ui.combat, "viewed") !== combat) return combat.update({ turn: turns.indexOf(row) });
    // The tracker's own button also advances countdowns and ends effects.
    await call(ui.combat, "setCombatantSpotlight", row.id);
    // That button added a round. Restore it, or the battle would start this turn a second time.
    return combat.update({ round });
  },
};
