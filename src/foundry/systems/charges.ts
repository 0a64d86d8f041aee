import { readAppeals, type Appeal } from "../../authority/appeals";
import { wasApplied } from "../../authority/log";
import type { Battle } from "../../engine/battle";
import { turnKey } from "../../engine/turns";
import { idsIn } from "../../engine/vocabulary";
import { execute, type AnyCommand, type Command } from "../../rules";
import { readText } from "../../systems/read";
import type { Fight } from "../combat/fight";
import { inBackground } from "../core/module";
import { mayBeSent } from "../runner/outbox";
import { chargeFlags, unchargedRolls } from "../sync/made-rolls";
import type { Client } from "../ui/client";

/** What a roll will cost, once it is made. */
export interface Charge {
  readonly id: string;
  readonly fight: Fight;
  readonly item: unknown;
  /** The command to send. */
  readonly command: Command;
  /** The action that this command performs, if any. For an allowed request, it is the requested command. */
  readonly deed: AnyCommand | undefined;
  /** Whether its roll has a chat card, and whether it is stored on that card. */
  card?: "posted" | "stored";
  /** The `preCommand` hook's answer, kept so that the hook fires once for each charge. */
  isPermitted?: boolean;
}

type PendingCharge = Pick<Charge, "id" | "deed"> & { readonly command: AnyCommand };

export const itemKey = (item: unknown): string => `${readText(item, "actor.uuid")} ${readText(item, "id")}`;

const turnOf = ({ combat, battle }: Fight): string => JSON.stringify([combat.id, turnKey(battle)]);

const isPermitted = (charge: Charge): boolean => (charge.isPermitted ??= mayBeSent(charge.fight, charge.command));

/** Whether a message comes from the item's owner and names the item. */
function isAbout(message: ChatMessage, item: unknown): boolean {
  if (message.speaker.actor !== readText(item, "actor.id")) return false;
  const text = JSON.stringify(message.toObject());
  return [readText(item, "id"), readText(item, "name")].some((word) => word !== "" && text.includes(word));
}

/**
 * Tracks this tab's charges, from when a roll is allowed until its charge is saved. New rolls are judged as if pending
 * charges were saved, or two quick attacks could spend the same action.
 */
export class Charges {
  /** Each item's last allowed attempt. It may never be rolled, and no hook would report that. */
  private readonly allowed = new Map<string, Charge>();
  /** Rolls in progress, each with its expiry time. */
  private readonly held = new Map<Charge, number>();
  private readonly sent = new Set<Charge>();

  constructor(private readonly client: Client) {}

  allow(charge: Omit<Charge, "id">): void {
    this.allowed.set(itemKey(charge.item), { ...charge, id: foundry.utils.randomID() });
  }

  /** Drops the item's allowed attempt and expired holds. Call it when the item is used again. */
  forget(item: unknown): void {
    const key = itemKey(item);
    this.allowed.delete(key);
    for (const [charge, until] of this.held)
      if (itemKey(charge.item) === key && until < Date.now()) this.held.delete(charge);
  }

  /** Reserves the item's allowed attempt until it is sent, is released or expires. */
  hold(item: unknown, milliseconds: number = Infinity): Charge | undefined {
    const charge = this.allowed.get(itemKey(item));
    this.allowed.delete(itemKey(item));
    if (charge) this.held.set(charge, Date.now() + milliseconds);
    return charge;
  }

  release(charge: Charge | undefined): void {
    if (charge) this.held.delete(charge);
  }

  /**
   * For `preCreateChatMessage`: if the message is the card of a pending roll, stores the charge on it. A card can tell of
   * a result and carry no dice, as a hidden unit's does.
   */
  attachTo(message: ChatMessage, hasResult: () => boolean): void {
    const charge = this.own().find((each) => each.card !== "stored" && isAbout(message, each.item));
    if (!charge) return;
    charge.card = "posted";
    // Under a hold with no expiry, an item's card is no proof of a roll: a dialog may follow and be cancelled.
    const isMade = message.isRoll || this.held.get(charge) !== Infinity || hasResult();
    if (!isMade || !isPermitted(charge)) return;
    charge.card = "stored";
    message.updateSource(chargeFlags(charge.fight, charge.id, charge.command));
  }

  /** Sends the given charge, or else the item's earliest. `postsCard` says that the game system always posts one. */
  send(item: unknown, given: Charge | undefined, postsCard: boolean): void {
    const charge =
      given ?? [...this.held.keys()].find((held) => itemKey(held.item) === itemKey(item)) ?? this.hold(item);
    if (!charge || !this.held.delete(charge)) return;
    const { id, fight, command } = charge;
    if (!isPermitted(charge)) return this.client.select({ refusal: { problem: { code: "cancelled" }, command } });
    this.sent.add(charge);
    const roll = { id, hasCard: postsCard || charge.card !== undefined };
    inBackground(this.client.submit(fight, command, roll).finally(() => this.sent.delete(charge)));
  }

  /** The charges not yet saved, including those from before a reload. */
  underWay(fight: Fight): PendingCharge[] {
    const own = this.own().filter(
      (charge) => turnOf(charge.fight) === turnOf(fight) && !wasApplied(fight.ledger, charge.id, game.user.id),
    );
    const others = unchargedRolls(fight).filter(({ id }) => !own.some((charge) => charge.id === id));
    return [...others.map(({ id, command }) => ({ id, command, deed: command })), ...own];
  }

  /** The battle as it will be when the charges under way are saved. */
  battleAfter(fight: Fight): Battle {
    return this.underWay(fight).reduce((battle, { deed }) => {
      const outcome = deed && execute(battle, { ...deed, override: true });
      return outcome?.ok ? outcome.battle : battle;
    }, fight.battle);
  }

  private own(): Charge[] {
    return [...this.sent, ...[...this.held].flatMap(([charge, until]) => (until < Date.now() ? [] : charge))];
  }
}

/** This user's request that the GM has allowed, and that waits for its roll. */
export function allowedRoll({ ledger }: Fight): Appeal | undefined {
  return readAppeals(ledger).find(({ by, allowed }) => allowed && by === game.user.id);
}

/** Whether a roll matches the allowed request. Its cost may differ, as when the unit's turn has ended since. */
export function isAskedFor({ command: asked }: Appeal, command: AnyCommand): boolean {
  const aimOf = ({ targets }: AnyCommand): string => idsIn(targets).sort().join();
  const isSameItem = asked.type === command.type && asked.unit === command.unit && asked.item === command.item;
  return isSameItem && (asked.kind === "self" || aimOf(asked) === aimOf(command));
}
