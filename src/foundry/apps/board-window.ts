import type { LogEntry } from "../../authority/log";
import { isSeating, type Unit } from "../../engine/battle";
import { conditionIcons, layersOf } from "../../presentation/board-marks";
import { effectsOf } from "../../presentation/board-view";
import { groupBy } from "../../presentation/group-by";
import { withoutOverlaps } from "../../presentation/labels";
import { enlargeTokens } from "../../presentation/packing";
import { nameOf, visibleUnits } from "../../presentation/perspective";
import { between, boundsOf } from "../../presentation/polygons";
import type { TokenBoxes } from "../../presentation/presenter";
import { presenterOf } from "../../presentation/presenters";
import {
  centreOf,
  clamp,
  contains,
  cornersOf,
  distanceBetween,
  percentOf,
  type Point,
  type Rect,
} from "../../presentation/shapes";
import { sideColor, sideName } from "../../presentation/sides";
import { conditionWords, healthWords } from "../../presentation/unit-view";
import { stateOf } from "../../presentation/wording";
import type { AnyCommand } from "../../rules";
import { LEGIBLE_TOKEN, prefersStillness } from "../canvas/camera";
import { imageOf, perspectiveOf, type Fight } from "../combat/fight";
import { t, templatePath } from "../core/module";
import { drawMarkup, playEffect, svgPlace, svgShapes } from "../core/templates";
import { mapPictureOf } from "../scene/levels";
import { boardFrameOf } from "../scene/setup";
import type { Client } from "../ui/client";
import {
  boardPicture,
  extentOf,
  placedAmong,
  selectedView,
  visibleTokens,
  type BoardPicture,
} from "../ui/selected-view";
import { savedPlace, usualBoardPlace } from "../ui/window-places";
import {
  commandIn,
  singlePart,
  type RenderContext,
  type RenderOptions,
  type WindowOptions,
  type WindowParts,
} from "./battle-window";
import { BattlePanel } from "./panel";
import type { PanelContext } from "./panel-context";

// The board window: its zoom, what its template is given, and the window itself.

const MAX_ZOOM = 12;
/** In screen pixels. What is lit on a square is a little smaller than the square, and a finger needs 44. */
const TOKEN_FOR_TOUCH = 52;
/** Off the squares, tokens may be this small to keep both sides in view. The list of targets has larger buttons. */
const LEAST_FOR_TOUCH = 32;

const touchPoint = ({ clientX: x, clientY: y }: Touch): Point => ({ x, y });

const isTouched = (): boolean => matchMedia("(pointer: coarse)").matches;

function centreOn(view: HTMLElement, { x, y }: Point): void {
  const middle = centreOf(view.getBoundingClientRect());
  view.scrollLeft += x - middle.x;
  view.scrollTop += y - middle.y;
}

/** The board window's zoom. Panning is the browser's own scrolling. */
class BoardZoom {
  private zoom = 1;
  private followed = "";
  private sized = "";
  /** Whether squares are chosen by finger, so that only the selected unit's surroundings fit. */
  private isCloseUp = false;

  constructor(private readonly window: HTMLElement) {
    let gap = 0;
    const pinch = (event: TouchEvent): void => {
      const [a, b] = [...event.touches].filter(({ target }) => this.view?.contains(target as Node)).map(touchPoint);
      if (!a || !b) return;
      event.preventDefault();
      const now = distanceBetween(a, b);
      if (event.type === "touchmove" && gap > 0) this.zoomBy(now / gap, between(a, b, 0.5));
      gap = now;
    };
    for (const type of ["touchstart", "touchmove"] as const) window.addEventListener(type, pinch, { passive: false });
  }

  private get view(): HTMLElement | null {
    return this.window.querySelector(".bz-board-view");
  }

  private get area(): HTMLElement | null {
    return this.window.querySelector(".bz-board-area");
  }

  /** What lies under the point on the screen stays there. A factor of 0 shows the whole board. */
  zoomBy(factor: number, fixed?: Point): void {
    const { view, area } = this;
    if (!view || !area) return;
    const point = fixed ?? centreOf(view.getBoundingClientRect());
    const before = area.getBoundingClientRect();
    this.zoom = clamp(this.zoom * factor, 1, MAX_ZOOM);
    this.window.style.setProperty("--bz-zoom", String(this.zoom));
    const after = area.getBoundingClientRect();
    view.scrollLeft += after.x + ((point.x - before.x) / before.width) * after.width - point.x;
    view.scrollTop += after.y + ((point.y - before.y) / before.height) * after.height - point.y;
  }

