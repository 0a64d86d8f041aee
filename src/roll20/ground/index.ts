import { LayoutHistory } from "../../authority/layout-history";
import { isSeating } from "../../engine/battle";
import { changedLayout } from "../../presentation/ground/layout";
import type { GroundBattle } from "../../rules/ground/state";
import { rulingScreen } from "../../screens/ground/special";
import { declarationsScreen, groundSheetScreen, groundToolsScreen } from "../../screens/ground/tools";
import { commandButton, fightLink, opening, type CommandForm } from "../cards/controls";
import { screenLink, screenSection } from "../cards/screen-card";
import { askText } from "../chat/links";
import { button, caption, line, note, section, type Content } from "../chat/widgets";
import type { FightView } from "../fight";
import { pageRecords, writePageRecords } from "../pages";
import { controllersOf, GM } from "../people";
import type { RuleSetPlugin } from "../plugin";
import { t } from "../text";
import { forgetDeleted, forgetSignUps, recall, remember } from "./memory";
import { squarePicker } from "./square-picker";
import { handOverTokens, readBars, readControllers, returnBars, writeBars } from "./tokens";

// How many squares wide a picker may be.
const WIDEST_ON_A_CARD = 7;
const WIDEST_IN_CHAT = 11;

const gmTools = ({ fight }: FightView): Content => [
  screenSection(fight, GM, groundToolsScreen()),
  line(button(t("odds.open"), fightLink(fight, "odds"))),
];

const declarations = ({ fight, view }: FightView): Content => screenSection(fight, view.viewer, declarationsScreen());

export const ground: RuleSetPlugin<GroundBattle> = {
  cardStats: ["range", "move", "attack", "defense", "masteries"].map((key) => `ground.figure.${key}`),
  pullFromHost: (fightView) => [...readBars(fightView), ...readControllers(fightView)],
  forgetDeleted,

  release(fightView) {
    returnBars(fightView);
    forgetSignUps(fightView.fight.page.id);
  },

  recruit(context, token, battle) {
    const [player] = controllersOf(token);
    return { player, approved: !player, ...recall(context, token, battle) };
  },

  pushToHost(fightView) {
    const { fight, view } = fightView;
    handOverTokens(fightView);
    writeBars(fightView);
    if (isSeating(view.battle)) remember(fightView);
    const layout = changedLayout(view.battle, fight.setup.layouts.ground);
    const opened = layout && LayoutHistory.open(pageRecords(fight), "ground");
    if (opened?.ok)
      writePageRecords(fight, opened.history.record(layout, { kind: "event", fight: String(fight.number) }));
  },

  prompts(fightView) {
    const { battle, viewer } = fightView.view;
    return isSeating(battle) ? [section((viewer.isGM ? gmTools : declarations)(fightView))] : [];
  },

  gmSection: (fightView) => (isSeating(fightView.view.battle) ? declarations : gmTools)(fightView),
  sheetSection: ({ fight, view }, { id }) => screenSection(fight, view.viewer, groundSheetScreen({ unit: id })),

  picker: (fightView, { id }, action) => squarePicker(fightView, id, action, WIDEST_IN_CHAT),

  actionButtons(fightView, { id }, action) {
    const { fight, view } = fightView;
    const { key, label } = action;

    if (key === "seat") {
      return [
        caption(label),
        note(t("roll20.ground.dragToDeploy")),
        button(t("roll20.ground.deployHere"), fightLink(fight, "here", { unit: id })),
      ];
    }
    if (key === "requestSpecial") {
      const command: CommandForm = { type: key, unit: id, text: askText(t("roll20.ground.whatSpecial")) };
      return view.viewer.isGM
        ? button(opening(label), screenLink(fight, rulingScreen({ unit: id })))
        : commandButton(fight, { label: opening(label), command });
    }
    const picker = squarePicker(fightView, id, action, WIDEST_ON_A_CARD);
    return picker && [caption(label), picker];
  },
};
