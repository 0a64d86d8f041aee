import { read, readText } from "../../../systems/read";
import type { TurnKeeper } from "../../combat/plugins";
import { t } from "../../core/module";
import { call, type SystemTurns } from "./integration";

// Each tracker row is a slot that any unit of its side can claim, whichever token rolled it.

/** With the system's setting for generic slots off, it uses Foundry's own tracker. */
const usesSlots = (): boolean => "claimSlot" in CONFIG.Combat.documentClass.prototype;

function holderOf(combat: Combat): string | null {
  const claimant = readText(combat, `flags.starwarsffg.combatClaims.${combat.round}.${combat.combatant?.id}`);
  return combat.combatants.get(claimant)?.tokenId ?? null;
}

/** The token's row, if the current slot is its side's. */
function claimantFor(combat: Combat, tokenId: string | undefined): Combatant | undefined {
  const side = read(combat.combatant, "disposition");
  return combat.combatants.find((row) => row.tokenId === tokenId && read(row, "disposition") === side);
}

async function claim(combat: Combat, tokenId: string): Promise<void> {
  const claimant = claimantFor(combat, tokenId);
  if (claimant) await call(combat, "claimSlot", combat.round, combat.combatant?.id, claimant.id);
}

const keeper: TurnKeeper = {
  holderOf,

  async passTurn(combat, { from, to, isUndo }) {
    if (to === null) {
      await (isUndo ? call(combat, "unclaimSlot", combat.round, combat.combatant?.id) : combat.nextTurn());
      return;
    }
    if (isUndo && from === null) await combat.previousTurn();
    if (holderOf(combat) !== to) await claim(combat, to);
  },
};

export const claimedSlots: SystemTurns = {
  keeper: () => (usesSlots() ? keeper : undefined),
  defaultOptions: () => (usesSlots() ? {} : { turnOrder: "initiative" }),
  objectionTo: (combat, tokenId) =>
    usesSlots() && !claimantFor(combat, tokenId) ? t("system.otherSidesSlot") : undefined,
};
