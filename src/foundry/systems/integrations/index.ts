import * as v from "valibot";
import type { AnyCommand } from "../../../rules/rule-sets";
import { strikeSchema, type SystemAdapter } from "../../../systems/adapter";
import type { Fight } from "../../combat/fight";
import type { RuleSetPlugin } from "../../combat/plugins";
import { notify } from "../../core/module";
import type { RollGuard } from "../roll-guard";
import { daggerheartIntegration } from "./daggerheart";
import { dnd5eIntegration } from "./dnd5e";
import { forbiddenLandsIntegration } from "./forbidden-lands";
import { NO_HOOK, type Integration, type SystemTurns } from "./integration";
import { pf2eIntegration } from "./pf2e";
import { ryuutamaIntegration } from "./ryuutama";
import { shadowdarkIntegration } from "./shadowdark";
import { starWarsIntegration } from "./star-wars";
import { thirteenthAgeIntegration } from "./thirteenth-age";

/** By the game system's id. */
const builtInIntegrations = (guard: RollGuard): Readonly<Record<string, Integration>> => ({
  archmage: thirteenthAgeIntegration,
  daggerheart: daggerheartIntegration,
  dnd5e: dnd5eIntegration,
  "forbidden-lands": forbiddenLandsIntegration,
  pf2e: pf2eIntegration(guard),
  ryuutama: ryuutamaIntegration,
  shadowdark: shadowdarkIntegration(),
  starwarsffg: starWarsIntegration,
});

/** With a registered or generic adapter, only rolls from our own buttons are judged. */
const buttonsOnly = (adapter: SystemAdapter): Integration => ({
  roll: (item, use, _strike, aim) =>
    Promise.resolve(adapter.roll?.(item, use, aim)).then((result) => result !== false && NO_HOOK),
  ...(adapter.strike && {
    strike: async (item, use, aim) => v.parse(strikeSchema, await adapter.strike?.(item, use, aim)),
  }),
  ...(adapter.applyDamage && { applyDamage: async (target, damage) => adapter.applyDamage?.(target, damage) }),
});

/** Chooses between the world's built-in integration and plain buttons. */
export class Integrations {
  private readonly builtIn: Integration | undefined;

  constructor(private readonly guard: RollGuard) {
    this.builtIn = builtInIntegrations(guard)[game.system.id];
  }

  get current(): Integration {
    const { system } = this.guard;
    const { adapter } = system.current;
    return system.isBuiltIn && this.builtIn ? this.builtIn : buttonsOnly(adapter);
  }

  get turns(): SystemTurns | undefined {
    return this.guard.system.isBuiltIn ? this.builtIn?.turns : undefined;
  }

  listen(): void {
    const { system } = this.guard;
    if (!system.isBuiltIn || !system.hasAdapter) return;
    try {
      this.builtIn?.listen?.(this.guard);
    } catch (error) {
      system.current.abandon({ cause: "failed", error });
    }
  }
}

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
