import type { AnyCommand } from "../../rules/commands";
import type { Fight } from "../combat/fight";
import type { RuleSetPlugin } from "../combat/plugins";
import { notify } from "../core/module";
import type { Integrations } from "./integrations";

/** Warns of a turn that the system's tracker would refuse. If it were sent, it would be given and then reverted. */
function mayBeSent({ turns }: Integrations, { battle, combat }: Fight, { type, unit }: AnyCommand): boolean {
  const givesTurn = battle.options.turnOrder === "free" && (type === "takeTurn" || type === "setTurn");
  const objection = givesTurn && unit && turns?.objectionTo?.(combat, unit);
  if (objection) notify("warn", objection);
  return !objection;
}

/** Free turns go through the game system's own tracker, under every rule set. */
export function systemTurnsPlugin(integrations: Integrations): RuleSetPlugin {
  return {
    defaultOptions: () => integrations.turns?.defaultOptions?.() ?? {},
    turnKeeper: () => integrations.turns?.keeper(),
    confirm: (fight, command) => Promise.resolve(mayBeSent(integrations, fight, command)),
  };
}
