import type { BuiltInAdapter, Way } from "./adapter";
import { CONDITION_READERS } from "./conditions";
import { daggerheart } from "./daggerheart";
import { dnd5e } from "./dnd5e";
import { forbiddenLands } from "./forbidden-lands";
import { GameSystem, GENERIC } from "./game-system";
import { pf2e } from "./pf2e";
import { withKnownReach } from "./reaches";
import { ryuutama } from "./ryuutama";
import { shadowdark } from "./shadowdark";
import { starWars } from "./star-wars";
import { thirteenthAge } from "./thirteenth-age";

const ADAPTERS = [daggerheart, dnd5e, forbiddenLands, pf2e, ryuutama, shadowdark, starWars, thirteenthAge];
const BUILT_IN = ADAPTERS.map((adapter) => ({
  ...adapter,
  budget: { ...adapter.budget, extras: true },
  conditionsOf: CONDITION_READERS[adapter.id],
  triesNewerVersions: true,
}));

export const builtInAdapter = (systemId: unknown): BuiltInAdapter =>
  BUILT_IN.find(({ id }) => id === systemId) ?? GENERIC;

/** Each distinct way to use an item, from its plain source data. Empty if the item or the system is unknown. */
export function classifyItem(systemId: unknown, itemData: unknown): Way[] {
  const system = new GameSystem({ ...builtInAdapter(systemId), versions: undefined }, "", () => undefined);
  const ways = withKnownReach(system.describeItem(itemData)?.uses ?? []).map(({ kind, area, range }): [string, Way] => [
    [kind, area, range].join(),
    { kind, area, ...(range && { range }) },
  ]);
  return [...new Map(ways).values()];
}
