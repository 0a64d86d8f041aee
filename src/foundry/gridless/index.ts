import type { View } from "../../presentation/gridless/names";
import type { Perspective } from "../../presentation/perspective";
import type { GridlessBattle } from "../../rules/gridless/state";
import { perspectiveOf } from "../combat/fight";
import type { RuleSetPlugin } from "../combat/plugins";
import { sceneAround } from "../scene/setup";
import type { Client } from "../ui/client";
import { ChaseContest, startChase } from "./chases";
import { LayoutEditor } from "./layout-editor";
import { methodContext, openLayout } from "./layout-window";
import { confirmLeaving } from "./leaving";

// A plugin is asked only about battles under the rules that it names.
const gridlessView = (view: Perspective): View => ({ ...view, battle: view.battle as GridlessBattle });

export function gridlessPlugin(client: Client): RuleSetPlugin {
  const editor = new LayoutEditor();
  const contest = new ChaseContest(client);
  return {
    rules: ["gridless"],
    confirm: (fight, command) => confirmLeaving(client, fight, gridlessView(perspectiveOf(fight)), command),
    readyScene: () => ({ width: 2200, height: 1900 }),
    setupSection: (context) => ({ template: "gridless/method", data: methodContext(client, context) }),
    panelSection: ({ fight, view }) => ({
      template: "gridless/panel",
      data: { ...contest.context(gridlessView(view)), isGM: view.viewer.isGM, sceneId: fight.scene.id },
    }),
    handlers: {
      editLayout: (control) => editor.editBy(control),
      openLayout: (control) => openLayout(client, editor, sceneAround(control)),
      resetLayout: (control) => editor.reset(control),
      browseForPicture: (control) => editor.browseForPicture(control),
      noteFormula: (input) => contest.noteFormula(input),
      rollContest: () => contest.roll(),
      startChase: () => startChase(client),
    },
  };
}
