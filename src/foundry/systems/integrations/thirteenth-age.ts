import { read } from "../../../systems/read";
import { call, wrapRoll, type Integration } from "./integration";

/** An at-will power may count its uses, but never runs out. A song is sustained after its use is spent. */
const isSpent = (item: unknown): boolean =>
  read(item, "system.quantity.value") === 0 &&
  read(item, "system.powerUsage.value") !== "at-will" &&
  !read(item, "system.sustainedEffect.value");

export const thirteenthAgeIntegration: Integration = {
  listen(guard) {
    wrapRoll(guard, "CONFIG.Item.documentClass.prototype.roll", ({ self: item, proceed, again }) =>
      guard.aroundRoll({ item, again }, proceed),
    );
  },

  itemsOf: (actor) => actor.items.filter((item) => !isSpent(item)),

  roll: (item) => call(item, "roll"),
};
