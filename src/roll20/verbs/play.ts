import * as v from "valibot";
import { openLedger } from "../../authority/ledger";
import { COMMAND_ROLES, unitsNamedIn } from "../../authority/messages";
import { keyFor, readOr } from "../../authority/records";
import { findUnit, isSeating, sidesOf, type Unit } from "../../engine/battle";
import { receivedSchema, type ReceivedCommand } from "../../engine/command";
import type { Problem } from "../../engine/result";
import { flagSchema, idsSchema, textSchema, wholeNumber } from "../../engine/schemas";
import { turnKey } from "../../engine/turns";
import { actionsFor, friendsInBlast } from "../../presentation/action-menu";
import { nameOf } from "../../presentation/perspective";
import { OUTCOMES, outcomeSchema, type Outcome } from "../../presentation/report/report";
import { terrainAfterFight } from "../../presentation/scene-setup";
import { sideNamed } from "../../presentation/sides";
import { awaitedIn, selectedUnit, skipQuestion } from "../../presentation/status-view";
import { formulasIn } from "../../presentation/terrain";
import { rulesOf, type AnyCommand } from "../../rules";
import { onDemand } from "../../screens/screen";
import { areaCard, hitsLeft, unitActions } from "../cards/attack-cards";
import { commandLink, fightLink, pageLink, referenceButtons } from "../cards/controls";
import { fightMenu, menuCard, toolsCard, unitList } from "../cards/fight-cards";
import { helpCard, refusalSlip } from "../cards/notices";
import { rollsInitiative } from "../cards/setup-cards";
import { correctionsCard, optionList, sheetCard, unitCard } from "../cards/unit-card";
import { link } from "../chat/links";
import { whisper } from "../chat/whisper";
import { button, card, line, section, slip, toggle, warning, type Content, type Html } from "../chat/widgets";
import { announceClosing, reportButton } from "../closing";
import { currentFight, fightOn, fightOnPage, openFight, type FightView } from "../fight";
import { addRows, callOff } from "../opening";
import { pageContextOf, pageInView, writePageRecords, type PageContext } from "../pages";
import { fightViewOf, isUnattended, realNameOf } from "../people";
import { pluginOf } from "../plugins";
import { submit } from "../referee";
import type { Session } from "../session";
import { expectRoll } from "../sheets/attacks";
import { discardBattle, discardStore, openStore, recordsOn, write } from "../store";
import { drawBoard, drawForGm } from "../sync/drawing";
import { lastSeen } from "../sync/host-view";
import { sendToken, tokenOn } from "../sync/tokens";
import { t } from "../text";
import { runTyped, screenReply } from "./screen";
import { fightVerb, forGm, pageNumber, pageVerb, unitVerb, verb, type Click, type Reply, type Verb } from "./verb";

// Playing: commands, and the cards of units.

const NOT_YOURS: Problem = { code: "notYours" };

/** Submits the viewer's command. There is a reply only if it is refused. */
export function order(session: Session, fightView: FightView, command: AnyCommand, isRolled?: boolean): Content {
  const problem = submit(session, fightView.fight, fightView.view.viewer, command, { isRolled });
  return problem && refusalSlip(fightView, problem, command);
}

/** A blast that would hit friends asks first, and so does giving the turn to a later unit. */
function questionBefore({ fight, view }: FightView, command: ReceivedCommand, overrule: number | undefined): Content {
  const { override, ...plain } = command;
  const friends = friendsInBlast(view, command, fight.setup.enforcement);
  if (friends) {
    const again = button(t("roll20.fireAnyway"), commandLink(fight, plain, { sure: true, overrule }));
    return warning(t("roll20.friendlyFire", { units: friends }), again);
  }
  const question = skipQuestion(view, command);
  const values = { sure: true, turn: turnKey(fight.battle) };
  return question && warning(question, button(t("correct.giveTurn"), commandLink(fight, command, values)));
}

/** A GM who plays a player's unit would otherwise not get its next card. */
function nextCard({ view: { viewer, battle } }: FightView, { type, unit: id = "" }: ReceivedCommand): Reply {
  const fight = currentFight();
  const isPlay = !isSeating(battle) && rulesOf(battle).commands.get(type)?.sender === "owner";
  if (!fight || !viewer.isGM || !isPlay || isUnattended(fight, id)) return undefined;
  const unit = findUnit(fight.battle, id);
  return unit?.acting && unitCard(fightViewOf(fight, viewer), unit, { ifUseful: true });
}

/** Returns the first problem. Each unit's command is judged on the battle that the last one left. */
function setSides({ sender, session }: Click, units: readonly string[], side: string): Problem | undefined {
  const problems = units.map((unit) => {
    const fight = currentFight();
    if (!fight || findUnit(fight.battle, unit)?.side === side) return undefined;
    return submit(session, fight, sender, { type: "setSide", unit, side });
  });
  return problems.find(Boolean);
}

const doEntries = {
  command: receivedSchema,
  turn: v.optional(v.string()),
  /** How long the log was when the GM was offered this override. */
  overrule: v.optional(v.number()),
  sure: flagSchema,
  /** Whether the button also rolls the attack on the sheet. */
  rolls: flagSchema,
};

