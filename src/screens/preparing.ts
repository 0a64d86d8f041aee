import { changeSetup } from "../authority/scene-setup";
import { presenterOf } from "../presentation/presenters";
import { editScene, type Effect, type SceneOnTable } from "./actions";
import { opener, row, type Part } from "./parts";
import { defineScreen, onDemand, type SceneTable } from "./screen";

/** `changesOf` gives the fields of the scene's setup that are to change. */
export const editSetup = (changesOf: (scene: SceneOnTable) => object): Effect =>
  editScene((scene) => changeSetup(scene.records, changesOf(scene)));

export const libraryButton = ({ t }: SceneTable): Part =>
  opener(onDemand("library"), { label: t("library.open"), icon: "map" });

/** The ways to prepare a scene under any rules. */
export function preparingRow(table: SceneTable): Part {
  const { t, scene } = table;
  const terrain = opener(onDemand("terrain"), { label: t("terrain.title"), icon: "mountain" });
  return row(libraryButton(table), presenterOf(scene.battles[0] ?? scene.setup).terrain && terrain);
}

export const preparingScreen = defineScreen({ name: "preparing", scope: "scene", draft: {} }, (table) => ({
  parts: preparingRow(table),
}));
