import { fromJson } from "../../../authority/records";
import { parse, refuse, type Result } from "../../../engine/result";
import { addressSchema, withEdit, type World } from "../../../presentation/any-system/edits";
import { descriptionForm, wordsForm } from "../../../presentation/any-system/form";
import {
  exportSettings,
  importSettings,
  MAX_SYSTEM_FILE_BYTES,
  MAX_SYSTEM_FILE_MEGABYTES,
  readDescription,
  readSettings,
  settingsRecords,
  type SystemSettings,
} from "../../../presentation/any-system/settings";
import { readOwnWords } from "../../../presentation/own-words";
import { wordBareProblem } from "../../../presentation/wording";
import { plainRangeText } from "../../../systems/range-meanings";
import { BattleWindow, singlePart, type WindowOptions, type WindowParts } from "../../apps/battle-window";
import { askToConfirm } from "../../apps/dialogs";
import { isTag } from "../../core/dom";
import { textOfFile } from "../../core/files";
import { MODULE_ID, notify, saveWorld, t, worldRecords } from "../../core/module";
import type { Client } from "../../ui/client";
import type { ActiveSystem } from "../active-system";
import { previewOf } from "./preview";

type Input = HTMLInputElement | HTMLSelectElement;

function valueOf(input: Input): unknown {
  if (isTag(input, "select")) return fromJson(input.value);
  return input.type === "checkbox" ? input.checked : input.value;
}

function worldNow(): World {
  const actors = game.actors.contents;
  return {
    actors,
    items: [...actors.flatMap((actor): unknown[] => actor.items.contents), ...game.items.contents],
    hpPathSetting: game.settings.get(MODULE_ID, "hpPath"),
  };
}

async function readFile(file: File): Promise<ReturnType<typeof importSettings>> {
  if (file.size > MAX_SYSTEM_FILE_BYTES) return refuse({ code: "fileTooLarge", limit: MAX_SYSTEM_FILE_MEGABYTES });
  return importSettings((await textOfFile(file)) ?? "");
}

/** Nothing is stored before Save: half a description, such as harm that does not count up yet, would fell every unit. */
export class SystemWindow extends BattleWindow {
  static override DEFAULT_OPTIONS: WindowOptions = {
    id: "battle-zones-system",
    window: { title: "BATTLEZONES.anySystem.title", icon: "fa-solid fa-dice-d20", resizable: true },
    position: { width: 800, height: 680, top: 40 },
    actions: {
      save: SystemWindow.save,
      revert: SystemWindow.revert,
      exportFile: SystemWindow.exportFile,
      discardUnreadable: SystemWindow.discardUnreadable,
    },
  };

  static override PARTS: WindowParts = singlePart("systems/any-system");

  /** It outlasts the window's closing, which a stray Escape can bring about. */
  private draft: SystemSettings | undefined;
  private previewed: string | undefined;
  private readonly added = new Map<string, string[]>();

  constructor(
    client: Client,
    private readonly system: ActiveSystem,
  ) {
    super(client);
  }

  private static save(this: SystemWindow, _event: PointerEvent, button: HTMLElement): Promise<void> {
    return this.unlessBusy(button, async () => {
      const { draft } = this;
      if (draft && readSettings(worldRecords()).ok) await saveWorld(settingsRecords(draft));
      if (this.draft === draft) this.draft = undefined;
      await this.close();
    });
  }

  private static revert(this: SystemWindow): void {
    this.draft = undefined;
    this.added.clear();
    this.edits.forgetAll();
    this.refresh();
  }

  /** What cannot be read is written as it is, so that it can be rescued. */
  private static exportFile(this: SystemWindow): void {
    const { id } = game.system;
    const shown = this.shown();
    const setting = game.settings.get(MODULE_ID, "hpPath");
    const text = shown.ok ? exportSettings(shown.value, id, setting) : JSON.stringify(worldRecords(), null, 1);
    foundry.utils.saveDataToFile(text, "application/json", `${MODULE_ID}-${id}.json`);
  }

  private static discardUnreadable(this: SystemWindow, _event: PointerEvent, button: HTMLElement): Promise<void> {
    return this.unlessBusy(button, async () => {
      if (!(await askToConfirm(t("anySystem.discardQuestion")))) return;
      const records = worldRecords();
      await saveWorld({
        ...(!readDescription(records).ok && { systemDescription: "" }),
        ...(!readOwnWords(records).ok && { ownWords: "" }),
      });
    });
  }

  private shown(): Result<{ value: SystemSettings }> {
    const stored = readSettings(worldRecords());
    return stored.ok && this.draft ? { ok: true, value: this.draft } : stored;
  }

  protected prepare(): object {
    const shown = this.shown();
    if (!shown.ok) return { problem: wordBareProblem(t, shown.error) };
    const { description, words } = shown.value;
    const common = { title: game.system.title, unsaved: this.draft !== undefined, words: wordsForm(t, words) };
    if (this.system.hasAdapter) return common;
    return {
      ...common,
      form: descriptionForm(t, description, worldNow(), this.added),
      preview: previewOf(this.system, description, this.previewed),
    };
  }

  protected override async onChange(group: string, input: HTMLElement): Promise<void> {
    if (!isTag(input, "input", "select")) return;
    if (group === "describe") this.edit(input);
    if (group === "preview") this.previewed = String(valueOf(input));
    if (group === "addText") this.addText(input);
    if (group === "import" && isTag(input, "input")) await this.importFile(input);
  }

  private edit(input: Input): void {
    const shown = this.shown();
    const address = parse(addressSchema, fromJson(input.name), "field");
    if (!shown.ok || !address.ok) return;
    const next = withEdit(shown.value, address.value, valueOf(input), worldNow());
    if (next.ok) this.draft = next.value;
    else notify("error", wordBareProblem(t, next.error));
  }

  private addText(input: Input): void {
    const text = plainRangeText(input.value);
    if (text) this.added.set(input.name, [...(this.added.get(input.name) ?? []), text]);
    input.value = "";
  }

  private async importFile(input: HTMLInputElement): Promise<void> {
    const file = input.files?.[0];
    const imported = file && (await readFile(file));
    // Choosing the same file again must count as a change.
    input.value = "";
    if (!imported) return;
    if (!imported.ok) return notify("error", wordBareProblem(t, imported.error));
    const { settings, system } = imported;
    const isWanted = system === game.system.id || (await askToConfirm(t("anySystem.otherSystem", { system })));
    if (!isWanted) return;
    this.draft = settings;
    notify("info", t("anySystem.imported"));
  }
}
