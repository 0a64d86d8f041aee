import { buttonsOf } from "../../../presentation/item-commands";
import { read, readEntries, readLevel, readList, readNumber, readText } from "../../../systems/read";
import type { Charge } from "../charges";
import type { RollGuard } from "../roll-guard";
import { call, wrapMethod } from "./integration";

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

/** Spells that were allowed but not yet charged. `cast` returns nothing, so only a chat card shows that it worked. */
class Castings {
  private readonly awaitingCard = new Set<Casting>();
  private readonly awaitingVariant = new Map<string, Casting>();

  constructor(private readonly guard: RollGuard) {}

  /** Undefined if it is refused. With `holds`, its actions count as spent until `end` is called. */
  begin(spell: unknown, again: () => unknown, holds: boolean): Casting | undefined {
    const { item, part } = spellAttempt(spell);
    if (!this.guard.beforeRoll({ item, part, again })) return undefined;
    const uses = this.guard.system.current.describeItem(read(item, "_source"))?.uses ?? [];
    const awaitsVariant = !part && buttonsOf(uses).length > 1;
    for (const earlier of this.castingsOf(readText(item, "uuid"))) if (!earlier.held) this.end(earlier);
    const held = holds && !awaitsVariant ? this.guard.charges.hold(item) : undefined;
    const casting = { item, awaitsVariant, held, occasion: this.guard.occasionOf(item) };
    this.awaitingCard.add(casting);
    return casting;
  }

  end(casting: Casting): void {
    this.awaitingCard.delete(casting);
    this.guard.charges.release(casting.held);
  }

  onCard(card: unknown): void {
    const uuid = readText(card, "flags.pf2e.origin.uuid");
    const [casting] = this.castingsOf(uuid);
    if (casting) this.awaitingCard.delete(casting);
    if (!this.isCurrent(casting)) return;
    if (casting.awaitsVariant) this.awaitingVariant.set(uuid, casting);
    else this.guard.afterRoll(casting.item, casting.held);
  }

  /** Whether the card may change. */
  onCardChange(card: unknown, changes: unknown): boolean {
    const uuid = readText(card, "flags.pf2e.origin.uuid");
    const casting = this.awaitingVariant.get(uuid);
    if (!this.isCurrent(casting)) return true;
    const { item } = casting;
    // Heightening is listed among the overlays too.
    const chosen = readList(changes, "flags.pf2e.origin.variant.overlays");
    const part = readEntries(item, "_source.system.overlays").find(([id]) => chosen.includes(id))?.[0];
    if (!part) return true;
    if (!this.guard.beforeRoll({ item, part, again: () => call(card, "update", changes) })) return false;
    this.awaitingVariant.delete(uuid);
    this.guard.afterRoll(item);
    return true;
  }

  private castingsOf(uuid: string): Casting[] {
    return [...this.awaitingCard].filter(({ item }) => readText(item, "uuid") === uuid);
  }

  private isCurrent(casting: Casting | undefined): casting is Casting {
    return casting !== undefined && casting.occasion === this.guard.occasionOf(casting.item);
  }
}

export function guardSpells(guard: RollGuard): void {
  const castings = new Castings(guard);
  Hooks.on("preCreateChatMessage", (card) => castings.onCard(card));
  Hooks.on("preUpdateChatMessage", (card, changes) => castings.onCardChange(card, changes));

  wrapMethod(`${ITEM_CLASSES}.spellcastingEntry.prototype.cast`, async ({ args: [spell], proceed, again }) => {
    if (!guard.system.isBuiltIn) return proceed();
    const casting = castings.begin(spell, again, true);
    if (!casting) return undefined;
    try {
      return await proceed();
    } finally {
      castings.end(casting);
    }
  });

  // Consuming a scroll or wand does not await its spell, and may bypass `cast`.
  wrapMethod(`${ITEM_CLASSES}.consumable.prototype.consume`, async ({ self, proceed, again }) => {
    const spell = guard.system.isBuiltIn && read(self, "actor") && read(self, "embeddedSpell");
    return spell && !castings.begin(spell, again, false) ? undefined : proceed();
  });
}
