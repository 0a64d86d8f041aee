import { builtInAdapter } from "../../../systems";
import type { SystemAdapter } from "../../../systems/adapter";
import { supportFor } from "../../../systems/game-system";
import { gameSystem, isLinked } from "../system";
import { dnd5eLink } from "./dnd5e";
import { UNHEARD, type Link } from "./link";
import { pf2eLink } from "./pf2e";
import { shadowdarkLink } from "./shadowdark";

const LINKS = new Map([
  ["dnd5e", dnd5eLink],
  ["pf2e", pf2eLink],
  ["shadowdark", shadowdarkLink],
]);

/** A registered adapter, like the generic one, is heard only through its buttons. */
const buttonsOnly = (adapter: SystemAdapter): Link => ({
  listen: () => undefined,
  roll: (item, use) => Promise.resolve(adapter.roll?.(item, use)).then((result) => result !== false && UNHEARD),
});

export function currentLink(): Link {
  const { adapter } = gameSystem();
  return (isLinked() && LINKS.get(adapter.id)) || buttonsOnly(adapter);
}

export function listenToSystem(): void {
  const { id, version } = game.system;
  try {
    if (isLinked() && supportFor(builtInAdapter(id), version) !== "none") LINKS.get(id)?.listen(isLinked);
  } catch (error) {
    gameSystem().abandon({ cause: "failed", error });
  }
}
