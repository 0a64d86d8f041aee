import { canSee } from "../../authority/permission";
import { systemKeepsHp } from "../../authority/reconcile";
import { findUnitOnceCalled, idsOf, type Unit } from "../../engine/battle";
import type { BattleEvent } from "../../engine/events";
import { idsIn } from "../../engine/vocabulary";
import { ATTACKS, FALLS } from "../highlights";
import { listNames, type Perspective } from "../perspective";
import { sideName } from "../sides";
import type { Report } from "./report";

/** A row for each player, and then one for each side's NPCs. A fall is credited to whoever last attacked or hit the unit. */
export function playerRows(
  view: Perspective,
  events: readonly BattleEvent[],
  playerOf: (unit: Unit) => string | undefined,
): Report["players"] {
  const { battle, viewer, t } = view;
  const rows = new Map<
    string,
    { name: string; units: Unit[]; attacks: number; hits: number; felled: number; falls: number }
  >();
  const keys = new Map<Unit | undefined, string>();
  const known = battle.units.filter((unit) => !unit.object && canSee(viewer, unit));
  for (const unit of [...known.filter(playerOf), ...known.filter((each) => !playerOf(each))]) {
    const player = playerOf(unit);
    const key = player ? `player ${player}` : `side ${unit.side}`;
    const name = player ?? t("report.npcs", { side: sideName(t, unit.side) });
    const row = rows.get(key) ?? { name, units: [], attacks: 0, hits: 0, felled: 0, falls: 0 };
    row.units.push(unit);
    rows.set(key, row);
    keys.set(unit, key);
  }

  const count = (id: string | undefined, figure: "attacks" | "hits" | "felled" | "falls"): void => {
    const row = rows.get(keys.get(findUnitOnceCalled(battle, id ?? "")) ?? "");
    if (row) row[figure]++;
  };
  const lastAttackers = new Map<string, string | undefined>();
  for (const { type, unit, units, target, targets, kind } of events) {
    if (ATTACKS.includes(type) && kind !== "self") count(unit, "attacks");
    if (type === "hit") count(unit, "hits");
    if (ATTACKS.includes(type) && type !== "missed")
      for (const id of idsIn(targets ?? target)) lastAttackers.set(id, unit);
    for (const id of FALLS.includes(type) ? idsIn(units ?? unit) : []) {
      count(id, "falls");
      count(lastAttackers.get(id), "felled");
      lastAttackers.delete(id);
    }
  }
  return [...rows.values()].map(({ units, hits, ...row }) => ({
    ...row,
    units: listNames(view, idsOf(units)),
    ...(!systemKeepsHp(battle) && { hits }),
  }));
}
