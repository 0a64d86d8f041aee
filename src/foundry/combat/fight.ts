import * as v from "valibot";
import type { HitPointsLeft } from "../../authority/health";
import { snapshotSchema, type HostSnapshot, type Snapshots } from "../../authority/host-view";
import type { Ledger } from "../../authority/ledger";
import type { Rolled } from "../../authority/npc-orders";
import type { Arms } from "../../authority/order-routines";
import type { Participant } from "../../authority/permission";
import { keyFor, textAt, unitRecords, type Changes } from "../../authority/records";
import { findUnit, isPresent, type Battle, type Unit } from "../../engine/battle";
import type { Condition } from "../../engine/vocabulary";
import type { HpShare, Perspective, Translate } from "../../presentation/perspective";
import type { Choice } from "../../rules";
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

/** What a fight asks of the game system. */
export interface SystemHooks {
  /** Whether the game system has the token out of the fight, as at 0 HP. */
  isSpent?(token: TokenDocument): boolean;
  hitPointsOf?(token: TokenDocument): HitPointsLeft | undefined;
  /** For an undo or a redo. Runs on the executing tab. */
  restoreHitPoints?(token: TokenDocument, left: HitPointsLeft): Promise<unknown>;
  flies?(token: TokenDocument): boolean;
  conditionsOf?(token: TokenDocument): Condition[] | undefined;
  /** An actor's HP, whoever may see it. Undefined unless it has a maximum. */
  readonly hpShareOf?: (actor: Actor | null | undefined) => HpShare | undefined;
  /** Asked only under free turns. With a keeper, the module leaves it to move the tracker's row. */
  turnKeeper?(combat: Combat): TurnKeeper | undefined;
  /** For a unit under orders: what it attacks with, the game system's roll with no dialog, and that roll's damage. */
  armsOf?(token: TokenDocument): Arms | undefined;
  strike?(fight: Fight, attack: Choice): Promise<Rolled>;
  applyDamage?(token: TokenDocument, damage: unknown): Promise<void>;
}

const storedSchema = v.object({ ...v.omit(snapshotSchema, ["listed"]).entries, left: v.boolean() });

/** The unit's token and row as they were when the battle last followed them. */
export const snapshotOf = unitRecords(
  "seen",
  v.pipe(
    storedSchema,
    v.transform(({ left, ...facts }): HostSnapshot => ({ ...facts, listed: !left })),
  ),
);

export function snapshotChanges(snapshots: Snapshots): Changes {
  const changes: Changes = {};
  for (const [unitId, { listed, flies, raised, ...facts }] of snapshots) {
    const stored = { ...facts, left: !listed, flies: flies || undefined, raised: raised || undefined };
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
  readonly system: SystemHooks;
}

/** Whether the fight controls this token. It keeps a fled unit's token, but not one removed from the tracker. */
export function holdsToken({ battle, ledger }: Fight, id: string): boolean {
  const unit = findUnit(battle, id);
  return !!unit && (isPresent(unit) || snapshotOf(ledger.records, id)?.listed !== false);
}

export const actorOf = ({ scene }: Fight, unitId: string | undefined): Actor | undefined =>
  scene.tokens.get(unitId ?? "")?.actor ?? undefined;

export function hitPointsIn({ scene, system }: Fight, unitId: string): HitPointsLeft | undefined {
  const token = scene.tokens.get(unitId);
  return token && system.hitPointsOf?.(token);
}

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

export function perspectiveOf(
  { battle, scene, setup, system }: Pick<Fight, "battle" | "scene"> & Partial<Fight>,
  viewer: Participant = participantOf(game.user, scene),
): Perspective {
  const { sideColors, selfSeating, showsHurt } = setup ?? setupOf(scene);
  const isNpc = (unitId: string): boolean => !scene.tokens.get(unitId)?.actor?.hasPlayerOwner;
  const armsOf = (unitId: string): Arms | undefined => {
    const token = scene.tokens.get(unitId);
    return token && system?.armsOf?.(token);
  };
  const hpOf: Perspective["hpOf"] = system?.hpShareOf && ((id) => system.hpShareOf?.(scene.tokens.get(id)?.actor));
  const lastLineOf = (unitId: string): string => {
    const actor = scene.tokens.get(unitId)?.baseActor;
    return actor ? textAt(recordsOf(actor), "lastLine") : "";
  };
  function maySeeHp(unitId: string): boolean {
    const user = game.users.get(viewer.id);
    return !!user && !!scene.tokens.get(unitId)?.actor?.testUserPermission(user, "OBSERVER");
  }
  // A board asks for the same few words for each of its units.
  const words = new Map<string, string>();
  const word: Translate = (key, values) => {
    if (!values && !words.has(key)) words.set(key, t(key));
    return (!values && words.get(key)) || t(key, values);
  };
  return { battle, viewer, t: word, sideColors, selfSeating, isNpc, armsOf, lastLineOf, hpOf, maySeeHp, showsHurt };
}
