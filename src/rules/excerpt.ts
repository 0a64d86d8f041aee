import type { Battle } from "../engine/battle";
import type { GridlessBattle } from "./gridless/state";
import type { GroundBattle } from "./ground/state";

export const isGridless = (battle: Battle): battle is GridlessBattle => battle.rules === "gridless";
export const isGround = (battle: Battle): battle is GroundBattle => battle.rules === "ground";
