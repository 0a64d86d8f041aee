import { descriptionOf, strikesIn } from "../../../systems/pf2e-text";
import { read, readList, readText } from "../../../systems/read";
import { isAgainstCover } from "../cover";
import type { RollGuard } from "../roll-guard";
import { guardedRoll } from "./guarded-roll";
import { call, unheard, type Integration } from "./integration";
import { ignoreTokenDistances } from "./pf2e-distance";
import { castSpell, guardSpells, isCastable, spellAttempt } from "./pf2e-spells";
import { coverModifier, hasCoverEffect, pf2eStriker, STRIKE_OPTION, strikesOf, usageOf } from "./pf2e-strike";
import { wrapMethod } from "./wrap";

/** The attack rolls that the last action used has paid for. They lapse with the turn. */
class PaidAttacks {
  private last: { action: unknown; occasion: string; strikes: number } | undefined;

  constructor(private readonly guard: RollGuard) {}

  grant(action: unknown): void {
    this.last = {
      action,
      occasion: this.guard.occasionOf(action),
      strikes: strikesIn(descriptionOf(read(action, "system"))),
    };
  }

  covers(item: unknown): boolean {
    if (!this.last) return false;
    const { action, occasion, strikes } = this.last;
    const isSame = (path: string): boolean => read(item, path) === read(action, path);
    return isSame("actor.uuid") && occasion === this.guard.occasionOf(action) && (strikes > 0 || isSame("id"));
  }

  spend(): void {
    if (this.last && this.last.strikes > 1) this.last.strikes--;
    else this.last = undefined;
  }
}

/** An NPC's carried weapon is an item but no strike, so weapons are listed by their strikes. */
function isOffered(item: unknown): boolean {
  const type = readText(item, "type");
  if (type === "spell") return isCastable(item);
  return type !== "weapon" && type !== "melee" && read(item, "system.frequency.value") !== 0;
}

function guardAttacks(guard: RollGuard, paidAttacks: PaidAttacks, isLive: () => boolean): void {
  wrapMethod("game.pf2e.Check.roll", async ({ args: [check, context], proceed, again }) => {
    const isStrike = readList(context, "options").includes(STRIKE_OPTION);
    if (read(context, "type") !== "attack-roll" || isStrike || !isLive()) return proceed();
    const item = read(context, "item");
    // A spell was charged as it was cast, before its card offered the attack.
    const isSpell = read(item, "type") === "spell";
    const isCovered = !isSpell && paidAttacks.covers(item);
    const attempt = isSpell ? spellAttempt(item) : { item, distant: read(item, "isRanged") === true };
    return guardedRoll(guard, { ...attempt, again, paid: isSpell || isCovered }, async () => {
      if (isAgainstCover(guard, attempt, hasCoverEffect)) call(check, "push", coverModifier());
      const roll = await proceed();
      if (roll && isCovered) paidAttacks.spend();
      return roll;
    });
  });
}

/** As from the hotbar, which also counts a limited action's uses. */
async function useAction(paidAttacks: PaidAttacks, item: unknown): Promise<void> {
  await call(read(game, "pf2e"), "rollItemMacro", read(item, "uuid"));
  paidAttacks.grant(item);
}

export function pf2eIntegration(guard: RollGuard): Integration {
  const paidAttacks = new PaidAttacks(guard);
  return {
    ...pf2eStriker(guard),
    countsStrikes: true,

    // pf2e has no hook before a roll, so its methods are wrapped.
    listen(isLive) {
      ignoreTokenDistances(guard.client.combats);
      guardAttacks(guard, paidAttacks, isLive);
      guardSpells(guard, isLive);
    },

    // A fist is a strike but no item of the actor's.
    itemsOf: (actor) => [...strikesOf(actor).map((strike) => read(strike, "item")), ...actor.items.filter(isOffered)],

    roll(item, { kind, part }, index) {
      const usage = usageOf(item, kind);
      if (usage) {
        const variants = readList(usage, "variants");
        const rolled = call(variants[index] ?? variants[0], "roll", {});
        // Area fire posts a card for the targets' saves, and makes no check.
        return read(usage, "type") === "strike" ? rolled : unheard(rolled);
      }
      if (read(item, "type") === "action") return unheard(useAction(paidAttacks, item));
      const isSpell = read(item, "type") === "spell" && read(item, "spellcasting");
      return isSpell ? castSpell(item, part) : unheard(call(item, "toMessage"));
    },
  };
}