/** With `caught`, the list is for ticking an area's targets. */
const listEntries = { action: v.string(), caught: v.optional(idsSchema), pageNumber };

export const playVerbs = {
  do: fightVerb(doEntries, (fightView, { command: asked, turn, overrule, sure, rolls }, { session }) => {
    const { fight } = fightView;
    // The roll of a refused click is not charged either.
    if (rolls && asked.unit && fightView.view.viewer.owns(asked.unit)) expectRoll(session, fight, asked.unit, true);
    if (turn !== undefined && turn !== turnKey(fight.battle)) return { code: "earlierTurn" };
    // Targeting can pick any token, and one outside the fight must be refused just as a hidden one is.
    if (unitsNamedIn(COMMAND_ROLES, asked).some((id) => id !== asked.unit && !findUnit(fight.battle, id)))
      return refusalSlip(fightView, { code: "noSuchTarget" });
    const command = overrule === fight.ledger.head.logged ? { ...asked, override: true } : asked;
    const question = !sure && questionBefore(fightView, command, overrule);
    if (question) return question;
    return order(session, fightView, command, rolls) ?? nextCard(fightView, command);
  }),

  act: unitVerb({}, (fightView, unit) => (fightView.view.viewer.owns(unit.id) ? unitCard(fightView, unit) : NOT_YOURS)),

  list: unitVerb(listEntries, (fightView, unit, { action: key, caught, pageNumber }) => {
    if (!fightView.view.viewer.owns(unit.id)) return NOT_YOURS;
    const action = unitActions(fightView, unit).find((action) => action.key === key);
    if (!action) return { code: "notItsTurn", unit: unit.id };
    const area = caught && areaCard(fightView, unit, action, caught, pageNumber);
    return area ?? optionList(fightView, unit, action, pageNumber);
  }),

  choices: fightVerb(
    { prompt: v.optional(wholeNumber(0)), unit: v.optional(v.string()), index: wholeNumber(0), pageNumber },
    (fightView, which) => menuCard(fightView, which) ?? { code: "promptGone" },
  ),

  sheet: unitVerb({ pageNumber }, (fightView, unit, { pageNumber }) => sheetCard(fightView, unit, pageNumber)),
  units: fightVerb({ awaited: flagSchema, pageNumber }, (fightView, { awaited, pageNumber }) =>
    unitList(fightView, awaited, pageNumber),
  ),

  selected: forGm(
    fightVerb({ units: idsSchema }, (fightView, { units: [id = ""] }) => {
      const unit = findUnit(fightView.fight.battle, id);
      return unit ? sheetCard(fightView, unit, 0) : { code: "selectUnits" };
    }),
  ),

  correct: forGm(unitVerb({}, correctionsCard)),

  /** Only dice that `formulasIn` has read get to the chat, where a malformed roll would stop the sandbox. */
  hazard: verb({ formula: textSchema, secret: v.optional(v.boolean()) }, (_click, { formula, secret }) => {
    const [dice] = formulasIn(formula);
    if (!dice) return { code: "notUnderstood" };
    sendChat(t("terrain.trait.hazard"), secret ? `/w gm [[${dice}]]` : `/roll ${dice}`);
    return undefined;
  }),

  place: forGm(
    unitVerb({}, ({ view }, { id }) => {
      write("battle", { placing: JSON.stringify(id) });
      return slip(line(t("roll20.dragToPlace", { unit: nameOf(view, id) })));
    }),
  ),

  side: forGm(
    fightVerb({ units: idsSchema, side: v.string() }, ({ view }, { units, side }, click) =>
      setSides(click, units, sideNamed(t, sidesOf(view.battle), side)),
    ),
  ),
};

// Running a fight: its menu, the token actions, and its start and end.

/** Between fights, the GM's menu is Start a fight. */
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
  if (sender.isGM) return runTyped(click, onDemand("start"));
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

const endEntries = { sure: flagSchema, putBack: flagSchema, outcome: v.optional(outcomeSchema) };

function endQuestion({ fight }: FightView, outcome: Outcome | undefined): Html {
  const outcomes = OUTCOMES.map((each) =>
    toggle(t(`report.${each}`), fightLink(fight, "end", { outcome: each }), each === outcome),
  );
  return warning(
    t("roll20.endQuestion"),
    line(t("report.ask"), " ", outcomes),
    button(t("roll20.endHere"), fightLink(fight, "end", { outcome, sure: true, putBack: false })),
    button(t("roll20.endAndPutBack"), fightLink(fight, "end", { outcome, sure: true, putBack: true })),
  );
}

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
  const ids = selected.filter((id) => tokenOn(context, id));
  if (ids.length === 0) return { code: "selectTokens" };
  const count = addRows(context, ids);
  return slip(line(t(rollsInitiative(context) ? "roll20.turnsAdded" : "roll20.rowsAdded", { count })));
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
  return runTyped(click, onDemand("start"));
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
    fightVerb(endEntries, (fightView, { sure, putBack, outcome }): Reply =>
      sure ? end(fightView, putBack, outcome) : endQuestion(fightView, outcome),
    ),
  ),
};
