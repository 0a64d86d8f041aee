import type { LogEntry } from "../../authority/log";
import { effectsOf } from "../../presentation/effects";
import type { Point, Rect } from "../../presentation/shapes";
import { prefersStillness } from "../canvas/motion";
import { perspectiveOf, type Fight } from "../combat/fight";
import { templatePath } from "../core/module";
import { playEffect } from "../core/svg";
import type { Client } from "../ui/client";
import { selectedView } from "../ui/selected-view";
import { savedPlace, usualBoardPlace } from "../ui/window-places";
import {
  commandIn,
  singlePart,
  type RenderContext,
  type RenderOptions,
  type WindowOptions,
  type WindowParts,
} from "./battle-window";
import { boardContext, windowPicture } from "./board-context";
import { BoardZoom } from "./board-zoom";
import { BattlePanel } from "./panel";

const BOARD_ID = "battle-zones-board";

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

  constructor(client: Client) {
    super(client, { ...usualBoardPlace(), ...savedPlace(BOARD_ID) });
  }

  private static async onChoose(this: BoardWindow, event: PointerEvent, target: HTMLElement): Promise<void> {
    const { client } = this;
    const fight = client.combats.fightInView();
    if (!fight) return;
    const picture = windowPicture(client, fight);
    const command =
      commandIn(target.dataset.command) ?? picture.commandAt(pointOf(event, target, picture.boardFrame.frame));
    if (command) await picture.choose(command);
  }

  private static onZoom(this: BoardWindow, _event: PointerEvent, { dataset }: HTMLElement): void {
    this.zoom?.zoomBy(Number(dataset.by));
  }

  play(fight: Fight, entry: LogEntry): void {
    const svg = this.isOpen && this.element?.querySelector(".bz-effects");
    if (!svg || !svg.clientWidth || prefersStillness()) return;
    const { boardFrame, tokens } = windowPicture(this.client, fight);
    for (const effect of effectsOf(perspectiveOf(fight), entry, boardFrame, tokens)) playEffect(svg, effect);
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
    this.zoom?.sizeFor(fight.combat.id);
    this.zoom?.follow(JSON.stringify([unit?.id, unit?.at, unit?.acting, this.client.selection.opened]));
  }

  protected override async prepare(): Promise<object> {
    const fight = this.client.combats.fightInView();
    return { ...(await super.prepare()), withBoard: true, board: fight && boardContext(this.client, fight) };
  }
}
