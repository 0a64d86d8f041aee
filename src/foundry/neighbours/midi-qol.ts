import { settingOf } from "./settings";

/** Midi-QOL keeps nearly all of its settings in one object. */
const configured = (path: string): unknown =>
  foundry.utils.getProperty(Object(settingOf("midi-qol", "ConfigSettings")), path);

export function isMidiCalculatingCover(): boolean {
  const calculation = configured("optionalRules.coverCalculation");
  return Boolean(calculation) && calculation !== "none";
}

export function isMidiCheckingFlanks(): boolean {
  const rule = configured("optionalRules.checkFlanking");
  return Boolean(configured("optionalRulesEnabled")) && Boolean(rule) && rule !== "off";
}
