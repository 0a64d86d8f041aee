import type { Hotspot, TokenBoxes } from "../../presentation/board-view";
import { presenterOf } from "../../presentation/presenters";
import { distanceBetween, type Shape } from "../../presentation/shapes";
import { fightInView, type Fight } from "../fights";
import { holdingOf, pictureOf, send } from "../hand";
import { inBackground, t } from "../module";
import { boardFrameOf, enabledContext } from "../scenes";
import { boxOf, isOutOfSight, isSameSpot } from "../sync/tokens";
import { Painter } from "./painter";

/** The board goes under the tokens' borders and nameplates, and the marks over them. */
const DEPTHS = { board: 150, marks: 250, hotspots: 260 };

/** Screen pixels that the pointer may travel in a click. */
const CLICK_SLACK = 12;

class Overlay {
  private readonly containers: PIXI.Container[] = [];
  private readonly board: Painter;
  private readonly marks: Painter;
  private readonly hotspots: PIXI.Container;
  /** Where the marks take the tokens to be. */
  tokens: TokenBoxes | undefined;
  outOfSight: ReadonlySet<TokenDocument> = new Set();

  constructor() {
    const layer = (zIndex: number): PIXI.Container => {
      const container = Object.assign(new PIXI.Container(), { zIndex });
      canvas.interface?.addChild(container);
      this.containers.push(container);
      return container;
    };
    this.board = new Painter(layer(DEPTHS.board));
    this.marks = new Painter(layer(DEPTHS.marks));
    this.hotspots = layer(DEPTHS.hotspots);
  }

  show(board: readonly Shape[], marks: readonly Shape[]): void {
    this.board.paint(board);
    this.marks.paint(marks);
    for (const child of this.hotspots.removeChildren()) child.destroy();
  }

  offer(fight: Fight, { points, command }: Hotspot): void {
    const area = this.hotspots.addChild(new PIXI.Container());
    area.hitArea = new PIXI.Polygon(points.flatMap(({ x, y }) => [x, y]));
    area.eventMode = "static";
    area.cursor = "pointer";
    area.on("pointerdown", (press) => {
      if (press.button !== 0) return;
      // Foundry can release the selected token on the press. The redraw would then destroy this area in mid-click.
      press.stopPropagation();
      const start = { x: press.clientX, y: press.clientY };
      const finish = ({ clientX: x, clientY: y }: PointerEvent): void => {
        if (distanceBetween(start, { x, y }) <= CLICK_SLACK) inBackground(send(fight, command));
      };
      addEventListener("pointerup", finish, { once: true, capture: true });
    });
  }

  destroy(): void {
    for (const container of this.containers) if (!container.destroyed) container.destroy({ children: true });
  }
}

let overlay: Overlay | undefined;

/** Whether an update only brings a token to where it is already shown, as after every move, and so needs no redraw. */
export function isArrival(token: TokenDocument, changes: object): boolean {
  const shown = token.parent === canvas.scene && overlay?.tokens?.get(token.id ?? "");
  // Foundry adds fields of its own, such as `_movementHistory`.
  return !!shown && Object.keys(changes).every((key) => /^(x|y|_.*)$/.test(key)) && isSameSpot(shown, boxOf(token));
}

/** Whether a token has come into sight, or gone out of it, since the marks were drawn. */
export function hasChangedSight(token: TokenDocument): boolean {
  return !!overlay?.tokens && overlay.outOfSight.has(token) !== isOutOfSight(token);
}

export function removeOverlay(): void {
  overlay?.destroy();
  overlay = undefined;
}

export function drawOverlay(): void {
  const context = canvas.ready ? enabledContext(canvas.scene) : undefined;
  if (!context) return removeOverlay();
  overlay ??= new Overlay();
  const fight = fightInView();
  overlay.outOfSight = new Set(context.scene.tokens.filter(isOutOfSight));
  if (!fight) return overlay.show(presenterOf(context.setup).draw(boardFrameOf(context), t, null), []);

  const holding = holdingOf(fight);
  const { boardFrame, tokens, marks, clickable } = pictureOf(fight, holding);
  overlay.tokens = tokens;
  overlay.show(presenterOf(fight.battle).draw(boardFrame, t, holding.view), marks);
  for (const hotspot of clickable) overlay.offer(fight, hotspot);
}
