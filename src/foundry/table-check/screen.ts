import { boundsOf } from "../../presentation/polygons";
import { presenterOf } from "../../presentation/presenters";
import { cornersOf, inset, type Point, type Rect, type Shape } from "../../presentation/shapes";
import { ask, type Action } from "../../screens/actions";
import { boxed, button, section, words, type Part } from "../../screens/parts";
import { defineScreen } from "../../screens/screen";
import { t } from "../core/module";
import { changeSetting, modeOf, NOT_YOUR_TURN, ownModeOf, settingOf, TOKEN_BAR } from "../neighbours";
import { boardFrameOf, contextOf, type SetupContext } from "../scene/setup";

// What on a scene, or in other modules, gets in the way of a fight.

function pointsOf(shape: Shape): readonly Point[] {
  if (shape.kind === "text") return [];
  return shape.kind === "path" ? shape.points : cornersOf(shape);
}

/** The box round the board as it is drawn, less a rim where a wall can only enclose it. */
function boardArea(context: SetupContext): Rect {
  const boardFrame = boardFrameOf(context);
  const drawn = presenterOf(context.setup).draw(boardFrame, t, null).flatMap(pointsOf);
  return inset(drawn.length > 0 ? boundsOf(drawn) : boardFrame.frame, boardFrame.cell / 4);
}

/** A wall misses the area if it lies wholly to one side, or has all four corners on one side of itself. */
function crosses([x1, y1, x2, y2]: WallDocument["c"], area: Rect): boolean {
  if (Math.max(x1, x2) < area.x || Math.min(x1, x2) > area.x + area.width) return false;
  if (Math.max(y1, y2) < area.y || Math.min(y1, y2) > area.y + area.height) return false;
  const sides = cornersOf(area).map(({ x, y }) => Math.sign((x2 - x1) * (y - y1) - (y2 - y1) * (x - x1)));
  return new Set(sides).size > 1;
}

function blocksMovement({ move, door, ds }: WallDocument): boolean {
  const isOpenDoor = door !== CONST.WALL_DOOR_TYPES.NONE && ds === CONST.WALL_DOOR_STATES.OPEN;
  return move !== CONST.WALL_MOVEMENT_TYPES.NONE && !isOpenDoor;
}

function wallsOnBoard(context: SetupContext): WallDocument[] {
  const blocking = context.scene.walls.filter(blocksMovement);
  if (blocking.length === 0) return [];
  const area = boardArea(context);
  return blocking.filter(({ c }) => crosses(c, area));
}

async function letTokensThrough(scene: Scene, walls: readonly WallDocument[]): Promise<void> {
  // One may have been deleted while the GM was being asked.
  const remaining = walls.filter(({ id }) => scene.walls.has(id ?? ""));
  const changes = remaining.map(({ id }) => ({ _id: id, move: CONST.WALL_MOVEMENT_TYPES.NONE }));
  await scene.updateEmbeddedDocuments("Wall", changes);
}

/** Monk's TokenBar's modes "No Movement" and "Combat Turn". Neither applies to a GM. */
type Limit = "none" | "combat";

const playersTokens = (scene: Scene): TokenDocument[] => scene.tokens.filter(({ actor }) => !!actor?.hasPlayerOwner);

/** Whether the limit is in force on the scene, or will be once a combat starts. */
function hasTokenBarLimit(scene: Scene, limit: Limit): boolean {
  if (limit === "combat" && settingOf(TOKEN_BAR, "change-to-combat") === true) return true;
  return settingOf(TOKEN_BAR, "movement") === limit || playersTokens(scene).some((token) => modeOf(token) === limit);
}

