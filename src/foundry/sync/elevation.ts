import { hasFlight } from "../../authority/follow-flight";
import type { Records } from "../../authority/records";
import { findUnit, type Battle } from "../../engine/battle";
import type { Fight } from "../combat/fight";
import { snapshotOf } from "../combat/snapshots";
import type { SetupContext } from "../scene/setup";
import type { Spot, TokenMover } from "../scene/token-mover";
import { rowsOf } from "./combatants";
import { objectsIn } from "./objects";

/** In grid spaces above the ground. */
const ALOFT_FROM = 2;

/** The heights of a fight's tokens, measured from the lowest. */
export class Heights {
  readonly ground: number;
  readonly air: number;

  /** `battle` is null when it is about to begin. */
  constructor({ scene }: SetupContext, tokens: readonly TokenDocument[], battle: Battle | null, records: Records) {
    // A hidden burrower would lift everybody else, and so give itself away.
    const seen = tokens.some(({ hidden }) => !hidden) ? tokens.filter(({ hidden }) => !hidden) : tokens;
    const isGrounded = ({ id }: TokenDocument): boolean =>
      !battle || !(findUnit(battle, id ?? "")?.aloft || snapshotOf(records, id ?? "")?.raised);
    // When everyone has taken off, the ground is still where they began.
    const homes = seen.some(isGrounded) ? [] : seen.map(({ id }) => snapshotOf(records, id ?? "")?.home.elevation ?? 0);
    this.ground = Math.min(...seen.map(({ _source }) => _source.elevation), ...homes);
    this.air = this.ground + ALOFT_FROM * scene.grid.distance;
  }

  isRaised({ _source: { elevation } }: TokenDocument): boolean {
    // Distances such as 1.5 metres do not add up exactly.
    return elevation > this.ground && elevation >= this.air - 1e-6;
  }
}

/** Raises the token of a unit that has taken off, and lowers it again. One that a user has just moved is left alone. */
export async function pushHeights(mover: TokenMover, fight: Fight): Promise<void> {
  const { combat, scene, setup, battle, ledger } = fight;
  if (!setup.followsElevation || !hasFlight(battle)) return;
  const rows = rowsOf(combat, scene);
  const fighters = [...rows.values()].map(({ token }) => token);
  const heights = new Heights(fight, fighters, battle, ledger.records);
  const spots = new Map<string, Spot>();
  for (const token of [...fighters, ...objectsIn(battle, scene, rows)]) {
    const unit = findUnit(battle, token.id ?? "");
    const isRaised = heights.isRaised(token);
    if (!unit || !!unit.aloft === isRaised || !!snapshotOf(ledger.records, unit.id)?.raised !== isRaised) continue;
    spots.set(unit.id, { x: token._source.x, y: token._source.y, elevation: isRaised ? heights.ground : heights.air });
  }
  await mover.move(scene, spots, false);
}
