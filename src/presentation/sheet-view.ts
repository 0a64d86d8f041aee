import { isPresent, isSeating, type Unit } from "../engine/battle";
import { idsIn, type Condition } from "../engine/vocabulary";
import { check, rulesOf } from "../rules";
import type { Command } from "../rules/rule-sets";
import { actionKeyOf } from "./action-menu";
import { carrierMenu } from "./carrying";
import { conditionsShown } from "./conditions";
import type { Button, Control, Stat } from "./controls";
import { nameOf, visibleUnits, type Perspective } from "./perspective";
import { presenterOf } from "./presenters";
import { sideColor, sideMenu, sideName } from "./sides";
import { stateOf } from "./wording";

interface ReachRow {
  readonly name: string;
  readonly color: string;
  readonly where: string;
  readonly isDown: boolean;
  readonly conditions: readonly Condition[];
  /** The kinds of attack that reach it. */
  readonly by: readonly string[];
}

export interface SheetView {
  readonly name: string;
  readonly side: string;
  readonly color: string;
  readonly state: string;
  readonly conditions: readonly Condition[];
  readonly stats: readonly Stat[];
  readonly reach: readonly ReachRow[];
  readonly corrections: readonly Control[];
}

function reachRows(view: Perspective, unit: Unit): ReachRow[] {
  const { battle, t } = view;
  const presenter = presenterOf(battle);
  const kindsByTarget = new Map<string, Set<string>>();
  const names = new Map(presenter.actions.map(({ key }) => [key, t(`action.${key}`)]));
  // With `override`, the verdict reports reach regardless of whose turn it is and what is spent.
  const reachedBy = (command: Command): string[] => {
    const verdict = check(battle, { override: true, ...command });
    return verdict.ok && verdict.inReach === true ? idsIn(command.targets ?? verdict.targets) : [];
  };
  for (const command of rulesOf(battle).offers(battle, unit)) {
    const name = command.type === "attack" && names.get(actionKeyOf(view, command) ?? "");
    if (!name) continue;
    for (const target of reachedBy(command))
      kindsByTarget.set(target, (kindsByTarget.get(target) ?? new Set<string>()).add(name));
  }
  return visibleUnits(view)
    .filter((other) => other !== unit && other.at !== null)
    .sort((a, b) => Number(a.side === unit.side) - Number(b.side === unit.side))
    .map((other) => ({
      name: nameOf(view, other.id),
      isDown: other.status === "down",
      conditions: conditionsShown(view, other),
      color: sideColor(view, other.side),
      where: presenter.rangeName?.(view, unit, other) ?? presenter.placeName(view, other.at),
      by: [...(kindsByTarget.get(other.id) ?? [])],
    }));
}

function commonCorrections(view: Perspective, unit: Unit): Control[] {
  const { t, battle } = view;
  const { id, hidden } = unit;
  const giveTurn: Button = { label: t("correct.giveTurn"), icon: "play", command: { type: "setTurn", unit: id } };
  return [
    ...(unit.object ? [] : [sideMenu(view, unit)]),
    ...carrierMenu(view, unit),
    {
      label: t("correct.hidden"),
      icon: "eye-slash",
      pressed: hidden,
      command: { type: "setHidden", units: [id], hidden: !hidden },
    },
    ...(isSeating(battle) || unit.acting || unit.object ? [] : [giveTurn]),
    { label: t("correct.remove"), icon: "door-open", command: { type: "remove", unit: id } },
  ];
}

export function sheetView(view: Perspective, unit: Unit): SheetView {
  const presenter = presenterOf(view.battle);
  const corrections = (): Control[] => [
    ...presenter.corrections(view, unit),
    ...(isPresent(unit) ? commonCorrections(view, unit) : []),
  ];
  return {
    name: nameOf(view, unit.id),
    side: sideName(view.t, unit.side),
    color: sideColor(view, unit.side),
    state: stateOf(view, unit),
    conditions: conditionsShown(view, unit),
    stats: presenter.stats(view, unit),
    reach: unit.at === null || isSeating(view.battle) ? [] : reachRows(view, unit),
    corrections: view.viewer.isGM ? corrections() : [],
  };
}
