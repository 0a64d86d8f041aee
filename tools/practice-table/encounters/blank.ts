import type { Encounter } from "./encounter";
import { goblinAmbush } from "./goblin-ambush";

export const blank: Encounter = {
  id: "blank",
  title: "From scratch",
  description:
    "The same road, with nothing set up. As the GM, click Start a fight in the tracker, and Begin. It has no game system, so its buttons are the generic ones.",
  ...goblinAmbush({}),
  combats: [],
};
