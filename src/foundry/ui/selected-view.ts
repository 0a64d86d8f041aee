import { canSee } from "../../authority/permission";
import { findUnit, type Unit } from "../../engine/battle";
import { actionsFor, subjectOf, whereIs, type Action, type ActionOption } from "../../presentation/action-menu";
import { marksOf, markTrail } from "../../presentation/board-marks";
import { commandFinder, hotspotsOf, type Hotspot } from "../../presentation/board-view";
import type { Perspective } from "../../presentation/perspective";
import { boundsOf } from "../../presentation/polygons";
import type { BoardFrame, TokenBoxes } from "../../presentation/presenter";
import { presenterOf } from "../../presentation/presenters";
import { cornersOf, type Point, type Rect, type Shape } from "../../presentation/shapes";
import { sideColor } from "../../presentation/sides";
import { selectedUnit } from "../../presentation/status-view";
import { conditionsShown } from "../../presentation/unit-view";
import type { AnyCommand } from "../../rules";
import { imageOf, perspectiveOf, type Fight } from "../combat/fight";
import type { FightContext, Plugins } from "../combat/plugins";
import type { PortraitOption } from "../core/templates";
import { boardFrameOf } from "../scene/setup";
import { isOutOfSight } from "../scene/tokens";
import { wantedBoxes } from "../sync/push-to-host";
import type { Client } from "./client";

/** The selected unit and what it can do. The panel, the board window and the overlay all show this. */
export interface SelectedView {
  readonly view: Perspective;
  readonly unit: Unit | undefined;
  readonly actions: readonly Action[];
}

export function selectedView(client: Client, fight: Fight): SelectedView {
  return client.redraws.share(`selected ${fight.combat.id} ${fight.ledger.head.logged}`, () => {
    const view = perspectiveOf(fight);
    const unit = selectedUnit(view, client.selection.picked);
    return { view, unit, actions: unit ? actionsFor(view, unit, fight.setup.enforcement) : [] };
  });
}

/** Where the battle wants the tokens that this tab's user can see. */
export function visibleTokens({ mover }: Client, fight: Fight, { viewer }: Perspective): TokenBoxes {
  const boxes = wantedBoxes(mover, fight);
  for (const unit of fight.battle.units) {
    const token = fight.scene.tokens.get(unit.id);
    if (!canSee(viewer, unit) || (token && isOutOfSight(token))) boxes.delete(unit.id);
  }
  return boxes;
}

/** Those of the tokens that have a place on the board. */
export const placedAmong = ({ battle }: Fight, tokens: TokenBoxes): TokenBoxes =>
  new Map([...tokens].filter(([id]) => findUnit(battle, id)?.at));

export const placedTokens = (client: Client, fight: Fight): TokenBoxes =>
  placedAmong(fight, visibleTokens(client, fight, perspectiveOf(fight)));

/** The part of the map that is worth showing: the places, and any token beside them, such as one that is Away. */
export function extentOf(fight: Fight, tokens: TokenBoxes): Rect {
  const boardFrame = boardFrameOf(fight);
  const places = presenterOf(fight.battle).extentOf?.(boardFrame);
  return places ? boundsOf([places, ...tokens.values()].flatMap(cornersOf)) : boardFrame.frame;
}

export interface BoardPicture {
  readonly boardFrame: BoardFrame;
  readonly tokens: TokenBoxes;
  readonly marks: readonly Shape[];
  /** The opened button's targets or places, or else the seats on offer. */
  readonly clickable: readonly Hotspot[];
  /** Whether an action's targets or places are listed. If not, clicks on tokens go to the tokens. */
  readonly isChoosing: boolean;
  /** The opened action's command for a click outside the highlights. */
  commandAt(point: Point): AnyCommand | undefined;
  /** Sends the command of a click. */
  choose(command: AnyCommand): Promise<unknown>;
}

/** `resized` gives the tokens the size at which they are shown, if that is not their own. */
export function boardPicture(
  client: Client,
  fight: Fight,
  { view, unit, actions }: SelectedView,
  resized = (tokens: TokenBoxes): TokenBoxes => tokens,
): BoardPicture {
  const { picked, opened: openedKey, trail } = client.selection;
  const pluginAction = client.plugins.first(fight.battle.rules, (each) => each.openedAction?.({ fight, view, unit }));
  const opened = client.selection.isPlanning
    ? undefined
    : (pluginAction ?? actions.find(({ key }) => key === openedKey));
  const lit = opened ? [opened] : actions.filter((action) => action.lit && (unit?.acting || action.key === "seat"));

  const boardFrame = boardFrameOf(fight);
  const tokens = resized(visibleTokens(client, fight, view));
  const hotspots = unit ? hotspotsOf(view, boardFrame, unit, lit, tokens) : [];
  const focus = picked !== null && tokens.has(picked) ? findUnit(fight.battle, picked) : unit;
  return {
    boardFrame,
    tokens,
    marks: [
      ...marksOf(view, boardFrame, tokens, hotspots, focus),
      ...markTrail(trail?.points ?? [], boardFrame),
      ...client.plugins.serving(fight.battle.rules).flatMap((plugin) => plugin.marks?.(fight, tokens) ?? []),
    ],
    clickable: opened ? hotspots : hotspots.filter(({ command }) => command.type === "seat"),
    isChoosing: opened !== undefined,
    commandAt: opened && unit ? commandFinder(view, boardFrame, unit, opened, tokens) : () => undefined,
    choose: (command) => (pluginAction ? pluginAction.choose(command) : client.send(fight, command)),
  };
}

/** An option as the partial `bz-option` shows it: with its target's portrait, place and HP. */
export function withPortrait(
  plugins: Plugins,
  { fight, view }: Omit<FightContext, "unit">,
  option: ActionOption,
): PortraitOption {
  const target = "crowd" in option ? undefined : subjectOf(view, option);
  if (!target) return option;
  const face = { ...option, image: imageOf(fight, target), color: sideColor(view, target.side), status: target.status };
  if (option.command.type === "endTurn") return face;
  const fromSystem = plugins.first(fight.battle.rules, (plugin) => plugin.healthOf?.(fight, target));
  return {
    ...face,
    where: whereIs(view, target, option),
    conditions: conditionsShown(view, target),
    chance: option.tag?.endsWith("%") ? option.tag : undefined,
    health: fromSystem ?? presenterOf(fight.battle).healthOf?.(view, target),
  };
}
