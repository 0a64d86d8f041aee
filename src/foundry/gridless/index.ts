import type { Battle } from "../../engine/battle";
import { boardOf, followLayout } from "../../presentation/gridless/layout";
import type { View } from "../../presentation/gridless/names";
import { placeAt } from "../../presentation/gridless/plots";
import type { Perspective } from "../../presentation/perspective";
import { centreOf } from "../../presentation/shapes";
import { AWAY } from "../../rules/gridless/board";
import { placesOf } from "../../rules/gridless/places";
import type { GridlessBattle } from "../../rules/gridless/state";
import { askToConfirm } from "../apps/battle-window";
import { extend } from "../extensions";
import { perspectiveOf } from "../fights";
import { t } from "../module";
import { boardFrameOf } from "../scenes";
import { boxOf } from "../sync/tokens";
import { chaseContext, noteFormula, rollContest, startChase } from "./chases";
import { browseForPicture, editBy, saveLayout, sceneAround } from "./editing";
import { methodContext, openLayout } from "./layout-window";
import { confirmLeaving } from "./leaving";
import { withRegions } from "./regions";

// An extension is asked only about battles under the rules that it names.
const gridless = (battle: Battle): GridlessBattle => battle as GridlessBattle;
const gridlessView = (view: Perspective): View => ({ ...view, battle: gridless(view.battle) });

async function resetLayout(control: HTMLElement): Promise<void> {
  const scene = sceneAround(control);
  if (scene && (await askToConfirm(t("gridless.editor.resetQuestion")))) await saveLayout(scene, undefined);
}

export function registerGridless(): void {
  extend({
    rules: ["gridless"],
    boardFrame: ({ scene }, { layout }) => ({ layout: withRegions(scene, layout) }),
    setup: (context) => ({ board: boardOf(boardFrameOf(context).layout) }),
    upkeep: (fight) => followLayout(gridless(fight.battle), boardFrameOf(fight).layout),
    confirm: (fight, command) => confirmLeaving(fight, gridlessView(perspectiveOf(fight)), command),

    /** A latecomer joins where its token was put down. */
    recruit(context, token, battle) {
      if (!battle?.round) return {};
      const { board } = gridless(battle);
      const at = placeAt(boardFrameOf(context), board.method, centreOf(boxOf(token)));
      return { at: placesOf(board).has(at) ? at : AWAY };
    },

    readyScene: () => ({ width: 2200, height: 1900 }),
    setupSection: (context) => ({ template: "gridless/method", data: methodContext(context) }),
    panelSection: ({ fight, view }) => ({
      template: "gridless/panel",
      data: { ...chaseContext(gridlessView(view)), isGM: view.viewer.isGM, sceneId: fight.scene.id },
    }),

    handlers: {
      editLayout: editBy,
      openLayout: (control) => openLayout(sceneAround(control)),
      resetLayout,
      browseForPicture,
      noteFormula,
      rollContest,
      startChase,
    },
  });
}
