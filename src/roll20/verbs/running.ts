import * as v from "valibot";
import { firstSnapshot, recruitOf, type HostRow } from "../../authority/host-view";
import { firstRecords, hasLedger, openLedger } from "../../authority/ledger";
import { keyFor, readOr } from "../../authority/records";
import type { Unit } from "../../engine/battle";
import { flagSchema, wholeNumber } from "../../engine/schemas";
import { actionsFor } from "../../presentation/action-menu";
import { objectRecruits } from "../../presentation/gridless/tokens";
import { ONLOOKER } from "../../presentation/perspective";
import { OUTCOMES, outcomeSchema, type Outcome } from "../../presentation/report/report";
import { battleSetup, terrainAfterFight } from "../../presentation/scene-setup";
import { awaitedIn, seatingRows, selectedUnit } from "../../presentation/status-view";
import { createBattle } from "../../rules";
import { hitsLeft } from "../cards/attack-cards";
import { fightLink, pageLink, referenceButtons } from "../cards/controls";
import { fightMenu, toolsCard } from "../cards/fight-cards";
import { helpCard } from "../cards/notices";
import { leftOutNotice } from "../cards/roster-cards";
import { idleMenu, rollButton, rollsInitiative } from "../cards/setup-cards";
import { optionList, unitCard } from "../cards/unit-card";
import { link, type ValuesFor } from "../chat/links";
import { announce } from "../chat/whisper";
import {
  button,
  card,
  line,
  note,
  section,
  slip,
  strong,
  toggle,
  warning,
  type Content,
  type Html,
} from "../chat/widgets";
import { announceClosing, reportButton } from "../closing";
import { chosenBar, currentFight, fightOn, fightOnPage, openFight, type FightView } from "../fight";
import { boardFrameOf, pageContextOf, pageInView, writePageRecords, type PageContext } from "../pages";
import { fightViewOf, mapTokenOn, realNameOf } from "../people";
import { pluginOf } from "../plugins";
import { D20 } from "../referee";
import { defaultOptions } from "../sheets/characters";
import { discardBattle, discardStore, openStore, recordsOn, write } from "../store";
import { drawBoard, drawForGm } from "../sync/drawing";
import { lastSeen, MAX_UNITS, rowsOn, saveSnapshots } from "../sync/host-view";
import { numberNamesakes } from "../sync/namesakes";
import { sendToken, tokenOn } from "../sync/tokens";
import { t } from "../text";
import { openingOrder } from "../tracker/change";
import {
  entriesOn,
  excludeTurnMarkers,
  fightersIn,
  leftOutOn,
  readRows,
  rowsOf,
  setLeftOut,
  writeRows,
} from "../tracker/entries";
import { saveLineup } from "../tracker/lineup";
import { makeTokenActions } from "../welcome";
import { order } from "./play";
import { fightVerb, forGm, pageVerb, verb, type Click, type Reply, type Verb } from "./verb";

/** `state` is saved whole and often, so the log and the undo steps are kept short. */
const LIMITS = { log: 50, undo: 20 };

