import * as v from "valibot";
import type { HostSnapshot, Snapshots } from "../../authority/host-view";
import type { Ledger } from "../../authority/ledger";
import type { UnitFacts } from "../../authority/order-routines";
import type { Participant } from "../../authority/permission";
import { keyFor, readOr, textAt, type Changes, type Records } from "../../authority/records";
import type { Origin } from "../../authority/saves";
import { findUnit, isPresent, type Battle, type Unit } from "../../engine/battle";
import type { Perspective } from "../../presentation/perspective";
import { recordsOf, t } from "../core/module";
import { setupOf, type SetupContext } from "../scene/setup";
import { restraintOf } from "../scene/tokens";

/** A change of turn holder, by token id. Null means nobody. */
export interface TurnChange {
  readonly from: string | null;
  readonly to: string | null;
  /** Whether it reverts an earlier change, in which case the game system should not count it or charge for it. */
  readonly isUndo: boolean;
}

/** For a game system that hands out free turns in its own way, as by a spotlight or claimed slots. */
export interface TurnKeeper {
  /** The id of the token that has the turn, or null. The same id in a new round or row is a new turn. */
  holderOf(combat: Combat): string | null;
  /** Runs on the executing tab once the battle has saved a change. The battle then follows `holderOf` and the round. */
  passTurn(combat: Combat, change: TurnChange): Promise<unknown>;
}

export const homeEntries = {
  x: v.number(),
  y: v.number(),
  elevation: v.optional(v.number()),
  level: v.optional(v.string()),
};

const storedSchema = v.object({
  home: v.object(homeEntries),
  left: v.boolean(),
  row: v.optional(v.string()),
  defeated: v.boolean(),
  spent: v.boolean(),
  hp: v.optional(v.number()),
  temp: v.optional(v.number()),
  flies: v.optional(v.boolean()),
  raised: v.optional(v.boolean()),
  heights: v.optional(v.object({ floor: v.number(), trail: v.array(v.tuple([v.number(), v.number()])) })),
  hidden: v.boolean(),
  tokenHidden: v.boolean(),
});

/** The unit's token and row as they were when the battle last followed them. */
export function snapshotOf(records: Records, unitId: string): HostSnapshot | undefined {
  const stored = readOr(storedSchema, records, keyFor("seen", unitId), null);
  if (!stored) return undefined;
  const { left, ...facts } = stored;
  return { ...facts, listed: !left };
}

export function snapshotChanges(snapshots: Snapshots): Changes {
  const changes: Changes = {};
  for (const [unitId, snapshot] of snapshots) {
    const { home, listed, row, defeated, spent, hp, temp, hidden, tokenHidden, heights } = snapshot;
    const flight = { flies: snapshot.flies || undefined, raised: snapshot.raised || undefined, heights };
    const stored = { home, left: !listed, row, defeated, spent, hp, temp, hidden, tokenHidden, ...flight };
    changes[keyFor("seen", unitId)] = JSON.stringify(stored);
  }
  return changes;
}

/** A combat with a running battle, as of this moment. A unit's id is its token's. `setup.rules` is the battle's. */
export interface Fight extends SetupContext {
  readonly combat: Combat.Stored;
  readonly ledger: Ledger;
  readonly battle: Battle;
  /** Set if the game system hands out the turns. */
  readonly keeper?: TurnKeeper | undefined;
  readonly armsOf?: UnitFacts["armsOf"];
  readonly hpOf?: Perspective["hpOf"];
}

/** Whether the fight controls this token. It keeps a fled unit's token, but not one removed from the tracker. */
export function holdsToken({ battle, ledger }: Fight, id: string): boolean {
  const unit = findUnit(battle, id);
  return !!unit && (isPresent(unit) || snapshotOf(ledger.records, id)?.listed !== false);
}

export const actorOf = ({ scene }: Fight, unitId: string | undefined): Actor | undefined =>
  scene.tokens.get(unitId ?? "")?.actor ?? undefined;

/** A unit's portrait. An `img` cannot show an animated token's video, so that falls back to the actor's picture. */
export function imageOf({ scene }: Fight, { id }: Unit): string | undefined {
  const token = scene.tokens.get(id);
  const src = token?.texture.src ?? undefined;
  return /\.(webm|mp4|m4v|ogv)(\?|$)/i.test(src ?? "") ? (token?.actor?.img ?? undefined) : src;
}

export function participantOf(user: User.Stored, scene: Scene | undefined): Participant {
  const { id, name, isGM } = user;
  return {
    id,
    name,
    isGM,
    owns: (unitId) => isGM || (scene?.tokens.get(unitId)?.testUserPermission(user, "OWNER") ?? false),
    cannotMove(unitId) {
      const token = scene?.tokens.get(unitId);
      return token && !isGM ? restraintOf(token) : undefined;
    },
  };
}

/** The players who own a unit, starting with the one whose assigned character it is. */
export function playersOf({ scene }: Pick<Fight, "scene">, unitId: string): User.Stored[] {
  const token = scene.tokens.get(unitId);
  const owners = game.users.filter((user) => !user.isGM && token?.actor?.testUserPermission(user, "OWNER") === true);
  const isTheirs = ({ character }: User.Stored): boolean => character?.id === token?.actorId;
  return [...owners.filter(isTheirs), ...owners.filter((user) => !isTheirs(user))];
}

/** The origin of a save that no user sent. The log shows `name` as its sender. */
export function hostOrigin(name: string): Origin {
  const sender = { id: game.user.id, name, isGM: true, owns: () => true };
  return { id: foundry.utils.randomID(), sender };
}

export function perspectiveOf(
  { battle, scene, setup, armsOf, hpOf }: Pick<Fight, "battle" | "scene"> & Partial<Fight>,
  viewer: Participant = participantOf(game.user, scene),
): Perspective {
  const { sideColors, selfSeating, showsHurt } = setup ?? setupOf(scene);
  const isNpc = (unitId: string): boolean => !scene.tokens.get(unitId)?.actor?.hasPlayerOwner;
  const lastLineOf = (unitId: string): string => {
    const actor = scene.tokens.get(unitId)?.baseActor;
    return actor ? textAt(recordsOf(actor), "lastLine") : "";
  };
  function maySeeHp(unitId: string): boolean {
    const user = game.users.get(viewer.id);
    return !!user && !!scene.tokens.get(unitId)?.actor?.testUserPermission(user, "OBSERVER");
  }
  return { battle, viewer, t, sideColors, selfSeating, isNpc, armsOf, lastLineOf, hpOf, maySeeHp, showsHurt };
}
