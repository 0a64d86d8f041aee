import { ask, type Action } from "../../screens/actions";
import { boxed, button, section, words, type Part } from "../../screens/parts";
import { defineScreen } from "../../screens/screen";
import { t } from "../core/module";
import {
  hasTokenBarLimit,
  isMidiCalculatingCover,
  isMidiCheckingFlanks,
  isNotYourTurnWatching,
  liftTokenBarLimit,
  settingOf,
  switchOffNotYourTurn,
} from "../neighbours";
import { contextOf } from "../scene/setup";
import { letTokensThrough, wallsOnBoard } from "./walls";

// What on a scene, or in other modules, gets in the way of a fight.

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
  return [
    hasTokenBarLimit(scene, "combat") && fixable("tokenBarTurns", () => liftTokenBarLimit(scene, "combat")),
    hasTokenBarLimit(scene, "none") && fixable("tokenBarHold", () => liftTokenBarLimit(scene, "none")),
    isNotYourTurnWatching() && fixable("notYourTurn", switchOffNotYourTurn),
    !!settingOf("monks-combat-details", "hide-until-turn") && boxed(words(t("tableCheck.hiddenUntilTurn.text"))),
    isMidiCalculatingCover() && boxed(words(t("tableCheck.midiCover.text"))),
    isMidiCheckingFlanks() && boxed(words(t("tableCheck.midiFlanking.text"))),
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
