import { LayoutHistory, type LayoutEdit, type Way } from "../authority/layout-history";
import type { Battle } from "../engine/battle";
import type { Result } from "../engine/result";
import { isLayoutLocked, stepLayoutHistory, wordEdit, wordLayoutStep } from "../presentation/layout-edit-view";
import { battleSetup } from "../presentation/scene-setup";
import { createBattle, execute } from "../rules";
import type { Command } from "../rules/rule-sets";
import { editScene, send, type Edited, type Effect, type SceneOnTable } from "./actions";
import { button, row, type Parts } from "./parts";
import type { SceneTable } from "./screen";

// What the screens that prepare a scene have in common.

/** The running battle. Between fights it is one with no units, so that the engine judges the preparations too. */
export function battleOn({
  battles: [battle],
  setup,
  boardFrame,
  defaultOptions,
}: SceneOnTable): Result<{ battle: Battle }> {
  return battle ? { ok: true, battle } : createBattle(battleSetup(setup, boardFrame, [], defaultOptions));
}

/** An edit of the scene's layout under those rules. It goes through the layout's history, so that it can be undone. */
export function editHistory(rules: string, edit: (history: LayoutHistory, scene: SceneOnTable) => Edited): Effect {
  return editScene((scene) => {
    const opened = LayoutHistory.open(scene.records, rules);
    return opened.ok ? edit(opened.history, scene) : opened;
  });
}

/** In a fight the command is a step of it. Between fights `keep` makes its outcome an edit of the scene's layout. */
export function changeBoard(
  { fight }: SceneTable,
  command: Command,
  keep: (after: Battle, layout: unknown) => { layout: unknown; edit: LayoutEdit },
): Effect {
  if (fight) return send(command);
  return editScene((scene) => {
    const before = battleOn(scene);
    const after = before.ok ? execute(before.battle, command) : before;
    if (!after.ok) return after;
    const opened = LayoutHistory.open(scene.records, after.battle.rules);
    if (!opened.ok) return opened;
    const { layout, edit } = keep(after.battle, opened.history.layout);
    return { ok: true, changes: opened.history.record(layout, edit) };
  });
}

/** Undo and Redo for the scene's layout. */
export function historyRow({ t, scene: { records, setup, battles } }: SceneTable): Parts {
  const opened = LayoutHistory.open(records, setup.rules);
  if (!opened.ok) return undefined;
  const { history } = opened;
  if (isLayoutLocked(history, battles)) return undefined;
  const buttonFor = (way: Way, icon: string): Parts => {
    const next = history.next(way);
    const label = next ? t(`layoutEdit.button.${way}`, { edit: wordEdit(t, next.edit) }) : t(`tool.${way}`);
    const edit = editHistory(setup.rules, (latest, now) => {
      const made = stepLayoutHistory(now.battles, latest, way);
      return made.ok ? { ...made, news: wordLayoutStep(t, way, made.edit) } : made;
    });
    const stamp = `${setup.rules} ${history.version}`;
    return button({ key: way, label, icon, disabled: !next, stamp, onPress: () => edit });
  };
  return row(buttonFor("undo", "rotate-left"), buttonFor("redo", "rotate-right"));
}
