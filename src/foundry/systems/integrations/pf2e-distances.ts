import { rangeBetween } from "../../../rules";
import { auraReaches } from "../../../systems/pf2e";
import { read, readNumber, readText } from "../../../systems/read";
import { holdsToken, type Fight } from "../../combat/fight";
import type { Combats } from "../../runner/combats";
import { sceneInView } from "../../scene/setup";
import { SYSTEM_RULES } from "../active-system";
import { call, methodOf, wrapMethod } from "./integration";

// pf2e measures between tokens, whose positions mean nothing on our boards.

/** The fight that holds all of these token documents. */
function fightOf(combats: Combats, ...tokens: unknown[]): Fight | undefined {
  const scene = game.scenes.get(readText(tokens[0], "parent.id")) ?? null;
  const holdsAll = (fight: Fight): boolean => tokens.every((token) => holdsToken(fight, readText(token, "id")));
  return combats.fightsOn(scene).find((fight) => SYSTEM_RULES.includes(fight.battle.rules) && holdsAll(fight));
}

/**
 * Makes `distanceTo` return NaN within a fight. pf2e derives range increments, maximum range, volley and flanking from
 * it. Any number would trigger one of them; NaN, pf2e's own value for "cannot measure", triggers none.
 */
export function ignoreTokenDistances(combats: Combats): void {
  wrapMethod("CONFIG.Token.objectClass.prototype.distanceTo", ({ self, args: [target], proceed }) => {
    const distance = proceed();
    return self !== target && fightOf(combats, read(self, "document"), read(target, "document")) ? NaN : distance;
  });

  // The label over a hovered token would read "NaN ft".
  Hooks.on("hoverToken", (token) => {
    const label = document.getElementById("token-hover-distance");
    if (label) label.style.visibility = fightOf(combats, token.document) ? "hidden" : "";
  });
}

function aurasOf(token: unknown): object[] {
  const auras = read(token, "auras");
  return auras instanceof Map ? [...auras.values()] : [];
}

/** pf2e gives and removes an aura's effects by its `containsToken`. The class is not exposed, so each aura is changed. */
export function measureAurasByZones(combats: Combats): void {
  function containsToken(this: object, token: unknown): unknown {
    const source = read(this, "token");
    const fight = fightOf(combats, source, token);
    const range = fight && rangeBetween(fight.battle, readText(source, "id"), readText(token, "id"));
    if (!fight || range === null) return methodOf(Object.getPrototypeOf(this), "containsToken").call(this, token);
    return !read(source, "hidden") && !read(token, "hidden") && auraReaches(readNumber(this, "radius"), range);
  }
  const adopt = (token: unknown): void => aurasOf(token).forEach((aura) => Object.assign(aura, { containsToken }));

  for (const scene of game.scenes) scene.tokens.forEach(adopt);
  // A token's auras are made anew whenever it is prepared.
  wrapMethod("CONFIG.Token.documentClass.prototype.prepareData", ({ self, proceed }) => {
    proceed();
    adopt(self);
  });
  // pf2e looks again when a token moves, but a range can change without that.
  Hooks.on("battleZones.command", () => {
    const scene = sceneInView();
    if (scene?.tokens.some((token) => aurasOf(token).length > 0)) call(scene, "checkAuras");
  });
}
