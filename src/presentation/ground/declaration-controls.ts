import type { CommandOf } from "../../rules/commands";
import { stampsOf } from "../../rules/ground/seen";
import { isBike, MASTERIES, ranksIn } from "../../rules/ground/stats";
import type { GroundUnit } from "../../rules/ground/state";
import type { Button, Control } from "../controls";
import { consentButtons, typeMenu, upTo } from "./corrections";
import { masteryName, type GroundView } from "./words";

const MOST_RANKS_OFFERED = 10;

/** A whole declaration by buttons, for a host that has no forms. */
export function declarationControls(view: GroundView, unit: GroundUnit): Control[] {
  const { battle, t, viewer } = view;
  const base: CommandOf<"assign" | "declare"> = viewer.isGM
    ? { type: "assign", units: [unit.id], seen: stampsOf([unit]) }
    : { type: "declare", unit: unit.id };
  const masteryMenus = MASTERIES.map((name) => ({
    label: masteryName(t, name),
    entries: upTo(MOST_RANKS_OFFERED).map((ranks) => ({
      label: String(ranks),
      command: { ...base, ranks: { [name]: ranks } },
      pressed: ranks === ranksIn(unit, name),
    })),
  }));
  const isInfantry = unit.countsAs === "infantry";
  const countsAs: GroundUnit["countsAs"] = isInfantry ? "vehicle" : "infantry";
  const bikeButtons: Button[] = [
    { label: t("ground.form.asInfantry"), pressed: isInfantry, command: { ...base, countsAs } },
    { label: t("ground.form.loneRider"), pressed: unit.loneRider, command: { ...base, loneRider: !unit.loneRider } },
  ];
  return [
    typeMenu(view, unit, base),
    ...masteryMenus,
    ...(isBike(battle, unit) ? bikeButtons : []),
    ...consentButtons(view, unit),
  ];
}
