import { describedAdapter, hpSourceIn, type Description } from "../../../systems/description";
import { GameSystem } from "../../../systems/game-system";
import { readText } from "../../../systems/read";
import { MODULE_ID } from "../../core/module";
import type { ActiveSystem } from "../active-system";
import { corrected } from "../corrections";

/** What a fight would make of one actor, and of the HP of all, if the description were saved. */
export function previewOf(active: ActiveSystem, description: Description, chosenId: string | undefined): object {
  const system = new GameSystem(describedAdapter(description), "", () => undefined);
  const setting = game.settings.get(MODULE_ID, "hpPath");
  const hpOf = (actor: Actor): ReturnType<GameSystem["hitPoints"]> =>
    system.hitPoints(actor, hpSourceIn(description, setting, actor));
  const isDown = (actor: Actor): boolean => system.isDown(actor, hpSourceIn(description, setting, actor));

  const actors = [...game.actors.contents].sort((a, b) => a.name.localeCompare(b.name));
  const actor = actors.find(({ id }) => id === chosenId) ?? actors.find(({ items }) => items.size > 0) ?? actors[0];
  if (!actor) return {};
  const hp = hpOf(actor);
  const items = actor.items.contents.flatMap((item) => {
    const profile = corrected(system.describeItem(item), active.correctionOf(actor, item));
    return profile ? [{ name: readText(item, "name"), uses: profile.uses }] : [];
  });
  return {
    actors: actors.map(({ id, name }) => ({ json: JSON.stringify(id), label: name, selected: id === actor.id })),
    hp,
    isDown: isDown(actor),
    needsMax: hp?.countsUp && !hp.max,
    items,
    tally: { total: actors.length, found: actors.filter(hpOf).length, down: actors.filter(isDown).length },
  };
}
