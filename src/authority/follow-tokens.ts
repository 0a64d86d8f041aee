import { idsOf, isActive, isPresent, isSeating, type Battle, type Unit } from "../engine/battle";
import { HINDRANCES } from "../engine/conditions";
import { MAX_TEXT_LENGTH } from "../engine/schemas";
import { MAX_CONDITIONS, MAX_ICON_LENGTH, type Condition } from "../engine/vocabulary";
import { execute, rulesOf, type Command, type CommandOf } from "../rules";
import { snapshotsOf, unitsOf, type Comparison, type Member, type SyncStep } from "./host-view";
import type { Ledger } from "./ledger";
import { standingEntriesBackwards } from "./log";

// What the host last reported of a unit's statuses and carrier is kept on the unit, and not in its snapshot. An undo
// takes that back too, so the battle then follows the host again. What the GM set by hand holds until the host changes.

const hinders = ({ incapacitates, immobilizes }: Condition): boolean => !!(incapacitates || immobilizes);

/** As many as a unit can store, those that hinder it first. An icon that is too long to store is left out. */
function storable(conditions: readonly Condition[]): Condition[] {
  const named = conditions.filter(({ id }) => id);
  return [...named.filter(hinders), ...named.filter((each) => !hinders(each))]
    .slice(0, MAX_CONDITIONS)
    .map(({ id, name, icon, incapacitates, immobilizes, actions }) => ({
      id: id.slice(0, MAX_TEXT_LENGTH),
      name: name.slice(0, MAX_TEXT_LENGTH),
      ...(icon && icon.length <= MAX_ICON_LENGTH && { icon }),
      ...(incapacitates && { incapacitates }),
      ...(immobilizes && { immobilizes }),
      ...(actions && { actions }),
    }));
}

/** A new cause sets a flag, and the end of the last cause clears it. */
function conditionChange({ unit, row, now, last }: Member): CommandOf<"setCondition"> | undefined {
  // The statuses that come or go with a fall wait until the fall has been counted.
  if (!row.conditions || !isPresent(unit) || now.spent !== last.spent) return undefined;
  const [before, conditions] = [unit.conditions ?? [], storable(row.conditions)];
  if (JSON.stringify(before) === JSON.stringify(conditions)) return undefined;
  const flags = HINDRANCES.flatMap(({ flag, cause }): [string, boolean][] => {
    const [old, causes] = [before.filter((each) => each[cause]), conditions.filter((each) => each[cause])];
    if (causes.some(({ id }) => !old.some((each) => each.id === id))) return [[flag, true]];
    return old.length > 0 && causes.length === 0 ? [[flag, false]] : [];
  });
  return { type: "setCondition", units: [unit.id], conditions, ...Object.fromEntries(flags) };
}

const MAX_ENTRIES_SEARCHED = 5;

const hasJustRisen = (ledger: Ledger, id: string): boolean =>
  [...standingEntriesBackwards(ledger, MAX_ENTRIES_SEARCHED)].some(({ events }) =>
    events.some(({ type, units }) => type === "rose" && units.includes(id)),
  );

/**
 * A player may put any status on, and escape a grapple. Taking off the status that incapacitates her unit is a request to
 * the GM.
 */
export function followConditions({ ledger, battle, host, members }: Comparison): SyncStep {
  if (!rulesOf(battle).commands.has("setCondition")) return { commands: [] };
  const edits = members.flatMap((member) => {
    const command = conditionChange(member);
    return command ? [{ ...member, command, author: host.authorOf?.(member.unit.id, "conditions") }] : [];
  });
  const [first] = edits;
  if (!first?.author?.id || first.author.isGM) {
    const ofGm = edits.filter(({ author }) => !author?.id || author.isGM);
    return { commands: ofGm.map(({ command }) => command) };
  }
  const { unit, command, author } = first;
  const { incapacitated, immobile, ...icons } = command;
  // A status that ends as a fallen unit is healed only follows its HP.
  const isHealed = !isActive(unit) || hasJustRisen(ledger, unit.id);
  const isFreed = unit.incapacitated && incapacitated === false && author.owns(unit.id);
  if (!isFreed || isHealed) return { commands: [command], author };
  const { type, units } = command;
  const wanted = { type, units, incapacitated, ...(immobile === false && { immobile }) };
  return {
    commands: [{ ...icons, ...(immobile && { immobile }) }],
    author,
    request: { unit: unit.id, author, command: { type: "appeal", command: wanted } },
  };
}

