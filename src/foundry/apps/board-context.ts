import { findUnit } from "../../engine/battle";
import { nameLabels } from "../../presentation/board-marks";
import type { TokenBoxes } from "../../presentation/board-view";
import { thinOut } from "../../presentation/labels";
import { grown } from "../../presentation/packing";
import { nameOf, visibleUnits } from "../../presentation/perspective";
import { presenterOf } from "../../presentation/presenters";
import { centreOf, type Rect } from "../../presentation/shapes";
import { sideColor } from "../../presentation/side-colors";
import { sideName } from "../../presentation/sides";
import { stateOf } from "../../presentation/wording";
import { imageOf, type Fight } from "../combat/fight";
import { t } from "../core/module";
import { svgPoints, svgShapes } from "../core/svg";
import { mapPictureOf } from "../scene/levels";
import type { Client } from "../ui/client";
import { boardPicture, selectedView, type BoardPicture } from "../ui/selected-view";

/** Tokens on the map's squares are shown as they are. Others appear once they have a place, and grow into its room. */
export function windowPicture(client: Client, fight: Fight): BoardPicture {
  const { battle } = fight;
  const placed = (tokens: TokenBoxes): TokenBoxes =>
    grown(new Map([...tokens].filter(([id]) => findUnit(battle, id)?.at)));
  return boardPicture(client, fight, selectedView(client, fight), presenterOf(battle).fitToMap ? undefined : placed);
}

function percentOf(frame: Rect, box: Rect): Record<string, string> {
  const across = (length: number): string => ((length * 100) / frame.width).toFixed(2);
  const down = (length: number): string => ((length * 100) / frame.height).toFixed(2);
  return {
    left: across(box.x - frame.x),
    top: down(box.y - frame.y),
    width: across(box.width),
    height: down(box.height),
  };
}

/** Under token vision a player may not have seen all of it. */
function mapOf(scene: Scene): object | undefined {
  const src = mapPictureOf(scene);
  const { sceneX: x, sceneY: y, sceneWidth: width, sceneHeight: height } = scene.dimensions;
  return src && (game.user.isGM || !scene.tokenVision) ? { src, x, y, width, height } : undefined;
}

export function boardContext(client: Client, fight: Fight): object {
  const { view, unit: selected } = selectedView(client, fight);
  const { boardFrame, tokens, marks, clickable, isChoosing, commandAt } = windowPicture(client, fight);
  const { frame, cell } = boardFrame;
  const presenter = presenterOf(fight.battle);
  const units = visibleUnits(view).flatMap((unit) => {
    const { id, side, status, hidden } = unit;
    const box = tokens.get(id);
    if (!box) return [];
    const lit = clickable.find(({ target }) => target === id);
    const command = lit?.command ?? commandAt(centreOf(box));
    const plainAction = view.viewer.owns(id) && unit !== selected ? "pick" : "openSheet";
    const range =
      selected?.at && unit !== selected && !presenter.fitToMap && presenter.rangeName?.(view, selected, unit);
    const health = presenter.healthOf?.(view, unit);
    const state = [stateOf(view, unit), range, health && t("system.hpOutOf", { ...health }), lit?.tag]
      .filter(Boolean)
      .join(" · ");
    return {
      ...percentOf(frame, box),
      ...{ id, status, hidden, command, isLit: !!lit, isSelected: unit === selected },
      action: command ? "choose" : plainAction,
      description: t("board.unit", { unit: nameOf(view, id), side: sideName(t, side), state }),
      image: imageOf(fight, unit),
      color: sideColor(view, side),
    };
  });
  // On squares a name would lie over the next token.
  const names = presenter.fitToMap ? [] : nameLabels(view, boardFrame, tokens);
  const [board = [], over = []] = thinOut([presenter.draw(boardFrame, t, view), [...marks, ...names]], {
    tokens,
  }).layers;
  const smallest = Math.min(cell * 2, ...[...tokens.values()].map(({ width }) => Math.max(cell, width)));
  return {
    frame,
    viewBox: [frame.x, frame.y, frame.width, frame.height].join(" "),
    map: mapOf(fight.scene),
    tokensAcross: Math.ceil(frame.width / smallest),
    units,
    isChoosing,
    shapes: svgShapes(board),
    marks: svgShapes(over),
    places: clickable
      .filter(({ target }) => !target)
      .map(({ points, command }) => ({ points: svgPoints(points), command })),
  };
}
