import type { RuleSetPlugin } from "../combat/plugins";
import { leaveTerrain } from "../scene/layouts";
import { offerHazardRolls } from "./hazard-cards";

export function terrainPlugin(): RuleSetPlugin {
  offerHazardRolls();
  return { rules: ["lines", "gridless"], onFightOver: leaveTerrain };
}
