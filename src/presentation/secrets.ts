import { rulesWaived, type Account, type LogEntry } from "../authority/log";
import { COMMAND_ROLES, MESSAGE_ROLES, sidesNamedIn, unitsNamedIn } from "../authority/messages";
import type { Participant } from "../authority/permission";
import type { BattleEvent } from "../engine/vocabulary";
import type { Secrecy } from "./wording";

// Decides which parts of a log entry are secret from a viewer.

/** Events that are public even when a hidden unit's command causes them. */
const CLOCK_EVENTS: readonly BattleEvent["type"][] = ["fightStarted", "roundStarted"];

export function secrecyIn(account: Account, viewer: Participant): Secrecy {
  const hidden = new Set(account.hidden);
  return (id) => hidden.has(id) && !viewer.owns(id);
}

/** Everybody sees what an attack did. Any other change of HP is for the unit's owners, as its sheet is. */
function isPrivateHealth({ credits }: Account, event: BattleEvent, viewer: Participant): boolean {
  if (event.type !== "hpLost" && event.type !== "hpGained") return false;
  return !viewer.owns(event.unit) && !credits?.some(({ unit }) => unit === event.unit);
}

/** The events that the viewer may see. Drops those about a hidden side, and a hidden `actor`'s that name no unit. */
export function eventsFor(account: Account, actor: string | undefined, viewer: Participant): BattleEvent[] {
  if (viewer.isGM) return account.events;
  const unknown = (account.hiddenSides ?? []).filter(({ units }) => !units.some((id) => viewer.owns(id)));
  const isUnseen = secrecyIn(account, viewer)(actor ?? "");
  return account.events.filter((event) => {
    if (isPrivateHealth(account, event, viewer)) return false;
    if (!isUnseen && unknown.length === 0) return true;
    const sides = sidesNamedIn(event);
    if (unknown.some(({ side }) => sides.includes(side))) return false;
    const namesNobody = sides.length === 0 && unitsNamedIn(MESSAGE_ROLES, event).length === 0;
    return !(isUnseen && namesNobody) || CLOCK_EVENTS.includes(event.type);
  });
}

/** Whether the viewer may see the command itself, with its roll and any waived rule, and not only its results. */
export function isDoneOpenly(entry: LogEntry, viewer: Participant): boolean {
  const named = [
    ...unitsNamedIn(COMMAND_ROLES, entry.command ?? {}),
    ...rulesWaived(entry.waived).flatMap((problem) => unitsNamedIn(MESSAGE_ROLES, problem)),
  ];
  return !named.some(secrecyIn(entry, viewer));
}
