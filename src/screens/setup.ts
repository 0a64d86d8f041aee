import { exportBattle } from "../authority/battle-file";
import { ENFORCEMENTS } from "../authority/permission";
import { DIRECTIONS, MIN_FRAME_SIZE, readSceneSetup, type SceneSetup } from "../authority/scene-setup";
import { sidesOf } from "../engine/battle";
import { refuse, type Problem } from "../engine/result";
import type { OptionField } from "../presentation/presenter";
import { presenterOf } from "../presentation/presenters";
import { optionsInForce } from "../presentation/scene-setup";
import { colorChoices, fixedColor, sideColor, sideName, USUAL_SIDES, withSideColor } from "../presentation/sides";
import { RULE_SETS } from "../rules";
import { ask, download, editScene, type Action } from "./actions";
import { gridlessSetup } from "./gridless/tools";
import { groundSetup } from "./ground/tools";
import {
  button,
  choice,
  fold,
  numberField,
  row,
  section,
  textField,
  tick,
  warning,
  words,
  type Part,
  type Parts,
} from "./parts";
import { editSetup, preparingRow } from "./preparing";
import { battleOn } from "./scene-edits";
import { defineScreen, slot, type SceneTable } from "./screen";
import { selfSeatingTick } from "./waiting";

const MAX_COLORED_SIDES = 6;

function settingChoice<Key extends "rules" | "enforcement" | "direction">(
  { t, scene }: SceneTable,
  key: Key,
  values: readonly SceneSetup[Key][],
  labelOf: (value: SceneSetup[Key]) => string,
): Part {
  const options = values.map((value) => ({ value, label: labelOf(value) }));
  const onChange = (value: string): Action => editSetup(() => ({ [key]: value }));
  return choice<string>({ key, label: t(`setup.${key}`), value: scene.setup[key], options, onChange });
}

export function settingTick(
  { t, scene }: SceneTable,
  key: "skipDownNpcs" | "followsElevation" | "resultsOnly" | "fitsUnits" | "showsHurt",
): Part {
  const onChange = (on: boolean): Action => editSetup(() => ({ [key]: on }));
  return tick({ key, label: t(`setup.${key}`), hint: t(`setup.${key}Hint`), value: !!scene.setup[key], onChange });
}

/** A field that is emptied goes back to the option's initial value. */
function optionField({ t, scene }: SceneTable, option: OptionField, value: unknown): Part {
  const { name, initial, choices, min = 0, max = 99 } = option;
  const { rules } = scene.setup;
  const field = {
    key: name,
    label: t(`option.${name}.label`),
    hint: t(`option.${name}.hint`),
    stamp: rules,
    onChange: (to: unknown) =>
      editSetup(({ setup: { options } }) => ({
        options: { ...options, [rules]: { ...options[rules], [name]: to ?? initial } },
      })),
  };
  if (choices) {
    const options = choices.map((each) => ({ value: each, label: t(`option.${name}.${each}`) }));
    return choice({ ...field, value: choices.find((each) => each === value), options });
  }
  if (typeof initial === "boolean") return tick({ ...field, value: value === true });
  if (typeof initial === "string") return textField({ ...field, value: String(value ?? "") });
  return numberField({ ...field, value: typeof value === "number" ? value : undefined, min, max });
}

function optionFields(table: SceneTable): Parts {
  const { setup, defaultOptions } = table.scene;
  const { options, terrain } = presenterOf(setup);
  const values = optionsInForce(setup, defaultOptions);
  return [
    options.map((option) => optionField(table, option, values[option.name])),
    selfSeatingTick(table, true),
    settingChoice(table, "enforcement", ENFORCEMENTS, (value) => table.t(`enforcement.${value}`)),
    settingTick(table, "skipDownNpcs"),
    settingTick(table, "resultsOnly"),
    terrain && settingTick(table, "followsElevation"),
    slot(table, "host.options"),
  ];
}

function frameSliders({ t, scene }: SceneTable): Parts {
  return (["x", "y", "width", "height"] as const).map((key) =>
    numberField({
      key,
      label: t(`setup.frame.${key}`),
      value: Math.round(scene.setup.frame[key]),
      min: key === "x" || key === "y" ? 0 : MIN_FRAME_SIZE,
      max: 100,
      isSlider: true,
      onChange: (to) =>
        to !== undefined && editSetup(({ setup }) => ({ frame: { ...setup.frame, [key]: to }, fitsUnits: false })),
    }),
  );
}

function colorRows({ t, scene, fight }: SceneTable): Parts {
  return (fight ? sidesOf(fight.view.battle) : USUAL_SIDES).slice(0, MAX_COLORED_SIDES).map((side) => {
    const now = fight ? sideColor(fight.view, side) : fixedColor(scene.setup.sideColors, side);
    const buttons = colorChoices(t).map(({ color, label }) =>
      button({
        key: `${side} ${color}`,
        label,
        pressed: color === now,
        onPress: () => editSetup(({ setup }) => withSideColor(setup, side, color)),
      }),
    );
    return section({ layout: "row", title: sideName(t, side) }, buttons);
  });
}

/** A setup that cannot be read is left as it is, until the GM discards it. */
function rescue({ t, scene }: SceneTable, problem: Problem): Parts {
  const save = (): Action => download(scene.id, exportBattle(scene.records));
  const discard = (): Action => [
    ask(t("setup.resetQuestion")),
    editScene(() => ({ ok: true, changes: { setup: "" } })),
  ];
  return [
    warning(t, problem),
    row(
      button({ key: "export", label: t("setup.export"), onPress: save }),
      button({ key: "reset", label: t("setup.reset"), onPress: discard }),
    ),
  ];
}

/** Every change is saved at once, so the board on the map is its preview. */
export const setupScreen = defineScreen(
  { name: "setup", scope: "scene", draft: {}, window: { icon: "chess-rook", width: 440 } },
  (table) => {
    const { t, scene } = table;
    const { setup, isOnHold } = scene;
    const stored = readSceneSetup(scene.records);
    if (!stored.ok) return { parts: rescue(table, stored.error) };
    const isRunning = scene.battles.length > 0;
    const trial = battleOn({ ...scene, battles: [] });
    const enabled = tick({
      key: "enabled",
      label: t("setup.enabled", { scene: scene.name }),
      value: setup.enabled,
      onChange: (enabled) =>
        isRunning && !enabled && !scene.canHoldFights
          ? refuse({ code: "fightRunning" })
          : editSetup(() => ({ enabled })),
    });
    const parts = [
      section({ layout: "column", look: setup.enabled ? "urgent" : "card" }, enabled),
      settingChoice(table, "rules", [...RULE_SETS.keys()], (value) => t(`ruleSet.${value}`)),
      presenterOf(setup).turnable && settingChoice(table, "direction", DIRECTIONS, (value) => t(`direction.${value}`)),
      isRunning && words(t("setup.running"), "note"),
      !trial.ok && warning(t, trial.error),
      isOnHold
        ? words(t("setup.onHold"), "note")
        : [
            setup.rules === "gridless" && gridlessSetup(table),
            groundSetup(table),
            preparingRow(table),
            slot(table, "host.setup"),
          ],
      fold(t("setup.options"), "open", optionFields(table)),
      fold(t("setup.fitting"), "closed", [slot(table, "host.fitting"), frameSliders(table)]),
      fold(t("color.title"), "closed", colorRows(table)),
    ];
    return { parts, foot: slot(table, "host.setupFoot") };
  },
);
