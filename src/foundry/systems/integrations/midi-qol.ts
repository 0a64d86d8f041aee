import { isRecord, read, readText } from "../../../systems/read";
import { isModuleActive } from "../../neighbours/settings";
import { sceneInView } from "../../scene/setup";
import { targetedIn, type RollGuard } from "../roll-guard";

// Midi-QOL checks range between tokens, with no option to skip that for one roll. It skips activities that have no
// range, so its copy of the activity gets this one until its checks are over.

const NO_RANGE = { value: null, long: null, reach: null, units: "any" };

/** Whether the activity's user is in a battle on the scene that Midi-QOL would measure. */
function isInBattle(guard: RollGuard, activity: unknown): boolean {
  const holder = guard.holderOf(read(activity, "item"));
  return holder !== undefined && holder.fight.scene === sceneInView();
}

/** Whether an area's targets are already chosen, so that it needs no template. */
function isAimedArea(guard: RollGuard, activity: unknown): boolean {
  const item = read(activity, "item");
  const fight = guard.holderOf(item)?.fight;
  if (!fight || !readText(activity, "target.template.type")) return false;
  return guard.aimedUse(item) !== undefined || targetedIn(fight).length > 0;
}

function skipTemplate(usage: unknown): void {
  const workflow = read(usage, "workflow");
  if (!isRecord(usage) || !isRecord(workflow)) return;
  if (usage.create !== false) usage.create = { ...(isRecord(usage.create) && usage.create), measuredTemplate: false };
  workflow.expectedTemplateCount = 0;
  // Older releases keep this flag instead. In newer ones it is read-only, and `Reflect.set` does not throw.
  Reflect.set(workflow, "needTemplate", false);
}

export function workWithMidi(guard: RollGuard): void {
  if (!isModuleActive("midi-qol")) return;
  const ranges = new WeakMap<object, unknown>();

  function hideRange(activity: unknown): void {
    if (!isRecord(activity) || !isRecord(activity.range) || ranges.has(activity) || !isInBattle(guard, activity))
      return;
    // A range of self is what makes Midi-QOL place an aura's template, and target whoever stands in it.
    if (activity.range.units === "self" && !isAimedArea(guard, activity)) return;
    ranges.set(activity, activity.range);
    activity.range = { ...activity.range, ...NO_RANGE };
  }

  function restoreRange(activity: unknown): void {
    if (!isRecord(activity) || !ranges.has(activity)) return;
    activity.range = ranges.get(activity);
    ranges.delete(activity);
  }

  // The activity is copied anew by Midi-QOL, by dnd5e and by upcasting, and releases differ in which copy they check.
  Hooks.on("midi-qol.preTargeting", (use) => {
    const activity = read(use, "activity");
    hideRange(activity);
    if (isInBattle(guard, activity) && isAimedArea(guard, activity)) skipTemplate(read(use, "config"));
  });
  Hooks.on("dnd5e.activityConsumption", (activity, usage) => {
    if (read(usage, "workflow")) hideRange(activity);
    return true;
  });
  Hooks.on("midi-qol.preValidateRoll", (workflow) => hideRange(read(workflow, "activity")));
  Hooks.on("midi-qol.postValidateRoll", (workflow) => restoreRange(read(workflow, "activity")));
}
