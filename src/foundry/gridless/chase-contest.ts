import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import { chaseInSight, chaseRollers, signed } from "../../presentation/gridless/prompts";
import { winnerOf } from "../../rules/gridless/chase";
import { LEADS, PARTIES, type Chase, type Party } from "../../rules/gridless/state";
import { isGridless } from "../../rules/rule-sets";
import type { Effect, Opened } from "../../screens/actions";
import { button, row, textField, type Parts } from "../../screens/parts";
import { defineScreen } from "../../screens/screen";
import { notify, t } from "../core/module";

/** Empty if one of the formulas cannot be rolled. Nothing is posted, since a party may be hidden. */
async function totalsOf(formulas: readonly string[]): Promise<number[]> {
  const bad = formulas.find((formula) => !formula || !Roll.validate(formula));
  if (bad !== undefined) notify("warn", t("gridless.chase.badFormula", { formula: bad }));
  const totals: number[] = [];
  for (const formula of bad === undefined ? formulas : [])
    totals.push((await new Roll(formula).evaluate({ allowInteractive: false })).total);
  return totals;
}

const rollForParty =
  (unit: string, formula: string): Effect =>
  async (host) => {
    const [total] = await totalsOf([formula]);
    return total === undefined ? undefined : host.send({ type: "rollForChase", unit, total, formula });
  };

/** The GM settles the contest at once, and keeps what a party has already rolled. */
const rollContest =
  ({ rolled }: Chase, typed: Record<Party, string>): Effect =>
  async (host) => {
    const formulaOf = (party: Party): string => (party === rolled?.party ? "" : typed[party]);
    const formulas: [string, string] = [formulaOf("pursuers"), formulaOf("quarry")];
    const totals = await totalsOf(PARTIES.filter((party) => party !== rolled?.party).map(formulaOf));
    const [pursuers, quarry] = PARTIES.map((party) => (party === rolled?.party ? rolled.total : totals.shift()));
    if (pursuers === undefined || quarry === undefined) return undefined;
    return host.send({ type: "contest", winner: winnerOf(pursuers, quarry), totals: [pursuers, quarry], formulas });
  };

/** A chase's track and rolls. The tab remembers the formula that its user last typed for each party. */
export function defineContestScreen(): () => Opened {
  const formulas: Record<Party, string> = { pursuers: "1d20", quarry: "1d20" };
  return defineScreen({ name: "contest", scope: "fight", isForPlayers: true, draft: {} }, ({ viewer, fight }) => {
    const { battle } = fight.view;
    const view = isGridless(battle) && { ...fight.view, battle };
    const chase = view && chaseInSight(view);
    if (!chase) return undefined;
    const partyFields = (party: Party): Parts => {
      const unit = chaseRollers(view).find((roller) => roller.party === party)?.unit;
      return row(
        textField({
          key: `formula ${party}`,
          label: t(`gridless.chase.${party}`),
          value: formulas[party],
          onChange: (typed) => () => void (formulas[party] = typed.trim().slice(0, MAX_TEXT_LENGTH)),
        }),
        button({
          key: `roll ${party}`,
          label: t(`gridless.chase.rollFor.${party}`),
          icon: "dice-d20",
          look: "icon",
          disabled: !unit,
          onPress: () => rollForParty(unit ?? "", formulas[party]),
        }),
      );
    };
    const track = LEADS.map((lead) => ({ label: signed(lead), now: lead === chase.lead }));
    const own = [...PARTIES].reverse().filter((party) => chase[party].some((id) => viewer.owns(id)));
    const label = t("gridless.chase.rollContest");
    const parts: Parts = [
      { kind: "template", partial: "bz-chase-track", data: { track } },
      own.map(partyFields),
      viewer.isGM && button({ key: "rollContest", label, onPress: () => rollContest(chase, formulas) }),
    ];
    return { parts };
  });
}
