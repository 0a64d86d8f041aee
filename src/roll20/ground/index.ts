import { LayoutHistory } from "../../authority/layout-history";
import { findUnit, isSeating, type Unit } from "../../engine/battle";
import { optionsOf, placeOf, type Action } from "../../presentation/action-menu";
import { changedLayout } from "../../presentation/ground/layout";
import { columnName, isSquare } from "../../presentation/ground/words";
import { nameOf, visibleUnits } from "../../presentation/perspective";
import { COLORS } from "../../presentation/shapes";
import { sideColor } from "../../presentation/sides";
import type { GroundBattle, Square } from "../../rules/ground/state";
import { rulingScreen } from "../../screens/ground/special";
import { declarationsScreen, groundSheetScreen, groundToolsScreen } from "../../screens/ground/tools";
import { commandButton, commandLink, fightLink, opening, type CommandForm } from "../cards/controls";
import { screenLink, screenSection } from "../cards/screen-card";
import { askText } from "../chat/links";
import { anchor, button, caption, element, line, MUTED, note, section, type Content, type Html } from "../chat/widgets";
import type { FightView } from "../fight";
import { pageRecords, writePageRecords } from "../pages";
import { controllersOf, GM } from "../people";
import type { RuleSetPlugin } from "../plugin";
import { t } from "../text";
import { forgetDeleted, forgetSignUps, recall, remember } from "./memory";
import { handOverTokens, readBars, readControllers, returnBars, writeBars } from "./tokens";

const CELL = "display:inline-block;width:18px;height:18px;margin:0 1px 1px 0;padding:0;border:0;text-decoration:none;";
const ROW = "white-space:nowrap;font-size:11px;line-height:18px;text-align:center";

/** Every whole number from the least of these to the greatest. */
function spanOf(numbers: readonly number[]): number[] {
  const least = Math.min(...numbers);
  return Array.from({ length: Math.max(...numbers) - least + 1 }, (_, index) => least + index);
}

/** How many stand in a square, or the initial of the only one. */
function signFor(standing: readonly Unit[]): string {
  const [initial = "\u00a0"] = standing[0]?.name ?? "";
  return standing.length > 1 ? String(standing.length) : initial;
}

/** A small map, on which each square that the unit can go to is a button. Nothing, if it is over `widest` squares across. */
function squarePicker(
  { fight, view }: FightView<GroundBattle>,
  unitId: string,
  action: Action,
  widest: number,
): Content {
  const here = findUnit(view.battle, unitId)?.at;
  if (!here || !["move", "retreat"].includes(action.key)) return undefined;
  const options = optionsOf(view, action, fight.setup.enforcement).flatMap((option) => {
    const at = placeOf(option.command);
    return option.legal && isSquare(at) ? [{ at, option }] : [];
  });
  const squares = [here, ...options.map(({ at }) => at)];
  const xs = spanOf(squares.map(([x]) => x));
  const ys = spanOf(squares.map(([, y]) => y));
  if (options.length === 0 || xs.length > widest || ys.length > widest) return undefined;

  const units = visibleUnits(view);
  const label = (text: string): Html => element("span", `${CELL}color:${MUTED}`, text);
  const square = (at: Square): Html => {
    const isAt = (other: Square | null): boolean => String(other) === String(at);
    const option = options.find((each) => isAt(each.at))?.option;
    const standing = units.filter((unit) => isAt(unit.at));
    const sign = isAt(here) ? "★" : signFor(standing);
    const emptyFill = option ? "#ffffff" : "#e2dbc6";
    const fill = standing[0] ? sideColor(view, standing[0].side) : emptyFill;
    const look = `${CELL}color:${COLORS.ink};background:${fill}`;
    if (!option) return element("span", look, sign);
    const hint = [option.label, option.note, ...standing.map(({ id }) => nameOf(view, id))].filter(Boolean).join(" · ");
    const href = commandLink(fight, option.command);
    return anchor(href, `${look};outline:1px solid #8d8672`, hint, option.note ? "!" : sign);
  };
  const header = [label("\u00a0"), ...xs.map((x) => label(columnName(x)))];
  const rows = ys.map((y) => [label(String(y + 1)), ...xs.map((x) => square([x, y]))]);
  return [header, ...rows].map((cells) => element("div", ROW, cells));
}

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
