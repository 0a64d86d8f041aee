import type { Ledger } from "../../authority/ledger";
import type { UnitFacts } from "../../authority/order-routines";
import type { Participant } from "../../authority/permission";
import type { Origin } from "../../authority/saves";
import { findUnit, isPresent, type Battle, type Unit } from "../../engine/battle";
import type { Perspective } from "../../presentation/perspective";
import { t } from "../core/module";
import { restraintOf } from "../scene/restraints";
import { setupOf, type SetupContext } from "../scene/setup";
import { snapshotOf } from "./snapshots";
import type { TurnKeeper } from "./turn-keeper";

/** A combat with a running battle, as of this moment. A unit's id is its token's. `setup.rules` is the battle's. */
export interface Fight extends SetupContext {
  readonly combat: Combat.Stored;
  readonly ledger: Ledger;
  readonly battle: Battle;
  /** The game system's, if that hands out the turns. */
  readonly keeper?: TurnKeeper | undefined;
  readonly armsOf?: UnitFacts["armsOf"];
}

/** A unit that has fled still has its token on the board. One taken off the tracker lets go of it. */
export function holdsToken({ battle, ledger }: Fight, id: string): boolean {
  const unit = findUnit(battle, id);
  return !!unit && (isPresent(unit) || snapshotOf(ledger.records, id)?.listed !== false);
}

export const actorOf = ({ scene }: Fight, unitId: string | undefined): Actor | undefined =>
  scene.tokens.get(unitId ?? "")?.actor ?? undefined;

/** An animated token is a video, which an `img` cannot show. */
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

/** The users other than GMs who own a unit, its character's own player first. */
export function playersOf({ scene }: Pick<Fight, "scene">, unitId: string): User.Stored[] {
  const token = scene.tokens.get(unitId);
  const owners = game.users.filter((user) => !user.isGM && token?.actor?.testUserPermission(user, "OWNER") === true);
  const isTheirs = ({ character }: User.Stored): boolean => character?.id === token?.actorId;
  return [...owners.filter(isTheirs), ...owners.filter((user) => !isTheirs(user))];
}

/** For a save that nobody has sent. `name` stands for its sender in the log. */
export function hostOrigin(name: string): Origin {
  const sender = { id: game.user.id, name, isGM: true, owns: () => true };
  return { id: foundry.utils.randomID(), sender };
}

export function perspectiveOf(
  { battle, scene, setup, armsOf }: Pick<Fight, "battle" | "scene"> & Partial<Fight>,
  viewer: Participant = participantOf(game.user, scene),
): Perspective {
  const { sideColors } = setup ?? setupOf(scene);
  const isNpc = (unitId: string): boolean => !scene.tokens.get(unitId)?.actor?.hasPlayerOwner;
  return { battle, viewer, t, sideColors, isNpc, armsOf };
}
