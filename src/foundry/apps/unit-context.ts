import { isSeating, type Unit } from "../../engine/battle";
import {
  actionsFor,
  aimedAt,
  crowdOptions,
  optionsOf,
  type Action,
  type ActionOption,
} from "../../presentation/action-menu";
import type { Stat } from "../../presentation/controls";
import { nameOf, visibleUnits, type Perspective } from "../../presentation/perspective";
import { presenterOf } from "../../presentation/presenters";
import { sideColor } from "../../presentation/sides";
import { awaitedIn } from "../../presentation/status-view";
import { stateOf } from "../../presentation/wording";
import type { Command } from "../../rules/rule-sets";
import { imageOf, type Fight } from "../combat/fight";
import { t } from "../core/module";
import type { PortraitOption } from "../core/templates";
import type { Client } from "../ui/client";
import { withPortrait, type SelectedView } from "../ui/selected-view";

/** A longer list of seats stays shut until its button is pressed. */
const MAX_SEATS_SHOWN = 12;

/** With a `command`, the button sends it. Otherwise it opens the action's list, unless it `isIdle`. */
export type ActionButton = Action & { open: boolean; isIdle: boolean; command: Command | undefined; unit?: string };

export interface SelectedUnit extends Pick<Unit, "id" | "name" | "status"> {
  readonly image: string | undefined;
  readonly color: string;
  readonly state: string;
  readonly awaited: boolean;
  readonly reacting: boolean;
  readonly stats: Stat[];
  /** The units that the viewer can switch to. */
  readonly others: { id: string; name: string; selected: boolean }[];
  readonly remark: string | undefined;
  readonly actions: ActionButton[];
  readonly opened: (Action & { options: PortraitOption[] }) | undefined;
}

/** The GM is also told who is behind an alias. */
export function stateLine({ scene }: Fight, view: Perspective, unit: Unit): string {
  const state = stateOf(view, unit);
  const name = scene.tokens.get(unit.id)?.name;
  return view.viewer.isGM && name && name !== unit.name ? t("names.behindAlias", { state, name }) : state;
}

function optionsFor({ setup }: Fight, view: Perspective, action: Action): ActionOption[] {
  const options = optionsOf(view, action, setup.enforcement);
  const attack = action.choices[0]?.command;
  if (attack?.type !== "attack" || !attack.targets) return options;
  const seen = new Set(visibleUnits(view).map(({ id }) => id));
  const targeted = [...game.user.targets].map(({ id }) => id).filter((id) => seen.has(id));
  const aimed = targeted.length > 0 ? [aimedAt(view, attack, targeted, setup.enforcement)] : [];
  return [
    ...aimed.map((option) => ({ ...option, label: t("panel.targeted", { targets: option.label }) })),
    ...options.filter(({ legal }) => legal),
    ...crowdOptions(view, attack, setup.enforcement),
    ...options.filter(({ legal }) => !legal),
  ];
}

function buttonOf(client: Client, action: Action): ActionButton {
  const open = action.key === client.selection.opened;
  const isIdle = !action.enabled && !action.overridable;
  return { ...action, open, isIdle, command: action.direct ? action.choices[0]?.command : undefined };
}

/** End turn stays on offer while another unit is picked, as when the GM enters a victim's damage. */
export function endTurnContext(
  client: Client,
  fight: Fight,
  { view, unit, actions }: SelectedView,
): ActionButton | undefined {
  const ender = unit?.acting ? unit : awaitedIn(view).find(({ id, acting }) => acting && view.viewer.owns(id));
  const offered = !ender || ender === unit ? actions : actionsFor(view, ender, fight.setup.enforcement);
  const action = offered.find(({ key }) => key === "endTurn");
  if (!ender || !action) return undefined;
  const label = ender === unit ? action.label : t("panel.endTurnOf", { unit: nameOf(view, ender.id) });
  return { ...buttonOf(client, action), label, unit: ender.id };
}

/** The head of the selected unit, its action buttons, and the list of the one that is opened. */
export function selectedUnitContext(
  client: Client,
  fight: Fight,
  { view, unit, actions }: SelectedView,
): SelectedUnit | undefined {
  if (!unit) return undefined;
  const replaced = client.plugins
    .serving(fight.battle.rules)
    .flatMap((plugin) => plugin.replacesActions?.({ fight, view, unit }) ?? []);
  const own = visibleUnits(view).filter(({ id }) => view.viewer.owns(id));
  const awaited = new Set(awaitedIn(view));
  const isChoosing = isSeating(fight.battle);
  const shown = actions.filter(
    ({ key, enabled }) => !replaced.includes(key) && (!isChoosing || enabled || view.viewer.isGM),
  );
  const opened =
    shown.find(({ key }) => key === client.selection.opened) ??
    shown.find(({ key, enabled, choices }) => key === "seat" && enabled && choices.length <= MAX_SEATS_SHOWN);
  // A reason that several buttons share, such as a spent turn, is shown under the bar.
  const reasons = shown.flatMap(({ reason }) => reason ?? []);
  const enough = shown.some(({ key, enabled }) => enabled && key !== "endTurn") ? 3 : 2;
  const common = reasons.find((reason) => reasons.filter((other) => other === reason).length >= enough);
  return {
    id: unit.id,
    name: nameOf(view, unit.id),
    image: imageOf(fight, unit),
    color: sideColor(view, unit.side),
    status: unit.status,
    state: stateLine(fight, view, unit),
    awaited: awaited.has(unit),
    reacting: !isChoosing && !awaited.has(unit) && shown.length > 0,
    stats: presenterOf(fight.battle)
      .stats(view, unit)
      .filter(({ headline }) => headline),
    others: own.length > 1 ? own.map(({ id }) => ({ id, name: nameOf(view, id), selected: id === unit.id })) : [],
    remark: opened?.reason ?? common,
    actions: shown.flatMap((action) =>
      action.key === "endTurn" ? [] : { ...buttonOf(client, action), open: action === opened },
    ),
    opened: opened && {
      ...opened,
      options: optionsFor(fight, view, opened).map((option) => ({
        ...withPortrait(client.plugins, { fight, view }, option),
        // The remark under the bar already gives this reason.
        ...(option.reason === opened.reason && option.reason && { reason: undefined, note: undefined }),
      })),
    },
  };
}
