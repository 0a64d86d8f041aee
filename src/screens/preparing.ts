import { presenterOf } from "../presentation/presenters";
import { open } from "./actions";
import { libraryScreen } from "./library";
import { button, row } from "./parts";
import { defineScreen } from "./screen";
import { terrainScreen } from "./terrain";

/** The ways to prepare a scene under any rules. */
export const preparingScreen = defineScreen({ name: "preparing", scope: "scene", draft: {} }, ({ t, scene }) => ({
  parts: row(
    button({ key: "library", label: t("library.open"), icon: "map", onPress: () => open(libraryScreen()) }),
    presenterOf(scene.battles[0] ?? scene.setup).terrain &&
      button({ key: "terrain", label: t("terrain.title"), icon: "mountain", onPress: () => open(terrainScreen()) }),
  ),
}));
