import { hasFlight } from "../../authority/follow-tokens";
import type { Heights, HostSnapshot } from "../../authority/host-view";
import type { Records } from "../../authority/records";
import { findUnit, type Battle } from "../../engine/battle";
import { snapshotOf, type Fight } from "../combat/fight";
import { mountsOn } from "../neighbours/rideable";
import { groundUnder } from "../scene/levels";
import type { Spot, TokenMover } from "../scene/tokens";
import { objectsIn, rowsOf } from "./combatants";

// A token is raised or not regardless of other tokens. Heights count from the ground: 0, or the bottom of its level.

/** A token counts as raised from this many grid spaces above its floor. */
const ALOFT_FROM = 2;
const MAX_IN_TRAIL = 20;

/** `battle` is null when it is about to begin. `step` is the number of its next undo step. */
export interface Progress {
  readonly battle: Battle | null;
  readonly records: Records;
  readonly step: number;
}

const heightOf = (token: TokenDocument): number => token._source.elevation - groundUnder(token);
const liftOf = ({ parent }: TokenDocument): number => ALOFT_FROM * (parent?.grid.distance ?? 1);

function isRaised(token: TokenDocument, floor: number, height: number): boolean {
  // A token that began in a pit and has climbed out is measured from the ground.
  const below = height < 0 ? floor : Math.max(floor, 0);
  // Distances such as 1.5 metres do not add up exactly.
  return height > below && height >= below + liftOf(token) - 1e-6;
}

/** A token's floor is the height at which it joins, such as a balcony. A flyer that joins high up is aloft instead. */
export function firstHeights(token: TokenDocument, flies: boolean): Heights {
  const height = heightOf(token);
  return { floor: flies && isRaised(token, 0, height) ? 0 : height, trail: [[0, height]] };
}

/** Old snapshots have no `heights`, so they are derived from the starting elevation and `raised`. */
function heightsIn({ heights, home, raised }: HostSnapshot, token: TokenDocument): Heights {
  const first = (home.elevation ?? 0) - groundUnder(token);
  const floor = raised && !isRaised(token, first, heightOf(token)) ? 0 : first;
  return heights ?? { floor, trail: [[0, first]] };
}

const upTo = ({ trail }: Heights, step: number): Heights["trail"] => trail.filter(([from]) => from <= step);

/** A snapshot's height fields. The trail gains a height only if the battle agrees, so not just after an undo. */
export function heightFacts(token: TokenDocument, flies: boolean, progress: Progress): Partial<HostSnapshot> {
  const { battle, records, step } = progress;
  const aloft = !!battle && !!findUnit(battle, token.id ?? "")?.aloft;
  const last = battle && snapshotOf(records, token.id ?? "");
  const heights = last ? heightsIn(last, token) : firstHeights(token, flies || aloft);
  const height = heightOf(token);
  const raised = isRaised(token, heights.floor, height);
  if (!last) return { raised, heights };
  if (aloft !== raised || upTo(heights, step).at(-1)?.[1] === height) return { raised, heights: last.heights };
  return { raised, heights: { ...heights, trail: [...upTo(heights, step - 1).slice(-MAX_IN_TRAIL), [step, height]] } };
}

/** The token's latest height, up to this undo step, that matches `aloft`. Falls back to a default height. */
function heightFor(token: TokenDocument, heights: Heights, step: number, aloft: boolean): number {
  const { floor } = heights;
  const usual = aloft ? [Math.max(floor, 0) + liftOf(token), floor + liftOf(token)] : [floor];
  const candidates = [...usual, ...upTo(heights, step).map(([, height]) => height)];
  return candidates.reverse().find((height) => isRaised(token, floor, height) === aloft) ?? floor;
}

/** Raises or lowers tokens to match who is aloft. Skips a token whose elevation a user has just changed. */
export async function pushHeights(mover: TokenMover, { combat, scene, setup, battle, ledger }: Fight): Promise<void> {
  if (!setup.followsElevation || !hasFlight(battle)) return;
  const rows = rowsOf(combat, scene);
  const mounts = mountsOn(scene);
  const spots = new Map<string, Spot>();
  for (const token of [...[...rows.values()].map((row) => row.token), ...objectsIn(battle, scene, rows)]) {
    const [unit, last] = [findUnit(battle, token.id ?? ""), snapshotOf(ledger.records, token.id ?? "")];
    if (!unit || !last || mounts.has(unit.id) || !!unit.aloft === !!last.raised) continue;
    const heights = heightsIn(last, token);
    if (isRaised(token, heights.floor, heightOf(token)) !== !!last.raised) continue;
    const elevation = groundUnder(token) + heightFor(token, heights, ledger.head.steps.next, !!unit.aloft);
    spots.set(unit.id, { x: token._source.x, y: token._source.y, elevation });
  }
  await mover.move(scene, spots, false);
}
