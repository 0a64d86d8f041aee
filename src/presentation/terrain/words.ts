import { findUnit, type Unit } from "../../engine/battle";
import type { BattleEvent } from "../../engine/events";
import { terrainAt } from "../../engine/terrain";
import type { Traits } from "../../engine/terrain-traits";
import { idsIn } from "../../engine/vocabulary";
import type { AnyCommand, Choice } from "../../rules/commands";
import type { Stat } from "../controls";
import { listNames, type Perspective, type Translate } from "../perspective";
import { hazardName } from "./hazards";

export const SWITCHES = ["cover", "dark", "difficult"] as const;

/** Short names for the traits that affect the rules. */
export function traitNames(t: Translate, traits: Traits): string[] {
  const names = SWITCHES.filter((name) => traits[name]).map((name) => t(`terrain.trait.${name}`));
  return traits.hazard ? [...names, traits.hazard] : names;
}

/** The traits, with the notes that the viewer may read. */
function describeTerrain({ t, viewer }: Pick<Perspective, "t" | "viewer">, traits: Traits = {}): string {
  const { note, gmNote } = traits;
  const secret = viewer.isGM && gmNote && t("terrain.secretNote", { note: gmNote });
  return [...traitNames(t, traits), note, secret].filter(Boolean).join(" · ");
}

export function terrainStats(view: Perspective, unit: Unit): Stat[] {
  const value = describeTerrain(view, terrainAt(view.battle, unit));
  return value ? [{ label: view.t("terrain.title"), value, headline: true }] : [];
}

/** How terrain affects a choice, such as cover or a hazard on the way. */
export function terrainRemark(view: Perspective, { command, verdict }: Choice<AnyCommand>): string | undefined {
  const { battle, t } = view;
  if (!verdict.ok) return undefined;
  const covered = idsIn(verdict.cover);
  if (covered.length > 0) {
    const isEveryone = covered.length === new Set(idsIn(command.targets)).size;
    return isEveryone ? t("terrain.inCover") : t("terrain.someInCover", { units: listNames(view, covered) });
  }
  if (!verdict.hazards) return undefined;
  const side = findUnit(battle, command.unit ?? "")?.side;
  const names = idsIn(verdict.hazards).map((at) => hazardName(t, terrainAt(battle, { at, side })?.hazard ?? ""));
  return t("terrain.through", { hazards: [...new Set(names)].join(", ") });
}

export function wordTerrainSet(
  view: Perspective,
  event: BattleEvent,
  values: Readonly<Record<string, string>>,
): string {
  const { t } = view;
  const at = values.side ? t("terrain.lineOf", values) : values.at;
  const traits = describeTerrain(view, event.traits);
  return traits ? t("event.terrainSet", { at, traits }) : t("terrain.cleared", { at });
}
