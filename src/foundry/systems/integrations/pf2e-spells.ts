import { buttonsOf } from "../../../presentation/item-commands";
import { read, readEntries, readLevel, readList, readNumber, readText } from "../../../systems/read";
import type { Charge } from "../charges";
import type { RollGuard } from "../roll-guard";
import { call, wrapRoll } from "./integration";

const ITEM_CLASSES = "CONFIG.PF2E.Item.documentClasses";

const isPreparedInSlots = (entry: unknown): boolean => read(entry, "isPrepared") === true && !read(entry, "isFlexible");

/** The rank of each slot that could pay for a spell, the lowest first. A prepared cantrip is in rank 0. */
function openSlots(spell: unknown): number[] {
  const entry = read(spell, "spellcasting");
  const holdsIt = (slot: unknown): boolean => read(slot, "id") === read(spell, "id") && !read(slot, "expended");
  // A signature spell, like one in a flexible caster's collection, can be heightened at will.
  const fits = (rank: number): boolean =>
    read(spell, "system.location.signature")
      ? rank >= readNumber(spell, "baseRank")
      : rank === readNumber(spell, "rank") && !read(entry, "isFlexible");
  return readEntries(entry, "system.slots")
    .flatMap(([key, slots]) => {
      const rank = Number(key.slice("slot".length));
      if (isPreparedInSlots(entry))
        return readList(slots, "prepared")
          .filter(holdsIt)
          .map(() => rank);
      return new Array<number>(fits(rank) ? readLevel(slots, "value") : 0).fill(rank);
    })
    .sort((a, b) => a - b);
}

/** Infinity for a cantrip, and for a spell that no slot, use or focus point pays for. */
export function castsLeft(spell: unknown): number {
  const entry = read(spell, "spellcasting");
  const focusPoints = readNumber(spell, "system.cast.focusPoints");
  if (focusPoints > 0) return Math.floor(readLevel(spell, "actor.system.resources.focus.value") / focusPoints);
  if (read(spell, "isCantrip")) return isPreparedInSlots(entry) && openSlots(spell).length === 0 ? 0 : Infinity;
  if (read(entry, "isInnate")) return readLevel(spell, "system.location.uses.value");
  const hasSlots = ["isPrepared", "isSpontaneous", "isFlexible"].some((kind) => read(entry, kind));
  return hasSlots ? openSlots(spell).length : Infinity;
}

export function castSpell(spell: unknown, variantId: string): unknown {
  const variant = variantId && call(spell, "loadVariant", { overlayIds: [variantId] });
  const entry = read(spell, "spellcasting");
  const rank = read(entry, "isInnate") ? undefined : openSlots(spell)[0];
  return call(entry, "cast", variant || spell, { rank: rank || undefined });
}

/** A variant is a copy of its spell. */
export const spellAttempt = (spell: unknown): { item: unknown; part: string } => ({
  item: read(spell, "original") ?? spell,
  part: readText(spell, "variantId"),
});

interface Casting {
  readonly item: unknown;
  readonly occasion: string;
  /** Whether the charge waits for a variant to be chosen on the card, since cost and reach depend on it. */
  readonly awaitsVariant: boolean;
  readonly held: Charge | undefined;
}

/** Tracks spells that were allowed but not yet charged. `cast` returns nothing, so only a card shows that it worked. */
export function guardSpells(guard: RollGuard): void {
  const awaitingCard = new Set<Casting>();
  const awaitingVariant = new Map<string, Casting>();
  const castingsOf = (uuid: string): Casting[] =>
    [...awaitingCard].filter(({ item }) => readText(item, "uuid") === uuid);
  const isCurrent = ({ item, occasion }: Casting): boolean => occasion === guard.occasionOf(item);

  /** Undefined if it is refused. With `holds`, its actions count as spent until they are released. */
  function begin(spell: unknown, again: () => unknown, holds: boolean): Casting | undefined {
    const { item, part } = spellAttempt(spell);
    if (!guard.beforeRoll({ item, part, again })) return undefined;
    const uses = guard.system.current.describeItem(read(item, "_source"))?.uses ?? [];
    const awaitsVariant = !part && buttonsOf(uses).length > 1;
    for (const earlier of castingsOf(readText(item, "uuid"))) if (!earlier.held) awaitingCard.delete(earlier);
    const held = holds && !awaitsVariant ? guard.charges.hold(item) : undefined;
    const casting = { item, awaitsVariant, held, occasion: guard.occasionOf(item) };
    awaitingCard.add(casting);
    return casting;
  }

  Hooks.on("preCreateChatMessage", (card) => {
    const uuid = readText(card, "flags.pf2e.origin.uuid");
    const [casting] = castingsOf(uuid);
    if (casting) awaitingCard.delete(casting);
    if (!casting || !isCurrent(casting)) return;
    if (casting.awaitsVariant) awaitingVariant.set(uuid, casting);
    else guard.afterRoll(casting.item, casting.held);
  });

  Hooks.on("preUpdateChatMessage", (card, changes) => {
    const uuid = readText(card, "flags.pf2e.origin.uuid");
    const casting = awaitingVariant.get(uuid);
    if (!casting || !isCurrent(casting)) return true;
    const { item } = casting;
    // Heightening is listed among the overlays too.
    const chosen = readList(changes, "flags.pf2e.origin.variant.overlays");
    const part = readEntries(item, "_source.system.overlays").find(([id]) => chosen.includes(id))?.[0];
    if (!part) return true;
    if (!guard.beforeRoll({ item, part, again: () => call(card, "update", changes) })) return false;
    awaitingVariant.delete(uuid);
    guard.afterRoll(item);
    return true;
  });

  wrapRoll(guard, `${ITEM_CLASSES}.spellcastingEntry.prototype.cast`, async ({ args: [spell], proceed, again }) => {
    const casting = begin(spell, again, true);
    if (!casting) return undefined;
    try {
      return await proceed();
    } finally {
      awaitingCard.delete(casting);
      guard.charges.release(casting.held);
    }
  });

  // Consuming a scroll or wand does not await its spell, and may bypass `cast`.
  wrapRoll(guard, `${ITEM_CLASSES}.consumable.prototype.consume`, async ({ self, proceed, again }) => {
    const spell = read(self, "actor") && read(self, "embeddedSpell");
    return spell && !begin(spell, again, false) ? undefined : proceed();
  });
}
