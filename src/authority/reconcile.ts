import { findUnit, isActive, isPresent, type Battle, type Unit } from "../engine/battle";
import type { Problem } from "../engine/result";
import { MAX_UNITS } from "../engine/schemas";
import { check, type Command } from "../rules";
import { bringBack, casualtyCommands, followCasualties, followRestoration } from "./follow-casualties";
import { followCarriers, followConditions, followFlying, followHeight, followHiding, hasFlight } from "./follow-tokens";
import { followTracker, passOverSkipped, turnOrderCommands } from "./follow-tracker";
import { systemKeepsHp } from "./health";
import {
  firstSnapshot,
  recruitOf,
  removalOf,
  snapshotsOf,
  unitsOf,
  type Comparison,
  type Fact,
  type HostRow,
  type HostSnapshot,
  type HostView,
  type Member,
  type SyncStep,
} from "./host-view";
import type { Ledger } from "./ledger";
import type { Participant } from "./permission";
import { executeAll } from "./saves";
import { seatThemselves } from "./self-seating";

/** Something that the battle cannot follow. `name` is that of a row that cannot join. */
export interface Unfollowed {
  readonly problem: Problem;
  readonly name?: string;
}

/** A host asks for no more steps than this in one go. */
export const MAX_SYNC_STEPS = 20;
/** An area's victims are damaged one by one. HP changes within this many milliseconds count as one effect. */
export const CASUALTY_TIME = 800;

// Who is in the fight, and under which name.

/** An acting unit is removed last. Otherwise the turn could pass to a unit that is about to be removed. */
const removeAll = (units: readonly Unit[]): Command[] =>
  units
    .filter(isPresent)
    .sort((a, b) => Number(a.acting) - Number(b.acting))
    .map(removalOf);
const join = (rows: readonly HostRow[]): Command => ({ type: "join", units: rows.map(recruitOf), returning: true });

/**
 * An object has a token but no tracker row, and gets its first snapshot here. If the GM gives it a row, it is removed,
 * so that it can join again as a fighter.
 */
function followObjects({ battle, host: { rows, lastSeen } }: Comparison): SyncStep {
  const commands: Command[] = [];
  const snapshots = new Map<string, HostSnapshot>();
  for (const row of rows) {
    const unit = findUnit(battle, row.id);
    if (!unit?.object || !isPresent(unit)) continue;
    const last = lastSeen(row.id);
    if (row.snapshot.listed && !last?.listed) commands.push({ type: "remove", unit: row.id });
    else if (!last) snapshots.set(row.id, { ...firstSnapshot(row), raised: false });
  }
  return { commands, snapshots };
}

/**
 * A unit has its token's id. When its tracker row is pointed at another token, as for a change of shape, the unit takes
 * the new id and is otherwise unchanged. The old snapshot keeps its row, so the change is found again after an undo.
 */
function followSubstitutions({ battle, host: { rows, lastSeen } }: Comparison): SyncStep {
  const listed = new Set(rows.map(({ id }) => id));
  const rowless = battle.units.filter(({ id }) => !listed.has(id)).map((unit) => ({ unit, last: lastSeen(unit.id) }));
  const commands: Command[] = [];
  const snapshots = new Map<string, HostSnapshot>();
  for (const { id, snapshot } of rows) {
    const formers = rowless.filter(({ last }) => snapshot.row !== undefined && last?.row === snapshot.row);
    const known = formers.length > 0 ? findUnit(battle, id) : undefined;
    const former = formers.find(({ unit }) => isPresent(unit)) ?? (known ? undefined : formers[0]);
    if (!former?.last || (known && isPresent(known))) continue;
    const { unit, last } = former;
    commands.push({ type: "setId", unit: unit.id, id });
    snapshots.set(id, { ...last, listed: isPresent(unit) || last.listed, home: snapshot.home });
    snapshots.set(unit.id, { ...last, listed: false });
  }
  return { commands, snapshots, leavesTracker: true };
}

function admitArrivals({ battle, host }: Comparison, unfollowed: Unfollowed[]): SyncStep {
  const { rows, lastSeen, mostUnits = MAX_UNITS } = host;
  const snapshots = new Map<string, HostSnapshot>();
  const arrivals: HostRow[] = [];
  let count = battle.units.length;
  for (const row of rows.filter(({ snapshot }) => snapshot.listed)) {
    const [unit, last] = [findUnit(battle, row.id), lastSeen(row.id)];
    if (unit && last?.listed) continue;
    if (unit && isPresent(unit)) {
      snapshots.set(row.id, last ? { ...last, listed: true } : firstSnapshot(row));
      continue;
    }
    const verdict = check(battle, join([row]));
    if (!verdict.ok) unfollowed.push({ name: row.name, problem: verdict.error });
    else if (!unit && count >= mostUnits)
      unfollowed.push({ name: row.name, problem: { code: "invalid", cause: "tooManyUnits", limit: mostUnits } });
    else {
      if (!unit) count++;
      arrivals.push(row);
      snapshots.set(row.id, firstSnapshot(row, last));
    }
  }
  return { commands: arrivals.length > 0 ? [join(arrivals)] : [], snapshots };
}

