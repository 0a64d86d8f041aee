import { idsOf, type Unit } from "../../engine/battle";
import type { Action } from "../../presentation/action-menu";
import { friendsWarning, genericArea } from "../../presentation/areas";
import { conditionWords } from "../../presentation/conditions";
import { listNames, nameOf } from "../../presentation/perspective";
import { stateOf } from "../../presentation/wording";
import { aside, button, card, line, note, paged, section, strong, type Html } from "../chat/widgets";
import type { FightView } from "../fight";
import { t } from "../text";
import { commandLink, fightLink, headingOf } from "./controls";

/** Lets the player tick whom an area catches. Undefined if the action can be no area. */
export function areaCard(
  { fight, view }: FightView,
  unit: Unit,
  { key, label, choices }: Action,
  ticked: readonly string[],
  pageNumber: number,
): Html | undefined {
  const area = choices[0] && genericArea(view, choices[0].command, fight.setup.enforcement);
  if (!area) return undefined;
  const inReach = area.candidates.filter(({ id }) => area.aim([id]).legal);
  const caught = inReach.filter(({ id }) => ticked.includes(id));
  const ids = idsOf(caught);
  const link = (caught: string[], pageNumber: number): Html =>
    fightLink(fight, "list", { unit: unit.id, action: key, caught, pageNumber });
  const { shown, pager } = paged(inReach, pageNumber, (to) => link(ids, to));
  const rows = shown.map((other) => {
    const isTicked = ids.includes(other.id);
    const href = link(isTicked ? ids.filter((id) => id !== other.id) : [...ids, other.id], pageNumber);
    return line(
      button(nameOf(view, other.id), href, isTicked ? "pressed" : "plain"),
      aside(stateOf(view, other), conditionWords(view, other)),
    );
  });
  const cast = t("area.catch", { units: listNames(view, ids) });
  const friends = friendsWarning(view, area, caught);
  return card(
    { ...headingOf({ fight, view }, unit), subtitle: label },
    section(note(t("area.whom")), rows, pager),
    section(
      friends && line(strong(friends)),
      ids.length > 0 && button(cast, commandLink(fight, area.aim(ids).command), "primary"),
    ),
  );
}
