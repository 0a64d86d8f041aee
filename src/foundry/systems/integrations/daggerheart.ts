import { actionsOf } from "../../../systems/daggerheart";
import { read, readText } from "../../../systems/read";
import type { TurnKeeper } from "../../combat/plugins";
import type { RollGuard } from "../roll-guard";
import { call, withoutHook, wrapRoll, type Integration } from "./integration";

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

/** An adversary's or companion's attack, or a character's unarmed one, belongs to the actor and to no item. */
function ownAttackOf(actor: unknown): object {
  const attack = read(actor, "system.attack");
  const name = game.i18n.localize(readText(attack, "name"));
  return { id: "attack", name, img: read(attack, "img"), actor, system: { attack } };
}

function itemOf(action: unknown): unknown {
  const owner = read(action, "item");
  return owner === read(action, "actor") ? ownAttackOf(owner) : owner;
}

/** Whether the actor's sheet would offer this item now. */
function isUsable(actor: Actor, item: unknown): boolean {
  const has = (field: string): boolean => Boolean(read(item, `system.${field}`));
  const type = read(item, "type");
  if (read(actor, "type") !== "character") return type === "feature";
  if (type === "weapon" || type === "armor") return has("equipped");
  if (type === "domainCard") return (!has("inVault") || has("vaultActive")) && !has("isDomainTouchedSuppressed");
  // A subclass brings all of its features at once, before they are earned.
  return !read(actor, "system.isItemAvailable") || call(actor.system, "isItemAvailable", item) !== false;
}

function itemsOf(actor: Actor): unknown[] {
  const items = actor.items.filter((item) => isUsable(actor, item));
  const isArmed = items.some((item) => read(item, "type") === "weapon");
  return isArmed || !read(actor, "system.attack") ? items : [ownAttackOf(actor), ...items];
}

/**
 * Wraps `use`, since early versions post the card before `preUseAction` and no hook reports a cancelled use. A roll is
 * charged when its dialog closes, because a failure passes the spotlight before `use` returns.
 */
function guardActions(guard: RollGuard): void {
  const unrolled = new Map<() => void, unknown>();

  wrapRoll(guard, "game.system.api.models.actions.actionsTypes.base.prototype.use", async (invocation) => {
    const { self: action, args, proceed, again } = invocation;
    const item = itemOf(action);
    // Only a Tag Team Roll skips the message. Both partners roll for it in one spotlight.
    const paid = read(args[1], "skips.createMessage") === true;
    if (!guard.beforeRoll({ item, part: readText(action, "_id"), paid, again })) return undefined;
    const held = guard.charges.hold(item);
    const charge = (): void => {
      if (unrolled.delete(charge)) guard.afterRoll(item, held);
    };
    unrolled.set(charge, action);
    try {
      const result = await proceed();
      if (result && !read(action, "roll.type")) charge();
      return result;
    } finally {
      unrolled.delete(charge);
      guard.charges.release(held);
    }
  });

  Hooks.on("daggerheart.postRollConfiguration", (_roll, config) => {
    const isRolled = (action: unknown): boolean =>
      read(action, "_id") === read(config, "source.action") &&
      read(action, "actor.uuid") === read(config, "source.actor");
    [...unrolled].find(([, action]) => isRolled(action))?.[0]();
  });
}

export const daggerheartIntegration: Integration = {
  listen: guardActions,
  itemsOf,
  turns: { keeper: () => spotlight },

  // `use` reads modifier keys from an event. The system's own hotbar passes an empty one too.
  roll(item, { part }) {
    const actions = actionsOf(item);
    if (actions.length === 0) return withoutHook(call(item, "toChat", read(item, "uuid")));
    const action = actions.length === 1 ? actions[0] : actions.find((each) => read(each, "_id") === part);
    return call(action ?? item, "use", {});
  },
};
