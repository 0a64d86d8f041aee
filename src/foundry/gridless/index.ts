import * as v from "valibot";
import { findUnit } from "../../engine/battle";
import { receivedSchema } from "../../engine/command";
import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import { idsIn } from "../../engine/vocabulary";
import { sceneChanges } from "../../presentation/gridless/following";
import { chaseInSight, chaseRollers, meleeWarning, signed } from "../../presentation/gridless/words";
import { wordProblem } from "../../presentation/wording";
import { check, isGridless, type AnyCommand } from "../../rules";
import { winnerOf } from "../../rules/gridless/chase";
import { isEngaged } from "../../rules/gridless/range";
import { LEADS, PARTIES, type Chase, type Party } from "../../rules/gridless/state";
import type { Effect, Opened } from "../../screens/actions";
import { gridlessToolsScreen } from "../../screens/gridless/tools";
import { button, row, textField, type Parts } from "../../screens/parts";
import { defineScreen } from "../../screens/screen";
import { screenSection } from "../apps/screen-window";
import { perspectiveOf, type Fight } from "../combat/fight";
import type { RuleSetPlugin } from "../combat/plugins";
import { MODULE_ID, notify, t } from "../core/module";
import { fightOnScene, saveRecords } from "../scene/setup";
import type { Client } from "../ui/client";
import { followRegions, layoutHandles } from "./boxes";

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
function defineContestScreen(): () => Opened {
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

/** A move that would turn tail is asked about first, one at a time, with Disengage offered where it leads there too. */
async function confirmLeaving(
  client: Client,
  dialog: { isOpen: boolean },
  fight: Fight,
  command: AnyCommand,
): Promise<boolean> {
  const { battle } = fight;
  if (!isGridless(battle)) return true;
  const unit =
    command.type === "move" && !command.override && !command.toStrike && findUnit(battle, command.unit ?? "");
  const verdict = unit && isEngaged(battle, unit) && check(battle, command);
  if (!verdict || !verdict.ok || idsIn(verdict.provokes).length === 0) return true;

  const view = { ...perspectiveOf(fight), battle };
  const disengage = v.parse(receivedSchema, { type: "disengage", unit: unit.id, to: command.to });
  const retreat = check(battle, disengage);
  const lines = [meleeWarning(view, idsIn(verdict.provokes))];
  if (!retreat.ok)
    lines.push(command.to === undefined ? t("gridless.melee.noClosing") : wordProblem(view, retreat.error));
  if (dialog.isOpen) return false;
  dialog.isOpen = true;
  const answer: unknown = await foundry.applications.api.DialogV2.wait({
    classes: [MODULE_ID],
    window: { title: t("gridless.melee.dialog") },
    position: { width: 420 },
    content: lines.map((line) => `<p>${foundry.utils.escapeHTML(line)}</p>`).join(""),
    buttons: [
      ...(retreat.ok ? [{ action: "disengage", label: t("action.disengage") }] : []),
      { action: "turnTail", label: t("gridless.melee.turnTail") },
      { action: "stay", label: t("gridless.melee.stay"), default: true },
    ],
  }).finally(() => (dialog.isOpen = false));
  if (answer === "disengage") await client.send(fight, disengage);
  return answer === "turnTail";
}

export function gridlessPlugin(client: Client): RuleSetPlugin {
  const contestScreen = defineContestScreen();
  const leaving = { isOpen: false };
  followRegions(client);

  return {
    rules: ["gridless"],
    confirm: (fight, command) => confirmLeaving(client, leaving, fight, command),
    pushToHost: (fight) => client.saves.add(() => saveRecords(fight.scene, sceneChanges(t, fightOnScene(fight)))),
    readyScene: () => ({ width: 2200, height: 1900 }),
    gmTools: ({ fight }) => screenSection(client, gridlessToolsScreen(), fight.scene),
    promptSection: ({ fight }, { topic }) =>
      topic === "chase" ? screenSection(client, contestScreen(), fight.scene) : undefined,
    handles: (context) => layoutHandles(client, context),
  };
}
