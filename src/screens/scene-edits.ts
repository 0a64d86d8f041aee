import { LayoutHistory, type LayoutEdit, type Way } from "../authority/layout-history";
import type { Battle } from "../engine/battle";
import { refuse, type Result } from "../engine/result";
import { isMethodBarred } from "../presentation/gridless/layout";
import { wordEdit } from "../presentation/gridless/words";
import { battleSetup } from "../presentation/scene-setup";
import { createBattle, execute, type Command } from "../rules";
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

/** Whether a running fight locks the layout's history. Only a Gridless fight follows edits of its scene. */
const isLocked = (rules: string, { battles }: SceneOnTable): boolean =>
  rules !== "gridless" && battles.some((battle) => battle.rules === rules);

/** Undo and Redo for the scene's layout. Neither takes a step that a running fight could not follow. */
export function historyRow({ t, scene }: SceneTable): Parts {
  const { rules } = scene.setup;
  const opened = LayoutHistory.open(scene.records, rules);
  if (!opened.ok || isLocked(rules, scene)) return undefined;
  const step = (way: Way): Effect =>
    editHistory(rules, (history, now) => {
      const made = isLocked(rules, now) ? refuse({ code: "layoutHeld" }) : history.step(way);
      if (!made.ok) return made;
      if (rules === "gridless" && now.battles.some((battle) => isMethodBarred(battle, made.layout)))
        return refuse({ code: "methodLocked" });
      return { ...made, news: t(`layoutEdit.done.${way}`, { edit: wordEdit(t, made.edit) }) };
    });
  const buttonFor = (way: Way, icon: string): Parts => {
    const next = opened.history.next(way);
    const label = next ? t(`layoutEdit.button.${way}`, { edit: wordEdit(t, next.edit) }) : t(`tool.${way}`);
    const stamp = `${rules} ${opened.history.version}`;
    return button({ key: way, label, icon, disabled: !next, stamp, onPress: () => step(way) });
  };
  return row(buttonFor("undo", "rotate-left"), buttonFor("redo", "rotate-right"));
}
