import type { ActionOption } from "../../presentation/action-menu";
import { presenterOf } from "../../presentation/presenters";
import { sideColor } from "../../presentation/side-colors";
import { subjectOf, whereIs } from "../../presentation/target-view";
import { imageOf } from "../combat/fight";
import type { FightContext, Plugins } from "../combat/plugins";
import type { PortraitOption } from "../core/contexts";

/** An option as the partial `bz-option` shows it: with its target's portrait, place and HP. */
export function withPortrait(
  plugins: Plugins,
  { fight, view }: Omit<FightContext, "unit">,
  option: ActionOption,
): PortraitOption {
  const target = subjectOf(view, option);
  if (!target) return option;
  const face = { ...option, image: imageOf(fight, target), color: sideColor(view, target.side), status: target.status };
  if (option.command.type === "endTurn") return face;
  const [fromSystem] = plugins.serving(fight.battle.rules).flatMap((plugin) => plugin.healthOf?.(fight, target) ?? []);
  return {
    ...face,
    where: whereIs(view, target, option),
    chance: option.tag?.endsWith("%") ? option.tag : undefined,
    health: fromSystem ?? presenterOf(fight.battle).healthOf?.(view, target),
  };
}
