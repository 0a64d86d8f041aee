import { t } from "../core/module";
import { isMidiCalculatingCover, isMidiCheckingFlanks } from "../neighbours/midi-qol";
import { hasTokenBarLimit, liftTokenBarLimit } from "../neighbours/monks-tokenbar";
import { isNotYourTurnWatching, switchOffNotYourTurn } from "../neighbours/not-your-turn";
import { settingOf } from "../neighbours/settings";
import type { Check } from "./conflict";

const tokenBarTurns: Check = ({ scene }) => {
  if (!hasTokenBarLimit(scene, "combat")) return undefined;
  return {
    text: t("tableCheck.tokenBarTurns.text"),
    mend: { label: t("tableCheck.tokenBarTurns.mend"), apply: () => liftTokenBarLimit(scene, "combat") },
  };
};

const tokenBarHold: Check = ({ scene }) => {
  if (!hasTokenBarLimit(scene, "none")) return undefined;
  return {
    text: t("tableCheck.tokenBarHold.text"),
    mend: { label: t("tableCheck.tokenBarHold.mend"), apply: () => liftTokenBarLimit(scene, "none") },
  };
};

const notYourTurn: Check = () => {
  if (!isNotYourTurnWatching()) return undefined;
  return {
    text: t("tableCheck.notYourTurn.text"),
    mend: { label: t("tableCheck.notYourTurn.mend"), apply: switchOffNotYourTurn },
  };
};

const hiddenUntilTurn: Check = () =>
  settingOf("monks-combat-details", "hide-until-turn") ? { text: t("tableCheck.hiddenUntilTurn.text") } : undefined;

const midiCover: Check = () => (isMidiCalculatingCover() ? { text: t("tableCheck.midiCover.text") } : undefined);

const midiFlanking: Check = () => (isMidiCheckingFlanks() ? { text: t("tableCheck.midiFlanking.text") } : undefined);

export const MODULE_CHECKS = { tokenBarTurns, tokenBarHold, notYourTurn, hiddenUntilTurn, midiCover, midiFlanking };
