import { firstRecords, hasLedger } from "../../authority/ledger";
import { readOr } from "../../authority/records";
import { flagSchema, wholeNumber } from "../../engine/schemas";
import { ONLOOKER } from "../../presentation/perspective";
import { COLORS } from "../../presentation/shapes";
import { seatingRows, unitInHand } from "../../presentation/status-view";
import { createBattle } from "../../rules";
import { adaptationOf, type Sitting } from "../adaptations";
import { fightLink } from "../cards/controls";
import { fightMenu, referenceButtons } from "../cards/fight-cards";
import { helpCard, rulesCard, warning } from "../cards/notices";
import { idleMenu, pageLink, rollButton } from "../cards/setup-cards";
import { unitCard } from "../cards/unit-card";
import type { Html } from "../chat/html";
import { announce } from "../chat/send";
import { button, card, line, note, section, slip, strong } from "../chat/widgets";
import { chosenBar, currentFight, openFight } from "../fight";
import { battleSetup, fieldOn, pageInView, type Field } from "../pages";
import { sittingOf } from "../people";
import { discardWhere, recordsOn, write } from "../store";
import { forgetCues } from "../sync/cues";
import { drawBoard } from "../sync/drawing";
import { firstNote, membersOf, noteChanges, recruitOf, sendToken, tokenOn } from "../sync/tokens";
import { listingsOn, readRows, writeRows } from "../sync/tracker";
import { MOST_UNITS } from "../sync/upkeep";
import { t } from "../text";
import { fightVerb, forGm, leaf, pageVerb, verb, type Click, type Reply, type Verbs } from "./verb";

/** `state` is saved whole and often, so the log and the undo steps are kept short. */
const LIMITS = { log: 50, undo: 20 };
const D20 = 20;

function menu({ sender, selected }: Click): Reply {
  const opened = openFight();
  if (opened.ok) {
    const sitting = sittingOf(opened.fight, sender);
    const unit = unitInHand(sitting.view, selected[0]?._id ?? null);
    return [fightMenu(sitting), unit && unitCard(sitting, unit, sender.isGM)];
  }
  if (opened.error.code !== "noBattle") return opened.error;
  const found = fieldOn(pageInView(sender.id));
  if (sender.isGM) return found.ok ? idleMenu(found.field) : found.error;
  return card({ title: t("title") }, section(t("refusal.noBattle")), section(referenceButtons(pageInView(sender.id))));
}

function announceSeating(): void {
  const fight = currentFight();
  if (!fight) return;
  const names = seatingRows(sittingOf(fight, ONLOOKER).view).flatMap(({ unit, place }) => (place ? [] : [unit.name]));
  const queue = names.length > 0 && note(strong(t("seating.queue"), ": "), names.join(", "));
  announce(slip(COLORS.acting, line(strong(t("roll20.begun", { rules: t(`ruleSet.${fight.battle.rules}`) }))), queue));
}

function start(field: Field): Reply {
  if (!field.setup.enabled) return idleMenu(field);
  const running = openFight();
  if (hasLedger(recordsOn("battle"))) return running.ok ? { code: "fightRunning" } : running.error;
  const listings = [...listingsOn(field).values()];
  if (listings.length === 0)
    return warning(t("roll20.emptyTracker"), rollButton(field), button(t("roll20.start"), pageLink(field, "start")));
  if (listings.length > MOST_UNITS) return { code: "invalid", cause: "tooManyUnits", limit: MOST_UNITS };
  const created = createBattle(
    battleSetup(
      field,
      listings.map(({ token, initiative }) => recruitOf(field, token, initiative, null)),
    ),
  );
  if (!created.ok) return created.error;

  const number = readOr(wholeNumber(0), recordsOn("game"), "fights", 0) + 1;
  write("game", { fights: String(number) });
  discardWhere("battle", () => true);
  write("battle", {
    ...firstRecords(created.battle, LIMITS),
    ...noteChanges(listings.map(({ token }) => [token.id, firstNote(token)])),
    fight: JSON.stringify({ number, page: field.page.id, bar: chosenBar() }),
  });
  forgetCues();
  Campaign().set({ initiativepage: field.page.id });
  announceSeating();
  return undefined;
}

function end(sitting: Sitting, putBack: boolean): Reply {
  const { fight } = sitting;
  adaptationOf(fight.battle).release?.(sitting);
  for (const { token, note } of putBack ? membersOf(fight) : []) sendToken(token, note.home);
  discardWhere("battle", () => true);
  const found = fieldOn(fight.page.id);
  if (found.ok) drawBoard(found.field);
  announce(slip(COLORS.acting, line(strong(t("panel.over")))));
  return undefined;
}

/** For a table that has no initiative of its own: a plain d20 for each selected token that has no turn. */
function rollTurns(field: Field, { selected }: Click): Reply {
  const tokens = selected.flatMap(({ _id }) => tokenOn(field, _id) ?? []);
  if (tokens.length === 0) return { code: "selectTokens" };
  const listings = listingsOn(field);
  const rows = tokens
    .filter(({ id }) => !listings.has(id))
    .map(({ id }) => ({ id, pr: randomInteger(D20), custom: "", _pageid: field.page.id }));
  writeRows([...readRows(), ...rows]);
  Campaign().set({ initiativepage: field.page.id });
  const startButton = !currentFight() && button(t("roll20.start"), pageLink(field, "start"), "primary");
  return slip(COLORS.acting, line(t("roll20.turnsAdded", { count: rows.length })), line(startButton));
}

export const runningVerbs: Verbs = {
  menu: verb({}, menu),
  help: verb({}, ({ sender }) => helpCard(sender.isGM)),
  rules: pageVerb({ leaf }, (field, { leaf }) =>
    field.setup.enabled ? rulesCard(field, leaf) : warning(t("rules.none")),
  ),
  start: forGm(pageVerb({}, start)),
  roll: forGm(pageVerb({}, (field, _values, click) => rollTurns(field, click))),

  end: forGm(
    fightVerb({ sure: flagSchema, putBack: flagSchema }, (sitting, { sure, putBack }) => {
      const way = (key: string, putBack: boolean): Html =>
        button(t(key), fightLink(sitting.fight, "end", { sure: true, putBack }));
      return sure
        ? end(sitting, putBack)
        : warning(t("roll20.endQuestion"), way("roll20.endHere", false), way("roll20.endAndPutBack", true));
    }),
  ),
};
