import { isSeating } from "../engine/battle";
import { commandButton, type CommandForm } from "./cards/controls";
import { SELECTED } from "./chat/links";
import { line, section } from "./chat/widgets";
import { gridless } from "./gridless";
import { ground } from "./ground";
import type { RuleSetPlugin } from "./plugin";
import { t } from "./text";

export const lines: RuleSetPlugin = {
  prompts({ fight, view }) {
    const command: CommandForm = { type: "setSurprised", units: SELECTED, surprised: true };
    const isOffered = view.viewer.isGM && isSeating(fight.battle);
    return [isOffered && section(line(commandButton(fight, { label: t("roll20.surprised"), command })))];
  },
};

export const PLUGINS: Readonly<Record<string, RuleSetPlugin>> = { lines, gridless, ground };

export const pluginOf = ({ rules }: { readonly rules: string }): RuleSetPlugin => PLUGINS[rules] ?? {};
