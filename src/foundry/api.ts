import type { Battle } from "../engine/battle";
import { refuse, type Result } from "../engine/result";
import { knownBattle } from "../presentation/known-battle";
import * as engine from "../public-engine";
import type { SystemAdapter } from "../systems/adapter";
import { perspectiveOf } from "./combat/fight";
import { MODULE_ID } from "./core/module";
import type { Runner } from "./runner/combats";
import type { Answer } from "./runner/outbox";
import type { ActiveSystem } from "./systems/active-system";
import type { Client } from "./ui/client";

/** The public API of docs/api.md, which later releases must keep working. */
export function exposeApi({ combats }: Client, system: ActiveSystem): void {
  const runnerOf = (combatId: string | undefined): Runner | undefined =>
    combatId === undefined ? combats.runnerInView() : combats.runnerById(combatId);

  const api = Object.freeze({
    engine,
    registerAdapter: (adapter: SystemAdapter): Result<object> => system.registerAdapter(adapter),
    getBattle(combatId?: string): Battle | null {
      const fight = runnerOf(combatId)?.store.fight();
      return fight ? JSON.parse(JSON.stringify(knownBattle(perspectiveOf(fight)))) : null;
    },
    submit: async (command: unknown, combatId?: string): Promise<Answer> =>
      runnerOf(combatId)?.outbox.submit(command) ?? refuse({ code: "noBattle" }),
  });
  Object.assign(game.modules.get(MODULE_ID) ?? {}, { api });
}
