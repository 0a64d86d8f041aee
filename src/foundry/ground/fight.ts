import type { GroundBattle } from "../../rules/ground/state";
import { isGround } from "../../rules/rule-sets";
import type { Fight } from "../combat/fight";

export interface GroundFight extends Fight {
  readonly battle: GroundBattle;
}

export function asGround(fight: Fight | undefined): GroundFight | undefined {
  return fight && isGround(fight.battle) ? { ...fight, battle: fight.battle } : undefined;
}