async function liftTokenBarLimit(scene: Scene, limit: Limit): Promise<void> {
  if (limit === "combat" && settingOf(TOKEN_BAR, "change-to-combat") === true)
    await changeSetting(TOKEN_BAR, "change-to-combat", false);
  if (settingOf(TOKEN_BAR, "movement") === limit) await changeSetting(TOKEN_BAR, "movement", "free");
  const limited = playersTokens(scene).filter((token) => ownModeOf(token) === limit);
  await Promise.all(limited.map((token) => token.update({ flags: { [TOKEN_BAR]: { movement: null } } } as object)));
}

/** Not Your Turn's settings for user roles 1 to 4. In each, 0 is off. */
const ROLE_SETTINGS = ["BlockPlayer", "BlockTrusted", "BlockAssistant", "BlockGM"];

function isNotYourTurnWatching(): boolean {
  const watches = (role: number): boolean => !!settingOf(NOT_YOUR_TURN, ROLE_SETTINGS[role - 1] ?? "");
  return settingOf(NOT_YOUR_TURN, "enable") === true && game.users.some(({ role }) => watches(role));
}

/** Uses Not Your Turn's main toggle, which keeps the GM's setting for each role. */
const switchOffNotYourTurn = (): Promise<unknown> => changeSetting(NOT_YOUR_TURN, "enable", false);

/** Whether one of Midi-QOL's optional rules is set, and not to `off`. It keeps nearly all of its settings in one object. */
function isMidiUsing(path: string, off?: string): boolean {
  const value: unknown = foundry.utils.getProperty(Object(settingOf("midi-qol", "ConfigSettings")), path);
  return Boolean(value) && value !== off;
}

type Fixable = "tokenBarTurns" | "tokenBarHold" | "notYourTurn" | "walls" | "vision";

/** `question` is asked first, for a change that cannot simply be switched back. */
function fixable(key: Fixable, fix: () => Promise<unknown>, question?: string, count?: number): Part {
  const onPress = (): Action => [question !== undefined && ask(question), async () => void (await fix())];
  const label = t(`tableCheck.${key}.mend`);
  return boxed(words(t(`tableCheck.${key}.text`, { count })), button({ key, label, onPress }));
}

function conflictsOn(scene: Scene): Part[] {
  const walls = wallsOnBoard(contextOf(scene));
  const count = walls.length;
  const levels = game.release.generation < 14 ? 1 : Number(foundry.utils.getProperty(scene, "levels.size"));
  const isMidiFlanking = isMidiUsing("optionalRulesEnabled") && isMidiUsing("optionalRules.checkFlanking", "off");
  return [
    hasTokenBarLimit(scene, "combat") && fixable("tokenBarTurns", () => liftTokenBarLimit(scene, "combat")),
    hasTokenBarLimit(scene, "none") && fixable("tokenBarHold", () => liftTokenBarLimit(scene, "none")),
    isNotYourTurnWatching() && fixable("notYourTurn", switchOffNotYourTurn),
    !!settingOf("monks-combat-details", "hide-until-turn") && boxed(words(t("tableCheck.hiddenUntilTurn.text"))),
    isMidiUsing("optionalRules.coverCalculation", "none") && boxed(words(t("tableCheck.midiCover.text"))),
    isMidiFlanking && boxed(words(t("tableCheck.midiFlanking.text"))),
    count > 0 &&
      fixable("walls", () => letTokensThrough(scene, walls), t("tableCheck.walls.question", { count }), count),
    scene.tokenVision && fixable("vision", () => scene.update({ tokenVision: false }), t("tableCheck.vision.question")),
    levels > 1 && boxed(words(t("tableCheck.levels.text", { count: levels }))),
  ].flatMap((found) => found || []);
}

export const tableCheckScreen = defineScreen({ name: "tableCheck", scope: "scene", draft: {} }, (table) => {
  const scene = game.scenes.get(table.scene.id);
  const found = scene ? conflictsOn(scene) : [];
  const shown = found.length > 0 ? found : words(t("tableCheck.none"), "note");
  return { parts: section({ layout: "column", region: "table-check", title: t("tableCheck.title") }, shown) };
});
