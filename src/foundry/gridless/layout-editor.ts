import type { LayoutEdit } from "../../authority/layout-history";
import type { Changes } from "../../authority/records";
import type { Result } from "../../engine/result";
import { setRegion } from "../../presentation/gridless/drafting";
import { editBetween } from "../../presentation/gridless/edit-kinds";
import { sceneChanges } from "../../presentation/gridless/following";
import { layoutOf, readLayout, type Layout } from "../../presentation/gridless/layout";
import { wordBareProblem } from "../../presentation/wording";
import { askToConfirm } from "../apps/dialogs";
import type { Fight } from "../combat/fight";
import { isTag } from "../core/dom";
import { notify, t } from "../core/module";
import { fightOnScene, historyOf, saveLayout, saveRecords } from "../scene/layouts";
import { isRemembered, rememberShape, withRegions } from "../scene/regions";
import { sceneAround, setupOf } from "../scene/setup";
import type { Client } from "../ui/client";
import { LAYOUT_EDITS, readControl } from "./layout-edits";

type Edit = (layout: Layout, scene: Scene) => void;

const RULES = "gridless";

const storedOn = (scene: Scene): unknown => setupOf(scene).layouts[RULES];

async function saveEdited(scene: Scene, edit: Edit, kind?: LayoutEdit["kind"]): Promise<Result<object>> {
  const read = readLayout(storedOn(scene));
  if (!read.ok) return read;
  edit(read.value, scene);
  const shown = (layout: unknown): Layout => layoutOf(withRegions(scene, layout));
  const made = editBetween(shown(storedOn(scene)), shown(read.value));
  return saveLayout(scene, RULES, read.value, { ...made, ...(kind && { kind }) });
}

/** The zone goes and its shape is remembered in one save. */
function deletionOf(scene: Scene, region: RegionDocument): Changes | undefined {
  const id = region.id ?? "";
  const opened = historyOf(scene, RULES);
  const layout = layoutOf(storedOn(scene));
  if (!opened.ok || !layout.regions.includes(id)) return undefined;
  setRegion(layout, id, false);
  return { ...rememberShape(scene, region), ...opened.history.record(layout, { kind: "delete", name: region.name }) };
}

/** Saves changes to scenes' layouts one at a time, since each starts from what the one before it saved. */
export class LayoutEditor {
  constructor(private readonly client: Client) {}

  /** `kind` is for an edit that cannot be told by its outcome. */
  async edit(scene: Scene | undefined, edit: Edit, kind?: LayoutEdit["kind"]): Promise<void> {
    if (scene) await this.inTurn(() => saveEdited(scene, edit, kind));
  }

  /** Makes the edit that a control's `data-edit` names. */
  editBy(control: HTMLElement): Promise<void> {
    const values = readControl(control);
    const edit = LAYOUT_EDITS[control.dataset.edit ?? ""];
    const names = control.closest("[data-row]")?.querySelector('[name="names"]');
    if (isTag(names, "input")) names.value = "";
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
    if (scene && (await askToConfirm(t("gridless.editor.resetQuestion"))))
      await this.inTurn(() => saveLayout(scene, RULES, undefined, { kind: "reset" }));
  }

  /** Gives the scene the terrain that the battle has set, or the layout that its Undo or Redo has gone to. */
  followBattle(fight: Fight): Promise<void> {
    return this.inTurn(() => saveRecords(fight.scene, sceneChanges(t, fightOnScene(fight))));
  }

  /** Deleting a zone's Region with Foundry's own controls is an edit of the layout too. */
  async regionDeleted(region: RegionDocument): Promise<void> {
    const scene = region.parent;
    if (scene) await this.inTurn(() => saveRecords(scene, deletionOf(scene, region)));
  }

  /** Foundry's own undo brings a Region back under its old id. */
  async regionCreated({ id, parent }: RegionDocument): Promise<void> {
    if (id && parent && isRemembered(parent, id)) await this.edit(parent, (layout) => setRegion(layout, id, true));
  }

  private async inTurn(save: () => Promise<Result<object>>): Promise<void> {
    const saved = await this.client.saves.add(save);
    if (!saved.ok) notify("error", wordBareProblem(t, saved.error));
  }
}
