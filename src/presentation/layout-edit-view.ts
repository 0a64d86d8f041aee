import type { LayoutEdit, LayoutHistory, Way } from "../authority/layout-history";
import type { Translate } from "./perspective";

export interface LayoutStepButton {
  readonly way: Way;
  readonly label: string;
  readonly enabled: boolean;
  /** What it did, if the last change of the layout was its. */
  readonly news: string | undefined;
}

const WAYS = ["undo", "redo"] as const;

/** A phrase such as "deleting Hold". */
export function wordEdit(t: Translate, { kind, name, other, trait }: LayoutEdit): string {
  return t(`layoutEdit.kind.${kind}`, { name, other, trait: trait && t(`gridless.trait.${trait}`) });
}

/** What the GM is told after Undo or Redo. */
export function wordLayoutStep(t: Translate, way: Way, edit: LayoutEdit): string {
  return t(`layoutEdit.done.${way}`, { edit: wordEdit(t, edit) });
}

/** Undo and Redo, each with the edit that it is for. */
export function layoutStepButtons(t: Translate, history: LayoutHistory): LayoutStepButton[] {
  const { edit, undone } = history.latest;
  return WAYS.map((way) => {
    const step = history.next(way);
    const label = step ? t(`layoutEdit.button.${way}`, { edit: wordEdit(t, step.edit) }) : t(`tool.${way}`);
    const news = edit && undone === (way === "undo") ? wordLayoutStep(t, way, edit) : undefined;
    return { way, label, enabled: step !== undefined, news };
  });
}