/**
 * Once the fight is under way, a rider mounts only when it is in its carrier's place, so that mounting is no free move.
 * The step that began the fight counts as seating, since it may have seated both.
 */
export function followCarriers({ ledger, battle, members }: Comparison): SyncStep {
  const [latest] = standingEntriesBackwards(ledger, 1);
  const override = isSeating(battle) || !!latest?.events.some(({ type }) => type === "fightStarted");
  const commands: Command[] = [];
  for (const { unit, row } of members) {
    const { carrier = null } = row;
    if (carrier === (unit.reportedCarrier ?? null)) continue;
    const command: Command = { type: "setCarrier", unit: unit.id, carrier, reported: true, override };
    const outcome = execute(battle, command);
    if (!outcome.ok) continue;
    commands.push(command);
    battle = outcome.battle;
  }
  return { commands };
}

/** Hiding either the token or its row hides a unit. Showing the token is enough to reveal it. */
export function followHiding({ members }: Comparison): SyncStep {
  const changed = members.filter(({ now, last }) => now.hidden !== last.hidden || now.tokenHidden !== last.tokenHidden);
  const isHidden = ({ now, last }: Member): boolean => (last.tokenHidden ? now.tokenHidden : now.hidden);
  const commands = [false, true].flatMap((hidden): Command[] => {
    const units = changed.filter((member) => isHidden(member) === hidden && member.unit.hidden !== hidden);
    return units.length > 0 ? [{ type: "setHidden", units: idsOf(unitsOf(units)), hidden }] : [];
  });
  return {
    commands,
    undoable: true,
    snapshots: snapshotsOf(changed, ({ hidden, tokenHidden }) => ({ hidden, tokenHidden })),
  };
}

export const hasFlight = (battle: Battle): boolean => rulesOf(battle).commands.has("setFlight");

/** If the host does not report the fact, as when the GM has turned that option off, nothing changes. */
function followFlight({ battle, members }: Comparison, fact: "flies" | "raised"): SyncStep {
  const field = fact === "raised" ? "aloft" : fact;
  // A module for riding raises a rider's token above its mount's.
  const isLifted = ({ carrier, reportedCarrier }: Unit): boolean => fact === "raised" && !!carrier && !!reportedCarrier;
  const changed = members.filter(({ now, last }) => now[fact] !== undefined && now[fact] !== !!last[fact]);
  const commands = [true, false].flatMap((value): Command[] => {
    const units = unitsOf(
      changed.filter(({ unit, now }) => now[fact] === value && !!unit[field] !== value && !isLifted(unit)),
    );
    return units.length > 0 && hasFlight(battle) ? [{ type: "setFlight", units: idsOf(units), [field]: value }] : [];
  });
  return { commands, snapshots: snapshotsOf(changed, (now) => ({ [fact]: now[fact] })) };
}

/** Follows a change in whether a unit can fly, as when a spell starts or ends. */
export const followFlying = (comparison: Comparison): SyncStep => followFlight(comparison, "flies");

/** Also keeps the snapshot's heights up to date, so that the host can put a token back after an undo. */
export function followHeight(comparison: Comparison): SyncStep {
  const step = followFlight(comparison, "raised");
  if (step.commands.length > 0) return { ...step, undoable: true };
  const isMoved = ({ now, last }: Member): boolean =>
    now.raised !== undefined &&
    (now.raised !== !!last.raised || JSON.stringify(now.heights) !== JSON.stringify(last.heights));
  const moved = hasFlight(comparison.battle) ? comparison.members.filter(isMoved) : [];
  return { commands: [], snapshots: snapshotsOf(moved, ({ raised, heights }) => ({ raised, heights })) };
}
