import type { LogEntry } from "../../authority/log";
import { isSeating, type Unit } from "../../engine/battle";
import { conditionIcons, nameLabels } from "../../presentation/board-marks";
import { effectsOf } from "../../presentation/board-view";
import { conditionWords, healthWords } from "../../presentation/conditions";
import { withoutOverlaps } from "../../presentation/labels";
import { enlargeTokens } from "../../presentation/packing";
import { nameOf, visibleUnits } from "../../presentation/perspective";
import type { TokenBoxes } from "../../presentation/presenter";
import { presenterOf } from "../../presentation/presenters";
import { centreOf, type Point, type Rect } from "../../presentation/shapes";
import { sideColor, sideName } from "../../presentation/sides";
import { stateOf } from "../../presentation/wording";
import type { AnyCommand } from "../../rules/rule-sets";
import { prefersStillness } from "../canvas/camera";
import { imageOf, perspectiveOf, type Fight } from "../combat/fight";
import { t, templatePath } from "../core/module";
import { playEffect, svgPoints, svgShapes, type SvgShape } from "../core/templates";
import { mapPictureOf } from "../scene/levels";
import type { Client } from "../ui/client";
import { boardPicture, extentOf, placedAmong, selectedView, type BoardPicture } from "../ui/selected-view";
import { savedPlace, usualBoardPlace } from "../ui/window-places";
import {
  commandIn,
  singlePart,
  type RenderContext,
  type RenderOptions,
  type WindowOptions,
  type WindowParts,
} from "./battle-window";
import { BoardZoom } from "./board-zoom";
import { BattlePanel } from "./panel";
import type { PanelContext } from "./panel-context";

const BOARD_ID = "battle-zones-board";

/** A token on the board. Its box is in percent of the frame. */
interface Piece extends Pick<Unit, "id" | "status" | "hidden">, Record<"left" | "top" | "width" | "height", string> {
  readonly action: "choose" | "pick" | "openSheet";
  readonly command: AnyCommand | undefined;
  readonly isLit: boolean;
  readonly isSelected: boolean;
  readonly description: string;
  readonly image: string | undefined;
  readonly color: string;
}

interface BoardContext {
  readonly frame: Rect;
  readonly viewBox: string;
  readonly map: (Rect & { src: string }) | undefined;
  readonly tokensAcross: number;
  readonly units: Piece[];
  readonly isChoosing: boolean;
  readonly shapes: SvgShape[];
  readonly marks: SvgShape[];
  readonly places: { points: string; command: AnyCommand }[];
}

/** Tokens on the map's squares are shown as they are. Others appear once they have a place, and grow into its room. */
function windowPicture(client: Client, fight: Fight): BoardPicture & { extent: Rect } {
  const placed = (tokens: TokenBoxes): TokenBoxes => enlargeTokens(placedAmong(fight, tokens));
  const resized = presenterOf(fight.battle).fitToMap ? undefined : placed;
  const picture = boardPicture(client, fight, selectedView(client, fight), resized);
  return { ...picture, extent: extentOf(fight, picture.tokens) };
}

function percentOf(frame: Rect, box: Rect): Pick<Piece, "left" | "top" | "width" | "height"> {
  const across = (length: number): string => ((length * 100) / frame.width).toFixed(2);
  const down = (length: number): string => ((length * 100) / frame.height).toFixed(2);
  return {
    left: across(box.x - frame.x),
    top: down(box.y - frame.y),
    width: across(box.width),
    height: down(box.height),
  };
}

/** Players get no map picture under token vision, since they may not have seen all of it. */
function mapOf(scene: Scene): BoardContext["map"] {
  const src = mapPictureOf(scene);
  const { sceneX: x, sceneY: y, sceneWidth: width, sceneHeight: height } = scene.dimensions;
  return src && (game.user.isGM || !scene.tokenVision) ? { src, x, y, width, height } : undefined;
}

