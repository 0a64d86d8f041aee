import { coveredTargets, itemCommandFor, narrowed } from "../../presentation/item-commands";
import { actorOf } from "../combat/fight";
import type { Attempt, RollGuard } from "./roll-guard";

/** Half cover in dnd5e and standard cover in pf2e are both worth this much. */
export const COVER_PENALTY = -2;

/**
 * Whether all targets of an attempt are in cover. `hasOwnCover` says that the game system already applies cover to a
 * target, so that the penalty is not applied twice.
 */
export function isAgainstCover(
  guard: RollGuard,
  { item, source, part, distant }: Omit<Attempt, "again">,
  hasOwnCover: (target: Actor | undefined) => boolean,
): boolean {
  const holder = guard.holderOf(item);
  const profile = holder?.fight.battle.terrain && guard.system.profileOf(holder.actor, item, source);
  if (!holder || !profile) return false;
  const { fight, unit } = holder;
  const targets = guard.targetsOf(fight, item);
  const uses = profile.uses.filter((use) => !part || !use.part || use.part === part);
  const { use } = itemCommandFor(fight.battle, unit, "", narrowed(uses, distant), targets, true);
  const covered = coveredTargets(fight.battle, unit, use, targets).filter((id) => !hasOwnCover(actorOf(fight, id)));
  return targets.length > 0 && covered.length === targets.length;
}
