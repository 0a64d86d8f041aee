import { TIMINGS } from "../../systems/adapter";
import { readText } from "../../systems/read";
import type { Extension } from "../extensions";
import { fightInView } from "../fights";
import { flagText } from "../flags";
import { asFlags } from "../module";
import { actorOf } from "./health";
import { itemsOf } from "./item-buttons";
import { correctionKey, correctionOf, REACHES } from "./profiles";
import { gameSystem, SYSTEM_RULES } from "./system";

async function reclassify(control: HTMLElement): Promise<void> {
  const row = control.closest("tr");
  const fight = fightInView();
  const actor = game.actors.get((fight && actorOf(fight, row?.dataset.unit)?.id) ?? "");
  if (!row || !actor) return;
  const [reach, timing] = [...row.querySelectorAll("select")].map(({ value }) => value);
  const area = row.querySelector("input")?.checked;
  const correction = reach ? flagText({ reach, timing, area }) : "";
  await actor.update(asFlags({ [correctionKey(row.dataset.item ?? "")]: correction }));
}

/** The GM's table on the unit sheet, with every item of the actor: those used in a fight first. */
export const reclassifier: Extension = {
  rules: SYSTEM_RULES,
  sheetSection({ fight, unit }) {
    const actor = game.user.isGM && actorOf(fight, unit?.id);
    if (!actor) return undefined;
    const rows = itemsOf(actor).map((item) => {
      const uses = gameSystem().describeItem(gameSystem().dataOf(item))?.uses;
      const { timing, area } = uses?.[0] ?? {};
      return {
        id: readText(item, "id"),
        name: readText(item, "name"),
        uses,
        timing,
        area,
        ...correctionOf(actor, item),
      };
    });
    rows.sort((a, b) => Number(!a.uses) - Number(!b.uses) || a.name.localeCompare(b.name));
    const data = { unit: unit?.id, rows, reaches: Object.keys(REACHES), timings: TIMINGS };
    return rows.length > 0 ? { template: "systems/reclassify", data } : undefined;
  },
  handlers: { reclassify },
};
