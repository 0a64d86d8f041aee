import { DEFAULT_SETUP, MIN_FRAME_SIZE } from "../../authority/scene-setup";
import { refuse } from "../../engine/result";
import { boundsOf } from "../../presentation/polygons";
import { needsInitiative } from "../../presentation/rules-view";
import { optionsInForce } from "../../presentation/scene-setup";
import { clamp, percentOf, type Rect } from "../../presentation/shapes";
import { editWorld, type Action } from "../../screens/actions";
import { button, choice, opener, section as group } from "../../screens/parts";
import { editSetup, libraryButton } from "../../screens/preparing";
import { setupScreen } from "../../screens/setup";
import { link } from "../chat/links";
import { button as linkButton, line, type Content, type Html } from "../chat/widgets";
import { reportButton } from "../closing";
import { BARS, chosenBar, fightOn } from "../fight";
import { markersScreen } from "../markers";
import { outlinesOf } from "../outlines";
import { pageBounds, type PageContext } from "../pages";
import { eraseBoard, isBoardDrawn } from "../sync/drawing";
import { t } from "../text";
import { opening, pageLink, referenceButtons } from "./controls";
import { leaveOutButton } from "./roster-cards";
import { chatPart, definePageScreen, screenLink } from "./screen-card";

// Roll20's own parts of Start a fight and of the page's setup.

export const rollsInitiative = ({ page, setup }: PageContext): boolean =>
  needsInitiative(fightOn(page.id)?.battle.options ?? optionsInForce(setup));

export const rollButton = (context: PageContext): Html =>
  linkButton(t(rollsInitiative(context) ? "roll20.addTurns" : "roll20.addRows"), pageLink(context, "roll"));

export const setupButton = (context: PageContext): Html =>
  linkButton(opening(t("roll20.setUp")), screenLink(context, setupScreen()));

const startButton = (context: PageContext): Content =>
  !fightOn(context.page.id) && linkButton(t("roll20.start"), pageLink(context, "start"), "primary");

/** In percent of the page. */
function frameAround({ page }: PageContext, box: Rect): Rect {
  const { x, y, width, height } = percentOf(pageBounds(page), box);
  const extent = (share: number): number => clamp(share, MIN_FRAME_SIZE, 100);
  return { x: clamp(x, 0, 100), y: clamp(y, 0, 100), width: extent(width), height: extent(height) };
}

definePageScreen("host.setup", (context, { scene }) => {
  const fitTo = (frame: Rect): Action => editSetup(() => ({ frame }));
  const fitToSelected = (): Action => {
    const points = outlinesOf(context, scene.selected).flatMap(({ points }) => points);
    return points.length > 0 ? fitTo(frameAround(context, boundsOf(points))) : refuse({ code: "selectShapes" });
  };
  const isDrawn = isBoardDrawn(scene.id);
  // Saving draws the board, unless it is kept off.
  const toggleDrawing = (): Action => [() => void eraseBoard(scene.id, { keepOff: isDrawn }), editSetup(() => ({}))];
  const key = isDrawn ? "erase" : "draw";
  return group(
    { layout: "row", title: t("roll20.board") },
    button({ key: "fit", label: t("roll20.fit"), onPress: fitToSelected }),
    button({ key: "wholePage", label: t("roll20.wholePage"), onPress: () => fitTo(DEFAULT_SETUP.frame) }),
    button({ key, label: t(`roll20.${key}`), onPress: toggleDrawing }),
  );
});

definePageScreen("host.options", () => [
  choice({
    key: "bar",
    label: t("roll20.hpBar"),
    value: chosenBar(),
    options: BARS.map((bar) => ({ value: bar, label: t("roll20.bar", { bar }) })),
    onChange: (bar) => editWorld(() => ({ ok: true, changes: { bar: String(bar) } })),
  }),
  opener(markersScreen(), { label: opening(t("screen.markers")) }),
  chatPart(linkButton(opening(t("screen.words")), link("words"))),
]);

definePageScreen("host.startFoot", (context, table) => [
  libraryButton(table),
  chatPart([leaveOutButton(context), reportButton(context)]),
  chatPart(line(referenceButtons(context.setup.enabled ? context.page.id : undefined))),
]);

definePageScreen("host.setupFoot", (context) => chatPart(startButton(context)));
definePageScreen("host.layoutFoot", (context) => chatPart(setupButton(context)));
