import { idsOf, type Battle } from "../engine/battle";
import { rulesOf } from "../rules";
import type { Command } from "../rules/commands";
import { snapshotsOf, unitsOf, type Member } from "./members";
import type { Step } from "./step";

export const hasFlight = (battle: Battle): boolean => rulesOf(battle).commands.has("setFlight");

/** If the host does not report the fact, as when the GM has turned that option off, nothing changes. */
function follow(battle: Battle, members: readonly Member[], fact: "flies" | "raised", field: "flies" | "aloft"): Step {
  const changed = members.filter(({ now, last }) => now[fact] !== undefined && now[fact] !== !!last[fact]);
  const commands = [true, false].flatMap((value): Command[] => {
    const units = unitsOf(changed.filter(({ unit, now }) => now[fact] === value && !!unit[field] !== value));
    return units.length > 0 && hasFlight(battle) ? [{ type: "setFlight", units: idsOf(units), [field]: value }] : [];
  });
  return { commands, snapshots: snapshotsOf(changed, (now) => ({ [fact]: now[fact] })) };
}

/** Follows a change in whether a unit can fly, as when a spell starts or ends. */
export const followFlying = (battle: Battle, members: readonly Member[]): Step =>
  follow(battle, members, "flies", "flies");

/** Also keeps the snapshot's heights up to date, so that the host can put a token back after an undo. */
export function followHeight(battle: Battle, members: readonly Member[]): Step {
  const step = follow(battle, members, "raised", "aloft");
  if (step.commands.length > 0) return { ...step, undoable: true };
  const isMoved = ({ now, last }: Member): boolean =>
    now.raised !== undefined &&
    (now.raised !== !!last.raised || JSON.stringify(now.heights) !== JSON.stringify(last.heights));
  const moved = hasFlight(battle) ? members.filter(isMoved) : [];
  return { commands: [], snapshots: snapshotsOf(moved, ({ raised, heights }) => ({ raised, heights })) };
}
