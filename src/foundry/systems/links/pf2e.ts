import { isRecord, read, readEntries, readList, readText } from "../../../systems/read";
import { allow, charge } from "../gate";
import { call, methodOf, unheard, type Link } from "./link";

type Proceed = () => unknown;

/** pf2e has no hook before a roll, so its methods are wrapped, as other modules do. */
function wrap(
  owner: unknown,
  method: string,
  around: (args: unknown[], proceed: Proceed, again: Proceed) => unknown,
): void {
  const original = methodOf(owner, method);
  async function wrapped(this: unknown, ...args: unknown[]): Promise<unknown> {
    return around(
      args,
      () => original.apply(this, args),
      () => wrapped.apply(this, args),
    );
  }
  Object.assign(owner ?? {}, { [method]: wrapped });
}

/** A weapon that is not drawn is not ready, and the sheet offers no roll for it either. */
const strikesOf = (actor: unknown): unknown[] =>
  readList(actor, "system.actions").filter((strike) => read(strike, "ready") !== false);

/** A prepared spell is cast from a slot that holds it, which may be above its own rank. */
function preparedRank(entry: unknown, id: unknown): number | undefined {
  const holdsIt = (slot: unknown): boolean => read(slot, "id") === id && !read(slot, "expended");
  const found = readEntries(entry, "system.slots").find(([, rank]) => readList(rank, "prepared").some(holdsIt));
  return Number(found?.[0].slice("slot".length)) || undefined;
}

export const pf2eLink: Link = {
  countsStrikes: true,

  listen(isLive) {
    wrap(read(game, "pf2e.Check"), "roll", async ([, context], proceed, again) => {
      if (read(context, "type") !== "attack-roll" || !isLive()) return proceed();
      const item = read(context, "item");
      // A spell was charged as it was cast, before its card offered the attack.
      const paid = read(item, "type") === "spell";
      if (!allow({ item, paid, again, distant: paid ? undefined : read(item, "isRanged") === true })) return null;
      const roll = await proceed();
      if (roll) charge(item);
      return roll;
    });

    // Casting resolves to nothing either way. It posts a card only if there was a slot to spend.
    let cards = 0;
    Hooks.on("preCreateChatMessage", () => void cards++);
    const entries = read(CONFIG, "PF2E.Item.documentClasses.spellcastingEntry.prototype");
    wrap(entries, "cast", async ([spell], proceed, again) => {
      const item = read(spell, "original") ?? spell;
      if (isLive() && !allow({ item, again, part: readText(spell, "variantId") })) return undefined;
      const before = cards;
      const result = await proceed();
      if (cards > before) charge(item);
      return result;
    });
  },

  // A fist is a strike but no item of the actor's, and an NPC's carried weapon is an item but no strike.
  itemsOf: (actor) => [
    ...strikesOf(actor).map((strike) => read(strike, "item")),
    ...actor.items.filter((item) => !["weapon", "melee"].includes(item.type)),
  ],

  roll(item, { kind, part }, index) {
    // Strikes are made anew whenever the actor changes, and several can share the id of the feat that grants them.
    const isOwn = (action: unknown): boolean =>
      ["id", "name"].every((field) => read(action, `item.${field}`) === read(item, field));
    const strike = strikesOf(read(item, "actor")).find(isOwn);
    if (strike) {
      const fits = (usage: unknown): boolean => read(usage, "item.isRanged") === (kind !== "melee");
      const usage = [strike, ...readList(strike, "altUsages")].find(fits) ?? strike;
      const variants = readList(usage, "variants");
      const rolled = call(variants[index] ?? variants[0], "roll", {});
      // Area fire posts a card for the targets' saves, and makes no check.
      return read(usage, "type") === "strike" ? rolled : unheard(rolled);
    }
    const entry = read(item, "type") === "spell" && read(item, "spellcasting");
    if (!isRecord(entry)) return unheard(call(item, "toMessage"));
    const variant = part && call(item, "loadVariant", { overlayIds: [part] });
    return call(entry, "cast", variant || item, { rank: preparedRank(entry, read(item, "id")) });
  },
};
