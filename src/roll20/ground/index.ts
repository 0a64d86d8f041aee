import { findUnit, isPresent, isSeating } from "../../engine/battle";
import { entrySquare } from "../../presentation/ground/entry";
import { deployCommand, squareAt } from "../../presentation/ground/geometry";
import { layoutOf, setupFields, snapToGrid } from "../../presentation/ground/layout";
import { declarationText } from "../../presentation/ground/prompts";
import { visibleUnits } from "../../presentation/perspective";
import type { GroundBattle } from "../../rules/ground/state";
import type { Adaptation, Sitting } from "../adaptations";
import { commandButton, fightLink, opening } from "../cards/controls";
import type { Content, Html } from "../chat/html";
import { askText } from "../chat/links";
import { button, caption, line, note, section, strong, urgentSection } from "../chat/widgets";
import { saveLayout, stageOf } from "../pages";
import { controllersOf } from "../people";
import { spotOf, tokenBoxes, tokenOn } from "../sync/tokens";
import { t } from "../text";
import { order } from "../verbs/play";
import { fightVerb, forGm, unitVerb, type Verbs } from "../verbs/verb";
import { followBars, mirrorBars, returnBars } from "./bars";
import {
  declarationBlock,
  declarationVerbs,
  declareButton,
  forgetDeleted,
  isGround,
  recalled,
  remember,
} from "./declarations";
import { eventCard, notesBlock, rulingCard } from "./rulings";
import { squarePicker } from "./square-picker";

/** In squares. */
const [WIDEST_ON_A_CARD, WIDEST_IN_CHAT] = [7, 11];
const EARLIER = { code: "earlierFight" };

const verbs: Verbs = {
  ...declarationVerbs,
  event: forGm(fightVerb({}, (sitting) => (isGround(sitting) ? eventCard(sitting) : EARLIER))),

  ruling: forGm(
    unitVerb({}, (sitting, { id }) => {
      const unit = isGround(sitting) && findUnit(sitting.view.battle, id);
      return unit && isGround(sitting) ? rulingCard(sitting, unit) : EARLIER;
    }),
  ),

  /** These two look where the tokens stand when they are clicked. */
  deploy: forGm(
    fightVerb({}, (sitting) => {
      const { fight, view } = sitting;
      if (!isGround(sitting)) return EARLIER;
      const command = deployCommand(sitting.view.battle, stageOf(fight), tokenBoxes(fight, view));
      return command.places.length > 0 ? order(sitting, command) : { code: "nobodyToDeploy" };
    }),
  ),

  here: unitVerb({}, (sitting, { id }) => {
    const token = tokenOn(sitting.fight, id);
    return order(sitting, { type: "seat", unit: id, at: token && squareAt(stageOf(sitting.fight), spotOf(token)) });
  }),
};

const eventButton = ({ fight }: Sitting): Html => button(opening(t("roll20.ground.event")), fightLink(fight, "event"));

const rulingButton = ({ fight }: Sitting, label: string, unit: string): Html =>
  button(opening(label), fightLink(fight, "ruling", { unit }));

function gmPrompts(sitting: Sitting<GroundBattle>): Content[] {
  const { fight, view } = sitting;
  const units = visibleUnits(view);
  if (!isSeating(view.battle)) {
    const asking = units.filter(({ request }) => request !== null);
    return asking.map(({ id, name }) =>
      urgentSection(rulingButton(sitting, t("roll20.ground.terms", { unit: name }), id)),
    );
  }
  return [
    section(
      line(declareButton(sitting, t("roll20.ground.declareSelected")), eventButton(sitting)),
      line(button(t("roll20.ground.deployAll"), fightLink(fight, "deploy"))),
    ),
  ];
}

export const ground: Adaptation<GroundBattle> = {
  verbs,
  cardFigures: ["range", "move", "attack", "defense", "masteries"].map((key) => `ground.figure.${key}`),
  stage: (page, stage) =>
    page.get("grid_type") === "square" ? { frame: snapToGrid(stage, { x: 0, y: 0 }) } : { layout: null },
  setup: (field) => setupFields(stageOf(field)),
  follow: followBars,
  release: returnBars,
  tidy: forgetDeleted,

  recruit(field, token, battle) {
    const [player] = controllersOf(token);
    const at = battle && !isSeating(battle) ? entrySquare(battle, stageOf(field), spotOf(token)) : null;
    return { ...recalled(field, token, battle), player, approved: !player, at };
  },

  mirror(sitting) {
    const { fight, view } = sitting;
    mirrorBars(sitting);
    if (isSeating(view.battle)) remember(sitting);
    const layout = layoutOf(view.battle);
    if (JSON.stringify(layout) !== JSON.stringify(fight.setup.layouts.ground)) saveLayout(fight, "ground", layout);
  },

  prompts(sitting) {
    const { view } = sitting;
    if (view.viewer.isGM) return gmPrompts(sitting);
    const own = isSeating(view.battle) ? visibleUnits(view).filter(({ id }) => view.viewer.owns(id)) : [];
    return own.map((unit) => section(declarationBlock(sitting, unit)));
  },

  gmSection(sitting) {
    const { view } = sitting;
    if (!isSeating(view.battle)) return line(eventButton(sitting));
    const waiting = visibleUnits(view).filter(({ approved }) => !approved);
    return waiting.map((unit) => note(strong(unit.name, ": "), declarationText(view, unit)));
  },

  sheetSection(sitting, unit) {
    const { viewer } = sitting.view;
    return (
      isPresent(unit) &&
      viewer.owns(unit.id) && [declarationBlock(sitting, unit), viewer.isGM && notesBlock(sitting, unit)]
    );
  },

  picker: (sitting, { id }, action) => squarePicker(sitting, id, action, WIDEST_IN_CHAT),

  actionButtons(sitting, { id }, action) {
    const { fight, view } = sitting;
    const { key, label } = action;

    if (key === "seat") {
      return [
        caption(label),
        note(t("roll20.ground.dragToDeploy")),
        button(t("roll20.ground.deployHere"), fightLink(fight, "here", { unit: id })),
      ];
    }
    if (key === "requestSpecial") {
      const command = { type: key, unit: id, text: askText(t("roll20.ground.whatSpecial")) };
      return view.viewer.isGM
        ? rulingButton(sitting, label, id)
        : commandButton(fight, { label: opening(label), command });
    }
    const picker = squarePicker(sitting, id, action, WIDEST_ON_A_CARD);
    return picker && [caption(label), picker];
  },
};
