import { BEFORE_SEATING } from "../../engine/battle";
import { enlist } from "../../rules/ground/enlist";
import { masteryOf, READINGS, type Column, type Reading } from "../../rules/ground/roster-columns";
import type { RosterUnit } from "../../rules/ground/roster-row";
import { STATS, type GroundBattle } from "../../rules/ground/state";
import { MASTERIES, masteryBonus } from "../../rules/ground/stats";
import type { Translate } from "../perspective";
import { listMasteries, masteryName } from "./words";

export interface ReadingOption {
  readonly reading: Reading;
  readonly label: string;
  readonly selected: boolean;
}

export interface PreviewedMastery {
  readonly text: string;
  /** It counts towards none of this unit's figures, though a special action may call for it. */
  readonly givesNoBonus: boolean;
}

function readingName(t: Translate, column: Column): string {
  const { reading } = column;
  switch (reading) {
    case "name":
    case "side":
    case "type":
    case "player":
    case "hp":
    case "consent":
    case "masteries":
    case "combatMastery":
    case "ignored":
      return t(`ground.reading.${reading}`);
    default:
      return t("ground.reading.ranks", { mastery: masteryName(t, masteryOf(column) ?? "") });
  }
}

/** The ways in which the GM may have a column read. */
export function readingOptions(t: Translate, column: Column): ReadingOption[] {
  const own = masteryOf({ ...column, reading: "ownMastery" });
  const isRepeat = (reading: Reading): boolean =>
    reading === "ownMastery" && reading !== column.reading && MASTERIES.some((known) => known === own);
  return READINGS.filter((reading) => !isRepeat(reading)).map((reading) => ({
    reading,
    label: readingName(t, { ...column, reading }),
    selected: reading === column.reading,
  }));
}

export function previewMasteries(t: Translate, battle: GroundBattle, recruit: RosterUnit): PreviewedMastery[] {
  const enlisted = enlist({ ...battle, ...BEFORE_SEATING }, [recruit]);
  const [unit] = enlisted.ok ? enlisted.units : [];
  if (!unit) return [];
  return unit.masteries.map((mastery) => ({
    text: listMasteries(t, [mastery]),
    givesNoBonus: STATS.every((stat) => masteryBonus(battle, { ...unit, masteries: [mastery] }, stat).bonus === 0),
  }));
}
