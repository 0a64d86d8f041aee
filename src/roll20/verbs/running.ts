import * as v from "valibot";
import { openLedger } from "../../authority/ledger";
import { keyFor, readOr } from "../../authority/records";
import type { Unit } from "../../engine/battle";
import { flagSchema } from "../../engine/schemas";
import { actionsFor } from "../../presentation/action-menu";
import { OUTCOMES, outcomeSchema, type Outcome } from "../../presentation/report/report";
import { terrainAfterFight } from "../../presentation/scene-setup";
import { awaitedIn, selectedUnit } from "../../presentation/status-view";
import { onDemand } from "../../screens/screen";
import { hitsLeft } from "../cards/attack-cards";
import { fightLink, pageLink, referenceButtons } from "../cards/controls";
import { fightMenu, toolsCard } from "../cards/fight-cards";
import { helpCard } from "../cards/notices";
import { rollsInitiative } from "../cards/setup-cards";
import { optionList, unitCard } from "../cards/unit-card";
import { link, type ValuesFor } from "../chat/links";
import { whisper } from "../chat/whisper";
import { button, card, line, section, slip, toggle, warning, type Content, type Html } from "../chat/widgets";
import { announceClosing, reportButton } from "../closing";
import { currentFight, fightOn, fightOnPage, openFight, type FightView } from "../fight";
import { addRows, callOff } from "../opening";
import { pageContextOf, pageInView, writePageRecords, type PageContext } from "../pages";
import { fightViewOf, realNameOf } from "../people";
import { pluginOf } from "../plugins";
import { discardBattle, discardStore, openStore, recordsOn, write } from "../store";
import { drawBoard, drawForGm } from "../sync/drawing";
import { lastSeen } from "../sync/host-view";
import { sendToken, tokenOn } from "../sync/tokens";
import { t } from "../text";
import { order } from "./play";
import { screenReply } from "./screen";
import { fightVerb, forGm, pageVerb, verb, type Click, type Reply, type Verb } from "./verb";

/** Between fights, the GM's menu is Start a fight. */
const startCard = (context: PageContext, click: Click): Reply => screenReply(context, onDemand("start"), click);

function menu(click: Click): Reply {
  const { sender, selected } = click;
  const opened = openFight();
  if (opened.ok) {
    const fightView = fightViewOf(opened.fight, sender);
    const unit = selectedUnit(fightView.view, selected[0] ?? null);
    return [fightMenu(fightView), unit && unitCard(fightView, unit, { ifUseful: sender.isGM })];
  }
  if (opened.error.code !== "noBattle") return opened.error;
  const found = pageContextOf(pageInView(sender.id));
  if (sender.isGM && found.ok) whisper(sender, putBackOffer(found.context));
  if (sender.isGM) return found.ok ? startCard(found.context, click) : found.error;
  return card({ title: t("title") }, section(t("refusal.noBattle")), section(referenceButtons(pageInView(sender.id))));
}

/** For a token action, which can name no fight or unit. It is meant for the selected token, or else for the sender's own. */
function tokenAction(run: (fightView: FightView, unit: Unit, click: Click) => Reply): Verb<object> {
  return verb({}, (click): Reply => {
    const opened = openFight();
    if (!opened.ok) return opened.error;
    const fightView = fightViewOf(opened.fight, click.sender);
    const unit = selectedUnit(fightView.view, click.selected[0] ?? null);
    return unit ? run(fightView, unit, click) : menu(click);
  });
}

/** The sender's unit that has the turn comes before the selected one. */
function turnCard(fightView: FightView, unit: Unit): Reply {
  const awaited = awaitedIn(fightView.view).filter(({ id }) => fightView.view.viewer.owns(id));
  return unitCard(fightView, awaited.includes(unit) ? unit : (awaited[0] ?? unit));
}

/** Only the selected token's turn ends, so a second click does not end the next unit's. */
function endTurn(fightView: FightView, unit: Unit, { session }: Click): Reply {
  const asking = actionsFor(fightView.view, unit, "block").find(({ key, direct }) => key === "endTurn" && !direct);
  if (asking) return optionList(fightView, unit, asking, 0);
  return order(session, fightView, { type: "endTurn", unit: unit.id });
}

function begin(context: PageContext, click: Click): Reply {
  const press = { ...onDemand("start"), key: "begin" };
  return currentFight() ? { code: "fightRunning" } : screenReply(context, press, click);
}

function showNames(context: PageContext): undefined {
  for (const { id } of fightOn(context.page.id)?.battle.units ?? [])
    if (realNameOf(id)) tokenOn(context, id)?.set({ showname: true, showplayers_name: true });
}

