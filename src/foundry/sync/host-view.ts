import { hasFlight } from "../../authority/follow-tokens";
import type { Counting, Heights, HostRow, HostSnapshot, HostView } from "../../authority/host-view";
import type { Records } from "../../authority/records";
import { findUnit, takesTurns, type Battle } from "../../engine/battle";
import { layoutCommands } from "../../presentation/gridless/following";
import { entryFields } from "../../presentation/scene-setup";
import { centreOf } from "../../presentation/shapes";
import { perspectiveOf, snapshotOf, type Fight } from "../combat/fight";
import type { Plugins } from "../combat/plugins";
import type { CombatStore } from "../combat/store";
import { isScratch } from "../core/flags";
import { recordsOf } from "../core/module";
import { mountsOn } from "../neighbours";
import { groundUnder, homeOf } from "../scene/levels";
import { boardFrameOf, fightOnScene, type SetupContext } from "../scene/setup";
import { boxOf, type Spot, type TokenMover } from "../scene/tokens";
import { isLeftOut, objectName, objectsIn, rowsOf, shownUnits, trackerMoveOf, unitNamer } from "./tracker";

// A token is raised or not regardless of other tokens. Heights count from the ground: 0, or the bottom of its level.

/** A token counts as raised from this many grid spaces above its floor. */
const ALOFT_FROM = 2;
const MAX_IN_TRAIL = 20;

/** `battle` is null when it is about to begin. `step` is the number of its next undo step. */
interface Progress {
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
function heightFacts(token: TokenDocument, flies: boolean, progress: Progress): Partial<HostSnapshot> {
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
export async function pushHeights(mover: TokenMover, fight: Fight): Promise<void> {
  const { scene, setup, battle, ledger } = fight;
  if (!setup.followsElevation || !hasFlight(battle)) return;
  const mounts = mountsOn(scene);
  const spots = new Map<string, Spot>();
  for (const { token, unit, last } of shownUnits(fight)) {
    if (mounts.has(unit.id) || !!unit.aloft === !!last.raised) continue;
    const heights = heightsIn(last, token);
    if (isRaised(token, heights.floor, heightOf(token)) !== !!last.raised) continue;
    const elevation = groundUnder(token) + heightFor(token, heights, ledger.head.steps.next, !!unit.aloft);
    spots.set(unit.id, { x: token._source.x, y: token._source.y, elevation });
  }
  await mover.move(scene, spots, false);
}

/** A player's token is often left at Foundry's default of hostile. */
export function isAlly({ disposition, actor }: Pick<TokenDocument, "disposition" | "actor">): boolean {
  return disposition === CONST.TOKEN_DISPOSITIONS.FRIENDLY || !!actor?.hasPlayerOwner;
}

/** The tracker's rows as plain data, and after them the battle's objects. `battle` is null when it is about to begin. */
export function hostRows(
  plugins: Plugins,
  combat: Combat,
  context: SetupContext,
  battle: Battle | null,
  step: number = 0,
): HostRow[] {
  const { scene, setup } = context;
  const system = plugins.system(setup.rules);
  const progress = { battle, records: recordsOf(combat), step };

  function snapshotNow(token: TokenDocument, combatant?: Combatant): HostSnapshot {
    const flies = !!system.flies?.(token);
    return {
      home: homeOf(token),
      listed: !!combatant,
      row: combatant?.id ?? undefined,
      hidden: token.hidden || !!combatant?.hidden,
      tokenHidden: token.hidden,
      defeated: !!combatant?.isDefeated,
      spent: !!system.isSpent?.(token),
      ...system.hitPointsOf?.(token),
      flies,
      ...(setup.followsElevation && heightFacts(token, flies, progress)),
    };
  }

  const recruitFields = (token: TokenDocument): object => ({
    ...entryFields(battle, boardFrameOf(context), centreOf(boxOf(token))),
    ...plugins.gather(setup.rules, (plugin) => plugin.recruit?.(context, token, battle)),
  });

  const byToken = rowsOf(combat, scene);
  const rows = [...byToken.values()];
  const nameOf = unitNamer(rows, battle);
  const mounts = mountsOn(scene);
  const listed = rows.map((row): HostRow => {
    const { id, token, combatant } = row;
    const unit = battle && findUnit(battle, id);
    return {
      id,
      name: nameOf(row),
      initiative: combatant.initiative ?? null,
      // Rideable lifts a rider to its saddle, which is not flight.
      snapshot: { ...snapshotNow(token, combatant), ...(mounts.has(id) && { raised: undefined }) },
      isAlly: isAlly(token),
      carrier: mounts.get(id) ?? null,
      conditions: system.conditionsOf?.(token),
      actor: token.actorLink ? (token.actorId ?? undefined) : undefined,
      skippedWhenDown:
        (combatant.isDefeated && !!combat.settings.skipDefeated) ||
        (setup.skipDownNpcs && !token.actor?.hasPlayerOwner),
      recruit: unit && takesTurns(unit) ? undefined : recruitFields(token),
    };
  });
  const objects = (battle ? objectsIn(battle, scene, byToken) : []).map((token): HostRow => {
    const snapshot = snapshotNow(token);
    return { id: token.id ?? "", name: objectName(token), initiative: null, snapshot, isAlly: false };
  });
  return [...listed, ...objects];
}

function turnsOf({ combat, scene }: Fight): NonNullable<HostView["turns"]> {
  const rows = rowsOf(combat, scene);
  const combatants = combat.turns.filter((combatant) => !isLeftOut(rows, combatant));
  return combatants.map(({ tokenId, initiative }) => ({ unit: tokenId ?? "", initiative: initiative ?? null }));
}

export function hostView(store: CombatStore, fight: Fight, counting: Counting): HostView {
  const { combat, battle, keeper } = fight;
  // Ignore the tracker until a stale save, which may have moved it, is repaired.
  const move = store.fence.hasStaleSave ? undefined : trackerMoveOf(fight);
  return {
    rows: hostRows(store.services.plugins, combat, fight, battle, fight.ledger.head.steps.next),
    turns: turnsOf(fight),
    // If the game system hands out the turns, it checks who may take one, so the move has no author to judge.
    trackerMove: move && !keeper ? { ...move, by: store.authors.ofMove(fight) } : move,
    lastSeen: (unitId) => store.snapshotOf(unitId),
    authorOf: (unitId, fact) => store.authors.of(fight, unitId, fact),
    ...layoutCommands(fightOnScene(fight), boardFrameOf(fight).layout),
    ...counting,
    selfSeating: fight.setup.selfSeating ? perspectiveOf(fight) : undefined,
    isDeserted:
      !fight.scene.active &&
      !isScratch(fight.combat) &&
      !game.users.some(({ active, viewedScene }) => active && viewedScene === fight.scene.id),
  };
}