  /**
   * Enlarges the tokens as a fight starts, and as they shrink in a crowd: as far as keeps them all in view, or
   * further if a finger needs it.
   */
  sizeFor(fight: string, isSeating: boolean, hasSquares: boolean): void {
    const { view, area } = this;
    const across = Number(area?.dataset.across);
    const key = `${fight} ${across} ${isSeating}`;
    if (key === this.sized || !view || !area?.offsetWidth) return;
    this.sized = key;
    const factorFor = (token: number): number => (across * token) / area.offsetWidth;
    this.isCloseUp = hasSquares && isTouched();
    if (this.isCloseUp) return this.zoomBy(Math.max(1, factorFor(TOKEN_FOR_TOUCH)));
    const pieces = [...area.querySelectorAll(".bz-piece")];
    const wanted = factorFor(isTouched() ? TOKEN_FOR_TOUCH : LEGIBLE_TOKEN);
    if (isSeating || pieces.length === 0 || wanted <= 1) return;
    const span = (): Rect => boundsOf(pieces.flatMap((piece) => cornersOf(piece.getBoundingClientRect())));
    const { width, height } = span();
    const fitting = Math.min(wanted, view.clientWidth / width, view.clientHeight / height);
    // A phone's view is so small that names at its edges need a margin.
    this.zoomBy(isTouched() ? Math.max(fitting * 0.9, factorFor(LEAST_FOR_TOUCH)) : fitting);
    centreOn(view, centreOf(span()));
  }

  /** Whenever `attention` changes, brings the selected unit into view, or the nearest of its lit targets. */
  follow(attention: string): void {
    const { view } = this;
    const middleOf = (element: Element): Point => centreOf(element.getBoundingClientRect());
    const selected = view?.querySelector(".bz-selected");
    if (!view || !selected || attention === this.followed) return;
    this.followed = attention;
    const home = middleOf(selected);
    const gapTo = (point: Point): number => distanceBetween(point, home);
    const targets = [...view.querySelectorAll(".bz-lit:not(.bz-selected)")].map(middleOf);
    const wanted = targets.sort((a, b) => gapTo(a) - gapTo(b))[0] ?? home;
    if (this.isCloseUp || !contains(view.getBoundingClientRect(), wanted)) centreOn(view, wanted);
  }
}

const BOARD_ID = "battle-zones-board";

/** A token on the board. Its box is in percent of the frame. */
interface Piece extends Pick<Unit, "id" | "status" | "hidden"> {
  readonly box: Rect;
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
  /** The SVG of the board, its lit places, and the marks over the tokens. It is drawn after the template. */
  readonly layers: string[][];
}

/** Tokens on the map's squares are shown as they are. Others appear once they have a place, and grow into its room. */
const asShown = (fight: Fight, tokens: TokenBoxes): TokenBoxes =>
  presenterOf(fight.battle).fitToMap ? tokens : enlargeTokens(placedAmong(fight, tokens));

function windowPicture(client: Client, fight: Fight): BoardPicture & { extent: Rect } {
  const picture = boardPicture(client, fight, selectedView(client, fight), (tokens) => asShown(fight, tokens));
  return { ...picture, extent: extentOf(fight, picture.tokens) };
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
  const litBy = groupBy(clickable, ({ target }) => target);
  const units = visibleUnits(view).flatMap((unit): Piece | [] => {
    const { id, side, status, hidden } = unit;
    const box = tokens.get(id);
    if (!box) return [];
    const lit = litBy.get(id)?.[0];
    const command = lit?.command ?? commandAt(centreOf(box));
    const plainAction = view.viewer.owns(id) && unit !== selected ? "pick" : "openSheet";
    const range =
      selected?.at && unit !== selected && !presenter.fitToMap && presenter.rangeName?.(view, selected, unit);
    const state = [stateOf(view, unit) + conditionWords(view, unit), range, healthWords(view, unit), lit?.tag]
      .filter(Boolean)
      .join(" · ");
    return {
      box: percentOf(frame, box),
      id,
      status,
      hidden,
      command,
      isLit: !!lit,
      isSelected: unit === selected,
      action: command ? "choose" : plainAction,
      description: t("board.unit", { unit: nameOf(view, id), side: sideName(t, side), state }),
      image: imageOf(fight, unit),
      color: sideColor(view, side),
    };
  });
  const whole = layersOf(view, boardFrame, [...marks, ...conditionIcons(view, tokens)], tokens);
  const [under = [], over = []] = withoutOverlaps(whole, { tokens }).layers.map(svgShapes);
  const smallest = Math.min(cell * 2, ...[...tokens.values()].map(({ width }) => Math.max(cell, width)));
  return {
    frame,
    viewBox: [frame.x, frame.y, frame.width, frame.height].join(" "),
    map: mapOf(fight.scene),
    tokensAcross: Math.ceil(frame.width / smallest),
    units,
    isChoosing,
    layers: [under, clickable.filter(({ target }) => !target).map(svgPlace), over],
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
    const view = perspectiveOf(fight);
    const tokens = asShown(fight, visibleTokens(this.client, fight, view));
    const effects = effectsOf(view, entry, boardFrameOf(fight), tokens, prefersStillness());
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

  protected override async _onRender(
    context: RenderContext & { board?: BoardContext },
    options: RenderOptions,
  ): Promise<void> {
    const groups = this.element.querySelectorAll(".bz-shapes");
    groups.forEach((group, index) => drawMarkup(group, context.board?.layers[index] ?? []));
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
