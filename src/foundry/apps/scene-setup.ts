import { ENFORCEMENTS } from "../../authority/permission";
import { DIRECTIONS, type SceneSetup } from "../../authority/scene-setup";
import type { Result } from "../../engine/result";
import type { OptionField } from "../../presentation/controls";
import { presenterOf } from "../../presentation/presenters";
import { withOption } from "../../presentation/scene-setup";
import { wordBareProblem } from "../../presentation/wording";
import { RULE_SETS } from "../../rules/rule-sets";
import { preparingScreen } from "../../screens/preparing";
import { newBattle, sceneOptions } from "../combat/new-battle";
import { isTag } from "../core/dom";
import { asFlags, notify, t } from "../core/module";
import { Sequence } from "../core/sequence";
import { loadFromFile, saveToFile } from "../runner/battle-files";
import { saveSetup, setupOf, setupProblem } from "../scene/setup";
import type { Client } from "../ui/client";
import { BattleWindow, renderSections, singlePart, type WindowOptions, type WindowParts } from "./battle-window";
import { askToConfirm } from "./dialogs";
import { createReadyScene, offerToActivate, setupToCarry } from "./ready-scene";
import { screenSection } from "./screen-window";

type Input = HTMLInputElement | HTMLSelectElement;

function entriesOf(prefix: string, values: readonly (string | number)[], chosen: unknown): object[] {
  return values.map((value) => ({
    json: JSON.stringify(value),
    label: t(`${prefix}.${value}`),
    selected: value === chosen,
  }));
}

function fieldOf({ name, initial, choices, min, max }: OptionField, value: unknown): object {
  return {
    group: "option",
    name,
    value,
    min,
    max,
    label: t(`option.${name}.label`),
    hint: t(`option.${name}.hint`),
    entries: choices && entriesOf(`option.${name}`, choices, value),
    type: typeof initial === "boolean" ? "checkbox" : typeof initial === "string" ? "text" : "number",
    required: typeof initial === "number",
  };
}

function switchField(setup: SceneSetup, name: "skipDownNpcs" | "followsElevation" | "resultsOnly"): object {
  const words = { label: t(`setup.${name}`), hint: t(`setup.${name}Hint`) };
  return { group: "setup", name, type: "checkbox", value: setup[name], ...words };
}

function valueOf(input: Input): unknown {
  if (isTag(input, "select")) return JSON.parse(input.value);
  if (input.type === "checkbox") return input.checked;
  if (input.type === "text") return input.value;
  return input.value === "" ? null : Number(input.value);
}

function changeOf(setup: SceneSetup, group: string, name: string, value: unknown): Record<string, unknown> {
  if (group === "frame") return { frame: { ...setup.frame, [name]: value } };
  if (group === "option") return withOption(setup, setup.rules, name, value);
  return { [name]: value };
}

function report(result: Result<object>): void {
  if (!result.ok && result.error.code !== "cancelled") notify("error", wordBareProblem(t, result.error));
}

/** Every change is saved at once, so the overlay is its preview. Sections find the scene in `[data-scene]`. */
class SetupWindow extends BattleWindow {
  static override DEFAULT_OPTIONS: WindowOptions = {
    classes: ["battle-zones-setup"],
    window: { title: "BATTLEZONES.setup.title", icon: "fa-solid fa-chess-rook" },
    position: { width: 440, height: "auto", top: 40, left: 90 },
    actions: {
      readyScene: SetupWindow.readyScene,
      exportSetup: SetupWindow.exportSetup,
      resetSetup: SetupWindow.resetSetup,
    },
  };

  static override PARTS: WindowParts = singlePart("scene-setup");

  private readonly saves = new Sequence();

  constructor(
    client: Client,
    private readonly scene: Scene,
  ) {
    super(client, { id: `battle-zones-setup-${scene.id}` });
  }

  private static readyScene(this: SetupWindow, _event: PointerEvent, button: HTMLElement): Promise<void> {
    return this.unlessBusy(button, async () => {
      const scene = await this.saves.add(() => createReadyScene(this.client.plugins, setupToCarry(this.scene)));
      if (!scene) return;
      await this.close();
      await offerToActivate(scene);
    });
  }

  private static exportSetup(this: SetupWindow): void {
    saveToFile(this.scene);
  }

  private static async resetSetup(this: SetupWindow): Promise<void> {
    if (await askToConfirm(t("setup.resetQuestion"))) await this.scene.update(asFlags({ setup: "" }));
  }

  protected override isWanted(): boolean {
    return game.scenes.has(this.scene.id ?? "");
  }

  protected async prepare(): Promise<object> {
    const { scene } = this;
    const { plugins, combats } = this.client;
    const problem = setupProblem(scene);
    if (problem) return { problem: wordBareProblem(t, problem) };
    const setup = setupOf(scene);
    const options = sceneOptions(plugins, setup);
    const hasTerrain = presenterOf(setup).terrain !== undefined;
    const trial = newBattle(plugins, { scene, setup }, []);
    const menu = (name: "rules" | "enforcement" | "direction", prefix: string, values: readonly string[]): object => ({
      group: "setup",
      name,
      label: t(`setup.${name}`),
      entries: entriesOf(prefix, values, setup[name]),
    });
    return {
      sceneId: scene.id,
      sceneName: scene.name,
      enabled: setup.enabled,
      running: combats.runnersOn(scene).length > 0,
      isOnHold: combats.hasFightOnHold(scene),
      warning: trial.ok ? undefined : wordBareProblem(t, trial.error),
      basics: [
        menu("rules", "ruleSet", [...RULE_SETS.keys()]),
        menu("enforcement", "enforcement", ENFORCEMENTS),
        switchField(setup, "skipDownNpcs"),
        switchField(setup, "resultsOnly"),
      ],
      preparing: screenSection(this.client, preparingScreen(), scene),
      options: [
        ...presenterOf(setup).options.map((field) => fieldOf(field, options[field.name])),
        ...(hasTerrain ? [switchField(setup, "followsElevation")] : []),
      ],
      fitting: [
        ...(presenterOf(setup).turnable ? [menu("direction", "direction", DIRECTIONS)] : []),
        ...Object.entries(setup.frame).map(([name, value]) => {
          const min = name === "x" || name === "y" ? 0 : 5;
          return { group: "frame", name, value, min, max: 100, type: "range", label: t(`setup.frame.${name}`) };
        }),
      ],
      sections: await renderSections(plugins.serving(setup.rules), (plugin) => plugin.setupSection?.({ scene, setup })),
    };
  }

  protected override async onChange(group: string, input: HTMLElement): Promise<void> {
    if (group === "import" && isTag(input, "input")) return this.importFile(input);
    if (!isTag(input, "input", "select") || !["setup", "option", "frame"].includes(group))
      return super.onChange(group, input);

    const { scene } = this;
    const value = valueOf(input);
    report(await this.saves.add(() => saveSetup(scene, changeOf(setupOf(scene), group, input.name, value))));
  }

  private async importFile(input: HTMLInputElement): Promise<void> {
    const file = input.files?.[0];
    if (file) report(await loadFromFile(this.client, this.scene, file, () => askToConfirm(t("setup.importQuestion"))));
    // Choosing the same file again must count as a change.
    input.value = "";
  }
}

export function openSetup(client: Client, scene: Scene): void {
  client.windows.open(`setup ${scene.id}`, () => new SetupWindow(client, scene));
}
