import type { LayoutEdit, LayoutHistory, Way } from "../authority/layout-history";
import type { Battle } from "../engine/battle";
import { refuse } from "../engine/result";
import { isMethodBarred } from "./gridless/layout";
import type { Translate } from "./perspective";

/** A phrase such as "deleting Hold". */
export function wordEdit(t: Translate, { kind, name, other, trait }: LayoutEdit): string {
  return t(`layoutEdit.kind.${kind}`, { name, other, trait: trait && t(`gridless.trait.${trait}`) });
}

/** What the GM is told after Undo or Redo. */
export function wordLayoutStep(t: Translate, way: Way, edit: LayoutEdit): string {
  return t(`layoutEdit.done.${way}`, { edit: wordEdit(t, edit) });
}

/** Whether a running fight locks the layout's history. Only a Gridless fight follows edits of its scene. */
export const isLayoutLocked = ({ rules }: LayoutHistory, battles: readonly Battle[]): boolean =>
  rules !== "gridless" && battles.some((battle) => battle.rules === rules);

/** Undoes or redoes a layout edit, unless a running fight could not follow it. */
export function stepLayoutHistory(
  battles: readonly Battle[],
  history: LayoutHistory,
  way: Way,
): ReturnType<LayoutHistory["step"]> {
  if (isLayoutLocked(history, battles)) return refuse({ code: "layoutHeld" });
  const step = history.step(way);
  const isBarred = step.ok && history.rules === "gridless" && battles.some((each) => isMethodBarred(each, step.layout));
  return isBarred ? refuse({ code: "methodLocked" }) : step;
}
