import type { Encounter } from "./encounter";
import { goblinAmbush } from "./goblin-ambush";

export const lines: Encounter = {
  id: "lines",
  title: "Battle-Grid: ambush on the forest road",
  description: "Five adventurers against eight goblins. Initiative is rolled: as the GM, press Begin Combat.",
  ...goblinAmbush({
    "battle-zones": { setup: JSON.stringify({ format: 1, enabled: true, fitsUnits: true, rules: "lines" }) },
  }),
};
