import { isSeating } from "../../engine/battle";
import type { View } from "../../presentation/gridless/names";
import { chaseInSight } from "../../presentation/gridless/prompts";
import { deployCommand } from "../../presentation/gridless/standing";
import type { Perspective } from "../../presentation/perspective";
import type { GridlessBattle } from "../../rules/gridless/state";
import { perspectiveOf } from "../combat/fight";
import type { FightContext, Handle, RuleSetPlugin, Section } from "../combat/plugins";
import { inBackground } from "../core/module";
import { boardFrameOf, sceneAround, type SetupContext } from "../scene/setup";
import { wantedBoxes } from "../sync/placement";
import type { Client } from "../ui/client";
import { boxHandles } from "./box-handles";
import { ChaseContest, startChase } from "./chases";
import { LayoutEditor } from "./layout-editor";
import { LayoutWindow, methodContext, openLayout } from "./layout-window";
import { confirmLeaving } from "./leaving";
import { makeObjects } from "./objects";

// A plugin is asked only about battles under the rules that it names.
const gridlessView = (view: Perspective): View => ({ ...view, battle: view.battle as GridlessBattle });

function panelFooter(client: Client, { fight, view: anyView }: FightContext): Section {
  const view = gridlessView(anyView);
  const { isGM } = view.viewer;
  const deploy =
    isGM && isSeating(view.battle) && deployCommand(view.battle, boardFrameOf(fight), wantedBoxes(client.mover, fight));
  const data = {
    mayChase: !chaseInSight(view) && !isSeating(view.battle),
    isGM,
    sceneId: fight.scene.id,
    deploy: deploy && deploy.places.length > 0 && deploy,
  };
  return { template: "gridless/panel", data };
}

/** In a fight there are none until the editor is opened, since a slip of the mouse would move a zone. */
function handlesOn(client: Client, editor: LayoutEditor, context: SetupContext): Handle[] {
  const { scene } = context;
  const isEditing = [...client.windows.opened].some((each) => each instanceof LayoutWindow && each.scene === scene);
  const isOffered = game.user.isGM && (isEditing || client.combats.fightsOn(scene).length === 0);
  return isOffered ? boxHandles(editor, context, isEditing) : [];
}

export function gridlessPlugin(client: Client): RuleSetPlugin {
  const editor = new LayoutEditor(client);
  const contest = new ChaseContest(client);
  const leaving = { isOpen: false };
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
    panelFooter: (context) => panelFooter(client, context),
    promptSection: ({ view }, { topic }) =>
      topic === "chase" ? { template: "gridless/chase", data: contest.context(gridlessView(view)) } : undefined,
    handles: (context) => handlesOn(client, editor, context),
    handlers: {
      editLayout: (control) => editor.editBy(control),
      openLayout: (control) => openLayout(client, editor, sceneAround(control)),
      resetLayout: (control) => editor.reset(control),
      browseForPicture: (control) => editor.browseForPicture(control),
      noteFormula: (input) => contest.noteFormula(input),
      rollContest: () => contest.roll(),
      rollForChase: (button) => contest.rollFor(button),
      makeObjects: (button) => makeObjects(client, sceneAround(button)),
      startChase: () => startChase(client),
    },
  };
}
