import type { Result } from "../../engine/result";
import { readLayout, type Layout } from "../../presentation/gridless/layout";
import { wordBareProblem } from "../../presentation/wording";
import { askToConfirm } from "../apps/dialogs";
import { notify, t } from "../core/module";
import { saveSetup, sceneAround, setupOf } from "../scene/setup";
import { LAYOUT_EDITS, readControl } from "./layout-edits";

type Edit = (layout: Layout, scene: Scene) => void;

function saveLayout(scene: Scene, layout: Layout | undefined): Promise<Result<object>> {
  return saveSetup(scene, { layouts: { ...setupOf(scene).layouts, gridless: layout } });
}

async function saveEdited(scene: Scene, edit: Edit): Promise<void> {
  const read = readLayout(setupOf(scene).layouts.gridless);
  if (read.ok) edit(read.value, scene);
  const saved = read.ok ? await saveLayout(scene, read.value) : read;
  if (!saved.ok) notify("error", wordBareProblem(t, saved.error));
}

/** Saves changes to scenes' layouts one at a time, since each starts from what the one before it saved. */
export class LayoutEditor {
  private lastEdit: Promise<unknown> = Promise.resolve();

  async edit(scene: Scene | undefined, edit: Edit): Promise<void> {
    if (!scene) return;
    const saving = this.lastEdit.then(() => saveEdited(scene, edit));
    this.lastEdit = saving.catch(() => undefined);
    await saving;
  }

  /** Makes the edit that a control's `data-edit` names. */
  editBy(control: HTMLElement): Promise<void> {
    const values = readControl(control);
    const edit = LAYOUT_EDITS[control.dataset.edit ?? ""];
    return this.edit(sceneAround(control), (layout, scene) => edit?.(layout, values, scene));
  }

  browseForPicture(control: HTMLElement): Promise<unknown> {
    const scene = sceneAround(control);
    const values = readControl(control);
    const callback = (value: string): unknown =>
      this.edit(scene, (layout, edited) => LAYOUT_EDITS.picture?.(layout, { ...values, value }, edited));
    return new foundry.applications.apps.FilePicker.implementation({ type: "image", callback }).browse();
  }

  async reset(control: HTMLElement): Promise<void> {
    const scene = sceneAround(control);
    if (scene && (await askToConfirm(t("gridless.editor.resetQuestion")))) await saveLayout(scene, undefined);
  }
}
