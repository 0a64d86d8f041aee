import { isSeating } from "../../engine/battle";
import { refuse, type Problem } from "../../engine/result";
import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import { gridlessPresenter } from "../../presentation/gridless";
import { addInRow, areasOf } from "../../presentation/gridless/drafting";
import { freeName, layoutOf, type Area, type Layout } from "../../presentation/gridless/layout";
import { chaseRollers } from "../../presentation/gridless/words";
import { boundsOf, insideOf } from "../../presentation/polygons";
import type { BoardFrame } from "../../presentation/presenter";
import { centreOf, clamp, contains, type Rect } from "../../presentation/shapes";
import type { GridlessBattle } from "../../rules/gridless/state";
import type { Action } from "../../screens/actions";
import "../../screens/gridless/chase";
import "../../screens/gridless/layout";
import { editLayout, gridlessToolsScreen } from "../../screens/gridless/tools";
import { button, row, textField, words } from "../../screens/parts";
import { commandButton, opening, type CommandForm } from "../cards/controls";
import { definePageScreen, screenSection } from "../cards/screen-card";
import { askNumber, askToken, SELECTED } from "../chat/links";
import { line, note, section } from "../chat/widgets";
import { outlinesOf, type Outline } from "../outlines";
import { boardFrameOf, type PageContext } from "../pages";
import type { RuleSetPlugin } from "../plugin";
import { tokenBoxes } from "../sync/tokens";
import { t } from "../text";

// Roll20's own part of the layout editor: zones and landmarks are made of the selected shapes.

const MAX_AREAS = 60;
/** A card needs room for tokens in its middle and on its border. In cells. */
const SMALLEST_CARD = 5;

/** In percent of the frame. */
function cardAround({ frame, cell }: BoardFrame, box: Rect): Rect {
  const centre = centreOf(box);
  const span = (size: number, middle: number, start: number, room: number): [number, number] => {
    const share = Math.min(100, (Math.max(size, cell * SMALLEST_CARD) * 100) / room);
    return [clamp(((middle - start) * 100) / room - share / 2, 0, 100 - share), share];
  };
  const [x, width] = span(box.width, centre.x, frame.x, frame.width);
  const [y, height] = span(box.height, centre.y, frame.y, frame.height);
  return { x, y, width, height };
}

/** A selected text names the shape that it lies in. A shape that is already an area moves that area. */
function makeAreas(context: PageContext, layout: Layout, outlines: readonly Outline[]): Problem | undefined {
  const { method } = layout;
  const areas = areasOf(layout);
  const isIn = (text: Outline, shape: Outline): boolean =>
    !shape.isText && insideOf(shape.points)(centreOf(boundsOf(text.points)));
  const texts = outlines.filter(({ isText }) => isText);
  const shapes = outlines.filter(
    (outline) => !outline.isText || (method === "landmarks" && !outlines.some((shape) => isIn(outline, shape))),
  );
  if (shapes.length === 0 || method === "circles") return { code: "selectShapes" };
  for (const shape of shapes) {
    const { id, points } = shape;
    const known = areas.find((area) => area.id === id);
    const label = texts.find((text) => isIn(text, shape));
    const unnamed = t(`roll20.layout.unnamed.${method}`, { number: areas.length + 1 });
    const name = (label?.name || known?.name || shape.name || unnamed).slice(0, MAX_TEXT_LENGTH);
    const others = areas.filter((other) => other !== known);
    const area: Area = {
      id,
      name: freeName(name, others),
      image: "",
      ...cardAround(boardFrameOf(context), boundsOf(points)),
      ...(method === "zones" && { points: [...points] }),
    };
    if (known) Object.assign(known, area);
    else areas.push(area);
  }
  return areas.length > MAX_AREAS ? { code: "tooManyAreas", limit: MAX_AREAS } : undefined;
}

function addTyped(layout: Layout, boardFrame: BoardFrame, names: string): Problem | undefined {
  // Chat's answers are cut at this length.
  if (names.length >= MAX_TEXT_LENGTH) return { code: "listTooLong", limit: MAX_TEXT_LENGTH };
  addInRow(layout, boardFrame, names);
  return areasOf(layout).length > MAX_AREAS ? { code: "tooManyAreas", limit: MAX_AREAS } : undefined;
}

definePageScreen("host.layout", (context, { scene }) => {
  const { method } = layoutOf(scene.boardFrame.layout);
  const attempt = (make: (layout: Layout) => Problem | undefined): Action => {
    const problem = make(layoutOf(scene.boardFrame.layout));
    return problem ? refuse(problem) : editLayout(make);
  };
  const onPress = (): Action => attempt((layout) => makeAreas(context, layout, outlinesOf(context, scene.selected)));
  const onChange = (names: string): Action =>
    names !== "" && attempt((layout) => addTyped(layout, scene.boardFrame, names));
  return (
    method !== "circles" && [
      words(t(`roll20.layout.how.${method}`), "note"),
      row(button({ key: "make", label: t(`roll20.layout.make.${method}`), look: "primary", onPress })),
      textField({ key: "names", label: t(`roll20.layout.type.${method}`), value: "", onChange }),
    ]
  );
});

// What Gridless adds to the cards and the page during a fight.

export const gridless: RuleSetPlugin<GridlessBattle> = {
  cardStats: ["gridless.engagedWith"],

  /** Text that a token would cover is left out. */
  marks({ fight, view }) {
    const tokens = tokenBoxes(fight, view);
    const shapes = gridlessPresenter.decorate?.(view, boardFrameOf(fight), tokens, undefined) ?? [];
    return shapes.filter((shape) => shape.kind !== "text" || ![...tokens.values()].some((box) => contains(box, shape)));
  },

  prompts({ fight, view }) {
    const rolls = chaseRollers(view).map(({ party, unit }) => {
      const command: CommandForm = { type: "rollForChase", unit, bonus: askNumber(t("roll20.chase.bonus"), 0) };
      return commandButton(fight, { label: opening(t(`gridless.chase.rollFor.${party}`)), command, primary: true });
    });
    return [rolls.length > 0 && section(note(t("gridless.chase.due", { round: view.battle.round })), line(rolls))];
  },

  gmSection({ fight, view: { battle, viewer } }) {
    const command: CommandForm = { type: "chase", pursuers: SELECTED, quarry: [askToken(t("gridless.chase.quarry"))] };
    const chase = commandButton(fight, { label: opening(t("roll20.chase.afterTarget")), command });
    return [line(!isSeating(battle) && !battle.chase && chase), screenSection(fight, viewer, gridlessToolsScreen())];
  },
};
