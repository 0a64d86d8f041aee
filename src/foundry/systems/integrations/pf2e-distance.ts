import { readText } from "../../../systems/read";
import { holdsToken } from "../../combat/fight";
import type { Combats } from "../../runner/combats";
import { SYSTEM_RULES } from "../active-system";
import { wrapMethod } from "./wrap";

function areInOneFight(combats: Combats, ...tokens: unknown[]): boolean {
  const scene = game.scenes.get(readText(tokens[0], "document.parent.id")) ?? null;
  return combats
    .fightsOn(scene)
    .some(
      (fight) =>
        SYSTEM_RULES.includes(fight.battle.rules) &&
        tokens.every((token) => holdsToken(fight, readText(token, "document.id"))),
    );
}

/**
 * Makes `distanceTo` return NaN within a fight. pf2e derives range increments, maximum range, volley and flanking from
 * it. Any number would trigger one of them; NaN, pf2e's own value for "cannot measure", triggers none.
 */
export function ignoreTokenDistances(combats: Combats): void {
  wrapMethod("CONFIG.Token.objectClass.prototype.distanceTo", ({ self, args: [target], proceed }) => {
    const distance = proceed();
    return self !== target && areInOneFight(combats, self, target) ? NaN : distance;
  });

  // The label over a hovered token would read "NaN ft".
  Hooks.on("hoverToken", (token) => {
    const label = document.getElementById("token-hover-distance");
    if (label) label.style.visibility = areInOneFight(combats, token) ? "hidden" : "";
  });
}
