import { DEFAULT_SETUP, MIN_FRAME_SIZE } from "../../authority/scene-setup";
import { refuse } from "../../engine/result";
import { boundsOf } from "../../presentation/polygons";
import { needsInitiative } from "../../presentation/rules-view";
import { optionsInForce } from "../../presentation/scene-setup";
import { clamp, percentOf, type Rect } from "../../presentation/shapes";
import { editWorld, type Action } from "../../screens/actions";
import { button, choice, opener, row, section, section as group, tick, words } from "../../screens/parts";
import { editSetup, libraryButton } from "../../screens/preparing";
import { defineScreen } from "../../screens/screen";
import { setupScreen } from "../../screens/setup";
import { link } from "../chat/links";
import { button as linkButton, line, slip, type Content, type Html } from "../chat/widgets";
import { reportButton } from "../closing";
import { BARS, chosenBar, fightOn } from "../fight";
import { markersScreen } from "../markers";
import { outlinesOf } from "../outlines";
import { pageBounds, pageContextOf, type PageContext } from "../pages";
import { eraseBoard, isBoardDrawn } from "../sync/drawing";
import { lastSeen } from "../sync/host-view";
import { nameOfToken, sendToken, tokenOn } from "../sync/tokens";
import { t } from "../text";
import { entriesOn, excludeTurnMarkers, leftOutOn, setLeftOut } from "../tracker/lineup";
import { opening, pageLink, referenceButtons } from "./controls";
import { chatPart, definePageScreen, screenLink } from "./screen-card";

// Leaving tokens of the tracker out of the fight.

const TOKENS_PER_ROW = 3;

const tokensOf = (context: PageContext, ids: readonly string[]): Roll20.Graphic[] =>
  [...new Set(ids)].flatMap((id) => tokenOn(context, id) ?? []);

const listedIds = (context: PageContext): string[] => entriesOn(context).map(({ id }) => id);

/** A token that was never meant to fight goes back to where it stood before it was seated. */
function setFighting(context: PageContext, tokens: readonly Roll20.Graphic[], fights: boolean): Action {
  if (tokens.length === 0) return refuse({ code: "selectTokens" });
  return () => {
    const [fight, leftOut] = [fightOn(context.page.id), leftOutOn(context)];
    for (const token of tokens) {
      const home = !fights && !leftOut.has(token.id) && fight && lastSeen(fight, token.id)?.home;
      if (home) sendToken(token, home);
    }
    const ids = tokens.map(({ id }) => id);
    return void setLeftOut(context, ids, !fights);
  };
}

/** Every token of the tracker and of the fight, ticked if it takes part. */
const rosterScreen = defineScreen(
  { name: "leaveOut", scope: "scene", draft: {}, window: { icon: "users" } },
  ({ scene: { id, battles, selected } }) => {
    const found = pageContextOf(id);
    if (!found.ok) return found;
    const { context } = found;
    excludeTurnMarkers(context, battles[0]);
    const leftOut = leftOutOn(context);
    const units = battles.flatMap(({ units }) => units.map(({ id }) => id));
    const ticks = tokensOf(context, [...listedIds(context), ...units, ...leftOut])
      .sort((a, b) => nameOfToken(a).localeCompare(nameOfToken(b)))
      .map((token) => {
        const onChange = (fights: boolean): Action => setFighting(context, [token], fights);
        return tick({ key: token.id, label: nameOfToken(token), value: !leftOut.has(token.id), onChange });
      });
    const rows = ticks.flatMap((_, index) =>
      index % TOKENS_PER_ROW ? [] : row(ticks.slice(index, index + TOKENS_PER_ROW)),
    );
    const foot = (["leaveSelected", "bringSelected"] as const).map((key) => {
      const onPress = (): Action => setFighting(context, tokensOf(context, selected), key === "bringSelected");
      return button({ key, label: t(`roll20.roster.${key}`), onPress });
    });
    return { parts: [words(t("roll20.roster.how"), "note"), section({ layout: "tiles" }, rows)], foot };
  },
);

export const leaveOutButton = (context: PageContext): Html =>
  linkButton(opening(t("roll20.leaveOut")), screenLink(context, rosterScreen()));

export function rosterNotice(context: PageContext, key: "leftOut" | "markers", ids: readonly string[]): Content {
  if (ids.length === 0) return undefined;
  const names = tokensOf(context, ids).map(nameOfToken).join(", ");
  const change = linkButton(opening(t("roll20.roster.change")), screenLink(context, rosterScreen()), "quiet");
  return slip(line(t(`roll20.roster.${key}`, { names })), line(change));
}

export function leftOutNotice(context: PageContext): Content {
  const leftOut = leftOutOn(context);
  const ids = listedIds(context).filter((id) => leftOut.has(id));
  return rosterNotice(context, "leftOut", ids);
}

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
