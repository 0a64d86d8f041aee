import type { View } from "../../presentation/gridless/names";
import type { Perspective } from "../../presentation/perspective";
import type { GridlessBattle } from "../../rules/gridless/state";
import { perspectiveOf } from "../combat/fight";
import type { RuleSetPlugin } from "../combat/plugins";
import { inBackground } from "../core/module";
import { sceneAround } from "../scene/setup";
import type { Client } from "../ui/client";
import { ChaseContest, startChase } from "./chases";
import { LayoutEditor } from "./layout-editor";
import { methodContext, openLayout } from "./layout-window";
import { confirmLeaving } from "./leaving";
import { OneDialog } from "./one-dialog";

// A plugin is asked only about battles under the rules that it names.
const gridlessView = (view: Perspective): View => ({ ...view, battle: view.battle as GridlessBattle });

export function gridlessPlugin(client: Client): RuleSetPlugin {
  const editor = new LayoutEditor(client);
  const contest = new ChaseContest(client);
  const leaving = new OneDialog();
  const choosingParties = new OneDialog();
  Hooks.on("createRegion", (region, _options, userId) => {
    if (userId === game.user.id) inBackground(editor.regionCreated(region));
  });
  Hooks.on("deleteRegion", (region, _options, userId) => {
    if (userId === game.user.id) inBackground(editor.regionDeleted(region));
  });
  return {
    rules: ["gridless"],
    confirm: (fight, command) => confirmLeaving(client, leaving, fight, gridlessView(perspectiveOf(fight)), command),
    pushToHost: (fight) => editor.followBattle(fight),
    readyScene: () => ({ width: 2200, height: 1900 }),
    setupSection: (context) => ({ template: "gridless/method", data: methodContext(client, context) }),
    panelSection: ({ fight, view }) => ({
      template: "gridless/panel",
      data: { ...contest.context(gridlessView(view)), isGM: view.viewer.isGM, sceneId: fight.scene.id },
    }),
    handlers: {
      editLayout: (control) => editor.editBy(control),
      stepLayout: (control) => editor.stepBy(control),
      openLayout: (control) => openLayout(client, editor, sceneAround(control)),
      resetLayout: (control) => editor.reset(control),
      browseForPicture: (control) => editor.browseForPicture(control),
      noteFormula: (input) => contest.noteFormula(input),
      rollContest: () => contest.roll(),
      startChase: () => choosingParties.ask(() => startChase(client)),
    },
  };
}
