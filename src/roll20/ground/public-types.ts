import { publicTypeButtons } from "../../presentation/ground/known-types";
import type { GroundBattle } from "../../rules/ground/state";
import { commandButton } from "../cards/controls";
import type { Content } from "../chat/html";
import { card, line, section } from "../chat/widgets";
import type { FightView } from "../fight";
import { t } from "../text";

export function publicTypesCard({ fight, view }: FightView<GroundBattle>): Content {
  const buttons = publicTypeButtons(view).map((button) => commandButton(fight, button));
  return buttons.length > 0 && card({ title: t("roll20.ground.publicTypes") }, section(line(buttons)));
}