/** A unit that a macro added was never seen on the host, and needs no row. */
function dropDeparted({ battle, host: { rows, lastSeen } }: Comparison): SyncStep {
  const remaining = new Set(rows.map(({ id }) => id));
  const departed = battle.units.flatMap((unit) => {
    const last = remaining.has(unit.id) ? undefined : lastSeen(unit.id);
    return last && (last.listed || isPresent(unit)) ? [{ unit, last, now: last }] : [];
  });
  const commands = removeAll(unitsOf(departed));
  return { commands, snapshots: snapshotsOf(departed, () => ({ listed: false })) };
}

/** Taking a row out of the tracker takes its unit out of the fight. Clearing the whole tracker does not. */
function dropUnlisted({ host: { rows }, members }: Comparison): SyncStep {
  const unlisted = members.filter(({ now, last }) => last.listed && !now.listed);
  const isCleared = rows.every(({ snapshot }) => !snapshot.listed);
  const commands = isCleared ? [] : removeAll(unitsOf(unlisted));
  return { commands, undoable: true, snapshots: snapshotsOf(unlisted, () => ({ listed: false })) };
}

function followOrderAndNames({ battle, host }: Comparison): SyncStep {
  const commands = turnOrderCommands(battle, host);
  for (const { id, name, snapshot } of host.rows) {
    const unit = findUnit(battle, id);
    // A unit that is hidden and renamed at once is hidden first, so that the log keeps its new name secret.
    const isGoingIntoHiding = snapshot.hidden && !unit?.hidden;
    if (unit && unit.name !== name && !isGoingIntoHiding) commands.push({ type: "rename", unit: id, name });
  }
  return { commands };
}

/** A row that was away, as on another scene, brings its unit back as it was. */
function readmitAbsent({ battle, members }: Comparison): SyncStep {
  const back = members
    .filter(({ unit, now, last }) => !isPresent(unit) && !last.listed && now.row !== undefined && now.row === last.row)
    .flatMap((member) => {
      const command = bringBack(battle, member);
      return command ? [{ command, ...member }] : [];
    });
  return {
    commands: back.map(({ command }) => command),
    snapshots: new Map(back.map(({ row, last }) => [row.id, firstSnapshot(row, last)])),
  };
}

function noteRows({ members }: Comparison): SyncStep {
  const changed = members.filter(({ now, last }) => last.listed && now.row !== last.row);
  return { commands: [], snapshots: snapshotsOf(changed, ({ row }) => ({ row })) };
}

// Tells a GM's edit from a player's. A GM's edit is a correction, which the battle follows. A player's edit is a
// request: it is turned into the equivalent command, and gets that command's verdict.

/** The fields of a snapshot that each kind of edit changes. */
const FIELDS = {
  listed: ["listed"],
  hidden: ["hidden", "tokenHidden"],
  defeated: ["defeated"],
  health: ["spent", "hp", "temp"],
  raised: ["raised"],
} as const satisfies Partial<Record<Fact, readonly (keyof HostSnapshot)[]>>;

const isChanged = (fact: keyof typeof FIELDS, now: HostSnapshot, last: HostSnapshot): boolean =>
  FIELDS[fact].some((field) => (now[field] ?? false) !== (last[field] ?? false));

/** The command that a player's edit asks for. Undefined if the edit stands, or changes nothing in the battle. */
type EditReader = (battle: Battle, member: Member, author: Participant) => Command | undefined;

const askToHide: EditReader = (_battle, { unit, now }) =>
  now.tokenHidden === unit.hidden ? undefined : { type: "setHidden", units: [unit.id], hidden: now.tokenHidden };

/** An unknown author who grounds a unit outside its turn is most likely the GM. */
const askToFly: EditReader = (battle, { unit, row, now: { raised } }, author) =>
  hasFlight(battle) &&
  !row.carrier &&
  raised !== undefined &&
  raised !== !!unit.aloft &&
  (author.id || raised || unit.acting)
    ? { type: "setAloft", unit: unit.id, aloft: raised }
    : undefined;

