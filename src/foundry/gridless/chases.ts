import { isSeating } from "../../engine/battle";
import { isGridless } from "../../presentation/gridless/layout";
import type { View } from "../../presentation/gridless/names";
import { chaseInSight, signed } from "../../presentation/gridless/prompts";
import { canRun } from "../../rules/gridless/chase";
import { LEADS } from "../../rules/gridless/state";
import { isTag } from "../core/dom";
import { MODULE_ID, notify, t, templatePath } from "../core/module";
import type { Client } from "../ui/client";

/** The GM's contest of a chase, with the formulas that they last typed for the pursuers and the quarry. */
export class ChaseContest {
  private readonly formulas = ["1d20", "1d20"];

  constructor(private readonly client: Client) {}

  context(view: View): object {
    const chase = chaseInSight(view);
    return {
      track: chase && LEADS.map((lead) => ({ label: signed(lead), now: lead === chase.lead })),
      formulas: this.formulas,
      mayChase: !chase && !isSeating(view.battle),
    };
  }

  noteFormula(input: HTMLElement): void {
    if (isTag(input, "input")) this.formulas[Number(input.dataset.party)] = input.value;
  }

  /** The higher total wins. */
  async roll(): Promise<unknown> {
    const { client, formulas } = this;
    const bad = formulas.find((formula) => !formula.trim() || !Roll.validate(formula));
    if (bad !== undefined) return notify("warn", t("gridless.chase.badFormula", { formula: bad }));
    const totals: number[] = [];
    for (const formula of formulas) totals.push((await new Roll(formula).evaluate({ allowInteractive: false })).total);
    const [pursuers = 0, quarry = 0] = totals;
    const winner = pursuers === quarry ? "tie" : pursuers > quarry ? "pursuers" : "quarry";
    const fight = client.combats.fightInView();
    return fight && client.send(fight, { type: "contest", winner, totals: [pursuers, quarry] });
  }
}

export async function startChase(client: Client): Promise<unknown> {
  const fight = client.combats.fightInView();
  if (!fight || !isGridless(fight.battle)) return undefined;
  const units = fight.battle.units.filter(canRun);
  const roles: unknown = await foundry.applications.api.DialogV2.input({
    classes: [MODULE_ID],
    window: { title: t("gridless.chase.start") },
    content: await foundry.applications.handlebars.renderTemplate(templatePath("gridless/chase-parties"), { units }),
    ok: { label: t("gridless.chase.start") },
  });
  if (!roles) return undefined;
  const chosen = new Map(Object.entries(roles));
  const [pursuers = [], quarry = []] = ["pursuers", "quarry"].map((role) =>
    units.filter((_, index) => chosen.get(`role${index}`) === role).map(({ id }) => id),
  );
  if (pursuers.length === 0 || quarry.length === 0) return notify("warn", t("gridless.chase.needsParties"));
  return client.send(fight, { type: "chase", pursuers, quarry });
}
