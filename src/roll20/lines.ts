import { isSeating } from "../engine/battle";
import type { Adaptation } from "./adaptations";
import { commandButton } from "./cards/controls";
import { SELECTED } from "./chat/links";
import { line, section } from "./chat/widgets";
import { t } from "./text";

export const lines: Adaptation = {
  prompts({ fight, view }) {
    const command = { type: "setSurprised", units: SELECTED, surprised: true };
    const isOffered = view.viewer.isGM && isSeating(fight.battle);
    return [isOffered && section(line(commandButton(fight, { label: t("roll20.surprised"), command })))];
  },
};
