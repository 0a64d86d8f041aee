import { isActive, isPresent, type Battle } from "../engine/battle";
import type { Command } from "../rules/rule-sets";
import { bringBack, casualtyCommands } from "./follow-casualties";
import { hasFlight } from "./follow-tokens";
import { systemKeepsHp } from "./health";
import type { Fact, HostSnapshot, HostView, LastSeen } from "./host-view";
import type { Participant } from "./permission";
import type { Member, SyncStep } from "./sync-step";

// Tells a GM's edit from a player's. A GM's edit is a correction, which the battle follows. A player's edit is a
// request: it is turned into the equivalent command, and gets that command's verdict.

/** A stand-in author, for an edit that one of the unit's players may have made when the host cannot tell who. */
export const somePlayerOf = (unitId: string, name: string): Participant => ({
  id: "",
  name,
  isGM: false,
  owns: (id) => id === unitId,
});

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
export function takeRequest(battle: Battle, members: readonly Member[], host: HostView): SyncStep {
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
export function authorOfSyncStep(step: SyncStep, lastSeen: LastSeen, host: HostView): Participant | undefined {
  const authors = [...(step.snapshots ?? [])].flatMap(([id, now]) => {
    const last = lastSeen(id);
    const facts = Object.keys(FIELDS) as (keyof typeof FIELDS)[];
    const changed =
      last?.listed === now.listed ? facts.filter((fact) => isChanged(fact, now, last)) : ["listed" as const];
    return changed.map((fact) => host.authorOf?.(id, fact));
  });
  const [first] = step.followsTracker ? [host.trackerMove?.by] : authors;
  return first?.id && authors.every((author) => author?.id === first.id) ? first : undefined;
}
