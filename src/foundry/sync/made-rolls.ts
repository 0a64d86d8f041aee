import * as v from "valibot";
import type { Counting } from "../../authority/host-view";
import { wasApplied } from "../../authority/log";
import { readOr, textAt } from "../../authority/records";
import { receivedSchema } from "../../engine/command";
import { idSchema, wholeNumber } from "../../engine/schemas";
import type { AnyCommand } from "../../rules";
import { participantOf, type Fight } from "../combat/fight";
import type { CombatStore } from "../combat/store";
import { asFlags, recordsOf } from "../core/module";
import { judgeAndSave, SAVE_FAILED } from "./commit";
import { pullFromHost } from "./pull-from-host";

// A roll's charge is stored on the roll's own chat message. It then exists exactly when the roll does, reaches the GM's
// tab before any damage, and survives a reload of either tab.

const chargeSchema = v.object({
  /** The id of the command that the roller's tab also sends by socket, so that only one of the two is applied. */
  id: idSchema,
  combat: idSchema,
  /** Distinguishes this battle from one imported or restarted in the same combat. */
  epoch: v.string(),
  /** The length of the log when the roll was made. */
  logged: wholeNumber(0),
  command: receivedSchema,
});

interface MadeRoll extends v.InferOutput<typeof chargeSchema> {
  readonly message: ChatMessage;
  readonly author: User.Stored;
}

const MAX_MESSAGES_BACK = 200;
/** Must not exceed the number of log entries that `wasApplied` searches. */
const MAX_ENTRIES_SINCE = 500;

export function chargeFlags({ combat, ledger }: Fight, id: string, command: AnyCommand): object {
  const { records, head } = ledger;
  const charge = { id, combat: combat.id, epoch: textAt(records, "epoch"), logged: head.logged, command };
  return asFlags({ charge: JSON.stringify(charge) });
}

export const hasCharge = (message: ChatMessage): boolean => textAt(recordsOf(message), "charge") !== "";

/** The fight's recent rolls that carry a charge, oldest first. */
export function madeRolls({ combat, ledger }: Fight): MadeRoll[] {
  const messages = game.messages.contents.slice(-MAX_MESSAGES_BACK).filter(hasCharge);
  return messages.flatMap((message) => {
    const charge = readOr(chargeSchema, recordsOf(message), "charge", undefined);
    const { author } = message;
    const isOurs = charge?.combat === combat.id && charge.epoch === textAt(ledger.records, "epoch");
    return isOurs && author ? { ...charge, message, author } : [];
  });
}

export function unchargedRolls(fight: Fight): MadeRoll[] {
  const { ledger } = fight;
  return madeRolls(fight).filter(
    ({ id, author, logged }) => ledger.head.logged - logged < MAX_ENTRIES_SINCE && !wasApplied(ledger, id, author.id),
  );
}

/** As `pullFromHost`, but first charges the rolls that have been made, so that each is logged ahead of its damage. */
export async function catchUp(store: CombatStore, counting: Counting): Promise<boolean> {
  const fight = store.fight();
  const rolls = fight ? unchargedRolls(fight) : [];
  if (rolls.length > 0 && !(await pullFromHost(store, { countsCasualties: false }))) return false;
  for (const { id, author, command, message } of rolls) {
    const now = store.fight();
    if (!now || wasApplied(now.ledger, id, author.id)) continue;
    const order = { id, sender: participantOf(author, now.scene), command, roll: { hasCard: true } };
    const problem = await judgeAndSave(store, now, order);
    if (problem === SAVE_FAILED) return false;
    // Remove a refused charge, or it could be applied in a later turn.
    if (problem) await message.update(asFlags({ charge: "" }));
  }
  return pullFromHost(store, counting);
}
