import * as v from "valibot";
import type { AnyCommand } from "../../../rules";
import { strikeSchema, type SystemAdapter } from "../../../systems/adapter";
import type { Fight } from "../../combat/fight";
import { notify } from "../../core/module";
import type { RollGuard } from "../roll-guard";
import { daggerheartIntegration } from "./daggerheart";
import { dnd5eIntegration, unblockMoves, workWithMidi } from "./dnd5e";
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

/** Warns of a turn that the system's tracker would refuse. If it were sent, it would be given and then reverted. */
function mayBeSent(turns: SystemTurns | undefined, { battle, combat }: Fight, { type, unit }: AnyCommand): boolean {
  const givesTurn = battle.options.turnOrder === "free" && (type === "takeTurn" || type === "setTurn");
  const objection = givesTurn && unit && turns?.objectionTo?.(combat, unit);
  if (objection) notify("warn", objection);
  return !objection;
}

/** Connects the world's built-in integration, if any. Gives a function that chooses between it and plain buttons. */
export function registerIntegration(guard: RollGuard): () => Integration {
  const { client, system } = guard;
  const builtIn = builtInIntegrations(guard)[game.system.id];
  const inUse = (): Integration | undefined => (system.isBuiltIn ? builtIn : undefined);

  // Free turns go through the game system's own tracker, under every rule set.
  client.plugins.add({
    defaultOptions: () => inUse()?.turns?.defaultOptions?.() ?? {},
    turnKeeper: () => inUse()?.turns?.keeper(),
    confirm: (fight, command) => Promise.resolve(mayBeSent(inUse()?.turns, fight, command)),
  });
  Hooks.once("ready", () => {
    try {
      if (system.hasAdapter) inUse()?.listen?.(guard);
    } catch (error) {
      system.current.abandon({ cause: "failed", error });
    }
    unblockMoves(client.combats);
    workWithMidi(guard);
  });
  return () => {
    // The first look at the adapter may give it up, as for a version that it does not know.
    const { adapter } = system.current;
    return inUse() ?? buttonsOnly(adapter);
  };
}