const homesSchema = v.array(v.object({ id: v.string(), x: v.number(), y: v.number() }));
const homesKey = ({ page }: PageContext): string => keyFor("homes", page.id);

/** Where the tokens stood before the page's last fight, until they have been put back. */
const homesOn = (context: PageContext): v.InferOutput<typeof homesSchema> =>
  readOr(homesSchema, recordsOn("game"), homesKey(context), []);

function putTokensBack(context: PageContext): Reply {
  if (fightOn(context.page.id)) return { code: "fightRunning" };
  for (const { id, ...home } of homesOn(context)) {
    const token = tokenOn(context, id);
    if (token) sendToken(token, home);
  }
  write("game", { [homesKey(context)]: "" });
  return undefined;
}

const putBackOffer = (context: PageContext): Content =>
  homesOn(context).length > 0 && slip(line(button(t("panel.putBack"), pageLink(context, "putback"))));

function end(fightView: FightView, putBack: boolean, outcome: Outcome | undefined): Reply {
  const { fight } = fightView;
  pluginOf(fight.battle).release?.(fightView);
  const homes = fight.battle.units.flatMap(({ id }) => {
    const home = lastSeen(fight, id)?.home;
    return home ? { id, ...home } : [];
  });
  write("game", { [homesKey(fight)]: JSON.stringify(homes) });
  // The page takes over the fight's terrain.
  writePageRecords(fight, terrainAfterFight(t, fightOnPage(fight)));
  drawForGm(fight.page.id, []);
  discardBattle();
  drawBoard(fight.page.id);
  announceClosing(fight.ledger, outcome);
  if (putBack) putTokensBack(fight);
  return [hitsLeft(fightView), putBackOffer(fight), slip(line(reportButton(fight)))];
}

function rollTurns(context: PageContext, { selected }: Click): Reply {
  const tokens = selected.flatMap((id) => tokenOn(context, id) ?? []);
  if (tokens.length === 0) return { code: "selectTokens" };
  const count = addRows(
    context,
    tokens.map(({ id }) => id),
  );
  const added = t(rollsInitiative(context) ? "roll20.turnsAdded" : "roll20.rowsAdded", { count });
  return slip(line(added));
}

/** Discards only what cannot be read, so that a late click costs no sound battle. */
function startAfresh(click: Click): Reply {
  if (!openStore().ok) discardStore();
  if (!openFight().ok) {
    // A battle whose page is gone can still be told.
    const opened = openLedger(recordsOn("battle"));
    if (opened.ok) announceClosing(opened.ledger);
    discardBattle();
  }
  const pageId = pageInView(click.sender.id);
  if (!pageContextOf(pageId).ok) write("game", { [keyFor("setup", pageId)]: "" });
  drawBoard(pageId);
  const found = pageContextOf(pageId);
  return found.ok ? startCard(found.context, click) : found.error;
}

export const runningVerbs = {
  menu: verb({}, menu),
  turn: tokenAction(turnCard),
  endturn: tokenAction(endTurn),
  tools: forGm(fightVerb({}, toolsCard)),
  help: verb({}, ({ sender }) => helpCard(sender.isGM)),
  start: forGm(pageVerb({}, (context, _values, click) => begin(context, click))),
  calloff: forGm(fightVerb({}, (fightView, _values, click): Reply => callOff(fightView) ?? menu(click))),
  names: forGm(pageVerb({}, showNames)),
  putback: forGm(pageVerb({}, putTokensBack)),
  roll: forGm(pageVerb({}, (context, _values, click) => rollTurns(context, click))),

  afresh: forGm(
    verb({ sure: flagSchema }, (click, { sure }): Reply => {
      if (sure) return startAfresh(click);
      return warning(t("roll20.afreshQuestion"), button(t("roll20.discard"), link("afresh", { sure: true })));
    }),
  ),

  end: forGm(
    fightVerb(
      { sure: flagSchema, putBack: flagSchema, outcome: v.optional(outcomeSchema) },
      (fightView, { sure, putBack, outcome }): Reply => {
        if (sure) return end(fightView, putBack, outcome);
        const linkTo = (values: ValuesFor<"end", "fight">): Html =>
          fightLink(fightView.fight, "end", { outcome, ...values });
        const outcomes = OUTCOMES.map((each) =>
          toggle(t(`report.${each}`), linkTo({ outcome: each }), each === outcome),
        );
        const endButton = (key: string, putBack: boolean): Html => button(t(key), linkTo({ sure: true, putBack }));
        return warning(
          t("roll20.endQuestion"),
          line(t("report.ask"), " ", outcomes),
          endButton("roll20.endHere", false),
          endButton("roll20.endAndPutBack", true),
        );
      },
    ),
  ),
};
