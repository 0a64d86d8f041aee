import { findUnit, type Unit } from "../../engine/battle";
import type { Verdict } from "../../engine/referee";
import { isGround } from "../../rules/rule-sets";
import type { Stat } from "../controls";
import type { Perspective } from "../perspective";
import { isSquare, squareName } from "./squares";

// Changes that a player's request would make, and that no log event or sheet stat shows.

/** What a player can declare, though the sheet shows it only where it bears on the unit's present type. */
export function declaredStats({ battle, t }: Perspective, { id }: Unit): Stat[] {
  const unit = isGround(battle) && findUnit(battle, id);
  if (!unit) return [];
  const whether = (flag: boolean): string => t(flag ? "ground.yes" : "ground.no");
  return [
    { label: t("ground.form.asInfantry"), value: whether(unit.countsAs === "infantry") },
    { label: t("ground.form.loneRider"), value: whether(unit.loneRider) },
    { label: t("ground.figure.consent"), value: t(unit.consent ? "ground.given" : "ground.notGiven") },
    ...(unit.heading === null
      ? []
      : [{ label: t("ground.figure.heading"), value: t(`ground.heading.${unit.heading}`) }]),
  ];
}

/** The squares that a move passes on its way. */
export function routeLines({ t }: Perspective, verdict: Verdict): string[] {
  const path: readonly unknown[] = verdict.ok && Array.isArray(verdict.path) ? verdict.path : [];
  const passed = path.slice(0, -1).filter(isSquare);
  return passed.length > 0 ? [t("ground.byWayOf", { squares: passed.map(squareName).join(", ") })] : [];
}