/**
 * A defeated mark is no request if it only follows the unit's HP, or if no HP can be read: the game system set it. An
 * unknown author is taken to be the GM, unless the edit stands up a unit that has no HP left.
 */
const askToMark: EditReader = (battle, member, author) => {
  const { unit, now, last } = member;
  if (!isPresent(unit)) return now.defeated ? undefined : bringBack(battle, member);
  if (systemKeepsHp(battle) && !now.spent && (now.hp === undefined || !author.id)) return undefined;
  if (now.defeated)
    return isActive(unit) && !now.spent && author.id ? casualtyCommands(battle, [], [unit])[0] : undefined;
  return isActive(unit) || (last.spent && !now.spent) ? undefined : casualtyCommands(battle, [unit], [])[0];
};

/**
 * The first edit that is a request. It is only recorded as seen, so the host reverts it unless its command is accepted.
 */
function takeRequest({ battle, host, members }: Comparison): SyncStep {
  const readers = [
    ["hidden", askToHide],
    ["raised", askToFly],
    ["defeated", askToMark],
  ] as const;
  for (const member of members) {
    const { unit, now, last } = member;
    for (const [fact, ask] of readers) {
      // The HP that goes with a mark may be still to come.
      const isDue = isChanged(fact, now, last) && (fact !== "defeated" || host.countsCasualties);
      const author = isDue ? host.authorOf?.(unit.id, fact) : undefined;
      const command = author && !author.isGM && ask(battle, member, author);
      if (!command) continue;
      const seen = Object.fromEntries(FIELDS[fact].map((field) => [field, now[field]]));
      const snapshots = new Map([[unit.id, { ...last, ...seen }]]);
      return { commands: [], snapshots, request: { unit: unit.id, author, command } };
    }
  }
  return { commands: [] };
}

/** Who made the edits that a step follows, if they are known to be all one user's. */
function authorOfSyncStep(step: SyncStep, host: HostView): Participant | undefined {
  const authors = [...(step.snapshots ?? [])].flatMap(([id, now]) => {
    const last = host.lastSeen(id);
    const facts = Object.keys(FIELDS) as (keyof typeof FIELDS)[];
    const changed =
      last?.listed === now.listed ? facts.filter((fact) => isChanged(fact, now, last)) : ["listed" as const];
    return changed.map((fact) => host.authorOf?.(id, fact));
  });
  const [first] = step.followsTracker ? [host.trackerMove?.by] : authors;
  return first?.id && authors.every((author) => author?.id === first.id) ? first : undefined;
}

/** In order of priority. The first that finds something to do gives the step. */
const FOLLOWERS: readonly ((comparison: Comparison, unfollowed: Unfollowed[]) => SyncStep)[] = [
  followRestoration,
  ({ host }) => ({ commands: host.boardCommands }),
  ({ host }) => ({ commands: host.corrections ?? [], undoable: true }),
  followSubstitutions,
  readmitAbsent,
  followObjects,
  admitArrivals,
  dropDeparted,
  dropUnlisted,
  followOrderAndNames,
  takeRequest,
  followHiding,
  followCasualties,
  followConditions,
  followCarriers,
  followFlying,
  followHeight,
  followTracker,
  passOverSkipped,
  noteRows,
  ({ ledger, host }) => (host.selfSeating ? seatThemselves(ledger, host.selfSeating) : { commands: [] }),
];

/**
 * What a host's rows and tokens mean for the battle: the next step to save, if any. The host saves it, and asks again.
 * This looks at how things stand and not at what happened, so it also makes good whatever fired no event.
 */
export function reconcile(ledger: Ledger, host: HostView): { step?: SyncStep; unfollowed: Unfollowed[] } {
  const { battle } = ledger;
  const unfollowed: Unfollowed[] = [];
  const members = host.rows.flatMap((row) => {
    const [unit, last] = [findUnit(battle, row.id), host.lastSeen(row.id)];
    return unit && last ? [{ unit, row, now: row.snapshot, last }] : [];
  });
  for (const follow of FOLLOWERS) {
    const step = follow({ ledger, battle, host, members }, unfollowed);
    if (step.commands.length === 0 && !step.snapshots?.size && !step.changes && !step.followsTracker) continue;
    const outcome = executeAll(battle, step.commands);
    if (outcome.ok) return { step: { ...step, author: step.author ?? authorOfSyncStep(step, host) }, unfollowed };
    unfollowed.push({ problem: outcome.error });
  }
  return { unfollowed };
}
