import { readAppeals, type Appeal } from "../../authority/appeals";
import { idsIn } from "../../engine/vocabulary";
import type { AnyCommand } from "../../rules/commands";
import type { Fight } from "../combat/fight";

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
