import { TIMINGS } from "../../systems/adapter";
import { REACHES } from "../../systems/reaches";
import { readText } from "../../systems/read";
import { actorOf } from "../combat/fight";
import type { FightContext, RuleSetPlugin, Section } from "../combat/plugins";
import { flagText } from "../core/flags";
import { asFlags } from "../core/module";
import type { Client } from "../ui/client";
import { SYSTEM_RULES } from "./active-system";
import { correctionKey } from "./corrections";
import type { ItemButtons } from "./item-buttons";

async function reclassify({ combats }: Client, control: HTMLElement): Promise<void> {
  const row = control.closest("tr");
  const fight = combats.fightInView();
  const actor = game.actors.get((fight && actorOf(fight, row?.dataset.unit)?.id) ?? "");
  if (!row || !actor) return;
  const [reach, timing] = [...row.querySelectorAll("select")].map(({ value }) => value);
  const area = row.querySelector("input")?.checked;
  const correction = reach ? flagText({ reach, timing, area }) : "";
  await actor.update(asFlags({ [correctionKey(row.dataset.item ?? "")]: correction }));
}

/** The GM's table on the unit sheet, with every item of the actor: those used in a fight first. */
function reclassifySection(items: ItemButtons, { fight, unit }: FightContext): Section | undefined {
  const { system } = items.guard;
  const actor = game.user.isGM && actorOf(fight, unit?.id);
  if (!actor) return undefined;
  const rows = items.itemsOf(actor).map((item) => {
    const uses = system.current.describeItem(system.current.dataOf(item))?.uses;
    const { timing, area } = uses?.[0] ?? {};
    return {
      id: readText(item, "id"),
      name: readText(item, "name"),
      uses,
      timing,
      area,
      ...system.correctionOf(actor, item),
    };
  });
  rows.sort((a, b) => Number(!a.uses) - Number(!b.uses) || a.name.localeCompare(b.name));
  const data = { unit: unit?.id, rows, reaches: Object.keys(REACHES), timings: TIMINGS };
  return rows.length > 0 ? { template: "systems/reclassify", data } : undefined;
}

export function reclassifyPlugin(items: ItemButtons): RuleSetPlugin {
  return {
    rules: SYSTEM_RULES,
    sheetSection: (context) => reclassifySection(items, context),
    handlers: { reclassify: (control) => reclassify(items.guard.client, control) },
  };
}