function boardContext(client: Client, fight: Fight): BoardContext {
  const { view, unit: selected } = selectedView(client, fight);
  const { boardFrame, tokens, marks, clickable, isChoosing, commandAt, extent: frame } = windowPicture(client, fight);
  const { cell } = boardFrame;
  const presenter = presenterOf(fight.battle);
  const units = visibleUnits(view).flatMap((unit): Piece | [] => {
    const { id, side, status, hidden } = unit;
    const box = tokens.get(id);
    if (!box) return [];
    const lit = clickable.find(({ target }) => target === id);
    const command = lit?.command ?? commandAt(centreOf(box));
    const plainAction = view.viewer.owns(id) && unit !== selected ? "pick" : "openSheet";
    const range =
      selected?.at && unit !== selected && !presenter.fitToMap && presenter.rangeName?.(view, selected, unit);
    const state = [stateOf(view, unit) + conditionWords(view, unit), range, healthWords(view, unit), lit?.tag]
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
  const icons = conditionIcons(view, tokens);
  // On squares a name would lie over the next token.
  const names = presenter.fitToMap ? [] : nameLabels(view, boardFrame, tokens);
  const [board = [], over = []] = withoutOverlaps(
    [presenter.draw(boardFrame, t, view), [...marks, ...icons, ...names]],
    {
      tokens,
    },
  ).layers;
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

/** Where a click on an element that covers the whole frame falls in the scene. */
function pointOf({ clientX, clientY }: MouseEvent, element: Element, frame: Rect): Point {
  const { left, top, width, height } = element.getBoundingClientRect();
  return {
    x: frame.x + ((clientX - left) / width) * frame.width,
    y: frame.y + ((clientY - top) / height) * frame.height,
  };
}

/** The panel with the whole board beside it, so that a fight can be played with no canvas. */
export class BoardWindow extends BattlePanel {
  static override DEFAULT_OPTIONS: WindowOptions = {
    id: BOARD_ID,
    window: { title: "BATTLEZONES.board.title", resizable: true },
    actions: { choose: BoardWindow.onChoose, zoom: BoardWindow.onZoom },
  };

  static override PARTS: WindowParts = { ...singlePart("panel"), board: { template: templatePath("board") } };

  private zoom: BoardZoom | undefined;

  constructor(
    client: Client,
    private readonly onClosed: () => void,
  ) {
    super(client, { ...usualBoardPlace(), ...savedPlace(BOARD_ID) });
  }

  private static async onChoose(this: BoardWindow, event: PointerEvent, target: HTMLElement): Promise<void> {
    const { client } = this;
    const fight = client.combats.fightInView();
    if (!fight) return;
    const picture = windowPicture(client, fight);
    const command = commandIn(target.dataset.command) ?? picture.commandAt(pointOf(event, target, picture.extent));
    if (command) await picture.choose(command);
  }

  private static onZoom(this: BoardWindow, _event: PointerEvent, { dataset }: HTMLElement): void {
    this.zoom?.zoomBy(Number(dataset.by));
  }

  play(fight: Fight, entry: LogEntry): void {
    const svg = this.isOpen && this.element?.querySelector(".bz-effects");
    if (!svg || !svg.clientWidth) return;
    const { boardFrame, tokens } = windowPicture(this.client, fight);
    const effects = effectsOf(perspectiveOf(fight), entry, boardFrame, tokens, prefersStillness());
    for (const effect of effects) playEffect(svg, effect);
  }

  protected override _onClose(options: RenderOptions): void {
    super._onClose(options);
    this.onClosed();
  }

  protected override async _onFirstRender(context: RenderContext, options: RenderOptions): Promise<void> {
    this.zoom = new BoardZoom(this.element);
    await super._onFirstRender(context, options);
  }

  protected override async _onRender(context: RenderContext, options: RenderOptions): Promise<void> {
    await super._onRender(context, options);
    const fight = this.client.combats.fightInView();
    if (!fight) return;
    const { unit } = selectedView(this.client, fight);
    this.zoom?.sizeFor(fight.combat.id, isSeating(fight.battle), !!presenterOf(fight.battle).fitToMap);
    this.zoom?.follow(JSON.stringify([unit?.id, unit?.at, unit?.acting, this.client.selection.opened]));
  }

  protected override async prepare(): Promise<PanelContext & { board: BoardContext | undefined }> {
    const fight = this.client.combats.fightInView();
    return { ...(await super.prepare()), board: fight && boardContext(this.client, fight) };
  }
}
