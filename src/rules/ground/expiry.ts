import { idsOf } from "../../engine/battle";
import type { Draft } from "../../engine/draft";
import type { GroundBattle } from "./state";

type Expired = NonNullable<GroundBattle["expired"]>;

/** How many rounds an expired effect or obstacle is kept, so that it can return if the GM goes back. */
const ROUNDS_KEPT = 5;

/** Ends the effects and obstacles whose last round is over, and brings back those whose round has come back. */
export function settleExpiry(draft: Draft<GroundBattle>): void {
  const { round, obstacles, units, expired } = draft.battle;
  const lasts = ({ until }: { until: number }): boolean => until >= round;
  const isKept = ({ until }: { until: number }): boolean => until < round && until >= round - ROUNDS_KEPT;

  const allObstacles = [...obstacles, ...(expired?.obstacles ?? [])];
  if (!obstacles.every(lasts) || expired?.obstacles.some(lasts)) draft.set({ obstacles: allObstacles.filter(lasts) });

  const affected = units.filter(({ effects }) => !effects.every(lasts));
  const ended: Expired["effects"] = affected.flatMap(({ id, effects }) =>
    effects.map((effect): Expired["effects"][number] => [id, effect]),
  );
  draft.updateEach(idsOf(affected), ({ effects }) => ({ effects: effects.filter(lasts) }));
  if (affected.length > 0) draft.emit({ type: "effectsEnded", units: idsOf(affected) });
  for (const [id, effect] of expired?.effects ?? [])
    if (lasts(effect) && idsOf(units).includes(id)) draft.update(id, { effects: [...draft.unit(id).effects, effect] });

  const effects = [...(expired?.effects ?? []), ...ended].filter(([, effect]) => isKept(effect));
  const kept: Expired = { obstacles: allObstacles.filter(isKept), effects };
  if (expired || kept.obstacles.length + effects.length > 0) draft.set({ expired: kept });
}
