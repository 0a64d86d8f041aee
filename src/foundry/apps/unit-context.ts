import { findUnit, isSeating, type Unit } from "../../engine/battle";
import { aimedAt, crowdOptions, optionsOf, type Action, type ActionOption } from "../../presentation/action-menu";
import { visibleUnits, type Perspective } from "../../presentation/perspective";
import { presenterOf } from "../../presentation/presenters";
import { sideColor } from "../../presentation/sides";
import { awaitedIn } from "../../presentation/status-view";
import { stateOf } from "../../presentation/wording";
import type { Fight } from "../combat/fight";
import { t } from "../core/module";
import type { Client } from "../ui/client";
import type { SelectedView } from "../ui/selected-view";

/** A longer list of seats stays shut until its button is pressed. */
const MOST_SEATS_SHOWN = 12;

/** The GM is also told who is behind an alias. */
export function stateLine({ scene }: Fight, view: Perspective, unit: Unit): string {
  const state = stateOf(view, unit);
  const name = scene.tokens.get(unit.id)?.name;
  return view.viewer.isGM && name && name !== unit.name ? t("names.behindAlias", { state, name }) : state;
}

/** An animated token is a video, which an `img` cannot show. */
export function imageOf({ scene }: Fight, { id }: Unit): string | undefined {
  const token = scene.tokens.get(id);
  const src = token?.texture.src ?? undefined;
  return /\.(webm|mp4|m4v|ogv)(\?|$)/i.test(src ?? "") ? (token?.actor?.img ?? undefined) : src;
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

function withPortrait(fight: Fight, option: ActionOption): object {
  const next = findUnit(fight.battle, option.command.next ?? "");
  return next ? { ...option, image: imageOf(fight, next), color: sideColor(next.side) } : option;
}

/** The head of the selected unit, and its action buttons. */
export function selectedUnitContext(
  client: Client,
  fight: Fight,
  { view, unit, actions }: SelectedView,
): object | undefined {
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
  // A reason that stops every button, such as a spent turn, is said once.
  const reasons = shown.flatMap(({ reason }) => reason ?? []);
  const common = reasons.find((reason) => reasons.filter((other) => other === reason).length > 2);
  return {
    id: unit.id,
    name: unit.name,
    image: imageOf(fight, unit),
    color: sideColor(unit.side),
    state: stateLine(fight, view, unit),
    awaited: awaited.has(unit),
    reacting: !isChoosing && !awaited.has(unit) && shown.length > 0,
    stats: presenterOf(fight.battle)
      .stats(view, unit)
      .filter(({ headline }) => headline),
    others: own.length > 1 ? own.map(({ id, name }) => ({ id, name, selected: id === unit.id })) : [],
    common,
    actions: shown.map((action) => {
      const open =
        action.key === client.selection.opened ||
        (isChoosing && action.key === "seat" && action.enabled && action.choices.length <= MOST_SEATS_SHOWN);
      return {
        ...action,
        open,
        reason: action.reason === common ? undefined : action.reason,
        command: action.direct ? action.choices[0]?.command : undefined,
        options: open ? optionsFor(fight, view, action).map((option) => withPortrait(fight, option)) : [],
      };
    }),
  };
}