function menu({ sender, selected }: Click): Reply {
  const opened = openFight();
  if (opened.ok) {
    const fightView = fightViewOf(opened.fight, sender);
    const unit = selectedUnit(fightView.view, selected[0] ?? null);
    return [fightMenu(fightView), unit && unitCard(fightView, unit, { ifUseful: sender.isGM })];
  }
  if (opened.error.code !== "noBattle") return opened.error;
  const found = pageContextOf(pageInView(sender.id));
  if (sender.isGM) return found.ok ? [putBackOffer(found.context), idleMenu(found.context)] : found.error;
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

function announceSeating(): void {
  const fight = currentFight();
  if (!fight) return;
  const names = seatingRows(fightViewOf(fight, ONLOOKER).view).flatMap(({ unit, place }) => (place ? [] : [unit.name]));
  const queue = names.length > 0 && note(strong(t("seating.queue"), ": "), names.join(", "));
  announce(slip(line(strong(t("roll20.begun", { rules: t(`ruleSet.${fight.battle.rules}`) }))), queue));
}

/** A new battle sorts its units downwards. In any other order they enter by rank, and their numbers follow. */
function recruitsInOrder(rows: readonly HostRow[]): object[] {
  const ranks = rows.map(({ initiative }) => initiative ?? -Infinity);
  const runsDown = ranks.every((rank, place) => rank <= (ranks[place - 1] ?? Infinity));
  return rows.map((row, place) => recruitOf(runsDown ? row : { ...row, initiative: rows.length - place }));
}

function start(context: PageContext, { sender, session }: Click): Reply {
  if (!context.setup.enabled) return idleMenu(context);
  const running = openFight();
  if (hasLedger(recordsOn("battle"))) return running.ok ? { code: "fightRunning" } : running.error;
  excludeTurnMarkers(context);
  numberNamesakes(context);
  const entries = openingOrder(context, session.arrangement);
  const rows = rowsOn(context, fightersIn(entries));
  const againButton = button(t("roll20.start"), pageLink(context, "start"));
  if (rows.length === 0) {
    const advice = t(rollsInitiative(context) ? "roll20.emptyTracker" : "roll20.noRows");
    return [leftOutNotice(context), warning(advice, rollButton(context), againButton)];
  }
  if (rows.length > MAX_UNITS) return { code: "invalid", cause: "tooManyUnits", limit: MAX_UNITS };
  const boardFrame = boardFrameOf(context);
  const prepared = context.setup.rules === "gridless" ? (context.setup.objects ?? []) : [];
  const objects = prepared
    .filter((id) => !rows.some((row) => row.id === id))
    .flatMap((id) => mapTokenOn(context, id) ?? []);
  const recruits = [...recruitsInOrder(rows), ...objectRecruits(boardFrame, objects)];
  const created = createBattle(battleSetup(context.setup, boardFrame, recruits, defaultOptions()));
  if (!created.ok) return created.error;

  const number = readOr(wholeNumber(0), recordsOn("game"), "fights", 0) + 1;
  write("game", { fights: String(number) });
  discardBattle();
  write("battle", {
    ...firstRecords(created.battle, LIMITS),
    fight: JSON.stringify({ number, page: context.page.id, bar: chosenBar() }),
  });
  saveSnapshots(new Map(rows.map((row) => [row.id, firstSnapshot(row)])));
  writeRows(rowsOf(entries));
  saveLineup({ entries, head: entries[0], shown: undefined, round: 0, isRedealt: false });
  session.prompted.clear();
  Campaign().set({ initiativepage: context.page.id });
  makeTokenActions(sender.id);
  announceSeating();
  const offer = button(t("roll20.showNames"), pageLink(context, "names"));
  return [leftOutNotice(context), rows.some(({ id }) => realNameOf(id)) && warning(t("roll20.namesUnknown"), offer)];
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

/** For a table that has no initiative of its own: a row for each selected token that has none, on a plain d20. */
function rollTurns(context: PageContext, { selected }: Click): Reply {
  const tokens = selected.flatMap((id) => tokenOn(context, id) ?? []);
  if (tokens.length === 0) return { code: "selectTokens" };
  const listed = new Set(entriesOn(context).map(({ id }) => id));
  const isRolled = rollsInitiative(context);
  const rows = tokens
    .filter(({ id }) => !listed.has(id))
    .map(({ id }) => ({ id, pr: isRolled ? randomInteger(D20) : "", custom: "", _pageid: context.page.id }));
  writeRows([...readRows(), ...rows]);
  const leftOut = leftOutOn(context);
  const returning = rows.map(({ id }) => id).filter((id) => leftOut.has(id));
  setLeftOut(context, returning, false);
  Campaign().set({ initiativepage: context.page.id });
  const startButton = !currentFight() && button(t("roll20.start"), pageLink(context, "start"), "primary");
  const added = t(isRolled ? "roll20.turnsAdded" : "roll20.rowsAdded", { count: rows.length });
  return slip(line(added), line(startButton));
}

/** Discards only what cannot be read, so that a late click costs no sound battle. */
function startAfresh({ sender }: Click): Reply {
  if (!openStore().ok) discardStore();
  if (!openFight().ok) {
    // A battle whose page is gone can still be told.
    const opened = openLedger(recordsOn("battle"));
    if (opened.ok) announceClosing(opened.ledger);
    discardBattle();
  }
  const pageId = pageInView(sender.id);
  if (!pageContextOf(pageId).ok) write("game", { [keyFor("setup", pageId)]: "" });
  drawBoard(pageId);
  const found = pageContextOf(pageId);
  return found.ok ? idleMenu(found.context) : found.error;
}

export const runningVerbs = {
  menu: verb({}, menu),
  turn: tokenAction(turnCard),
  endturn: tokenAction(endTurn),
  tools: forGm(fightVerb({}, toolsCard)),
  help: verb({}, ({ sender }) => helpCard(sender.isGM)),
  start: forGm(pageVerb({}, (context, _values, click) => start(context, click))),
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
