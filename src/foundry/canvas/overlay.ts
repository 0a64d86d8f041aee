import type { Hotspot, TokenBoxes } from "../../presentation/board-view";
import { presenterOf } from "../../presentation/presenters";
import type { Shape } from "../../presentation/shapes";
import { fightInView, type Fight } from "../fights";
import { holdingOf, pictureOf, send } from "../hand";
import { inBackground, t } from "../module";
import { enabledContext, stageOf } from "../scenes";
import { boxOf, isSameSpot } from "../sync/tokens";
import { Painter } from "./painter";

/** The board goes under the tokens' borders and nameplates, and the marks over them. */
const DEPTHS = { board: 150, marks: 250, hotspots: 260 };

class Overlay {
  private readonly containers: PIXI.Container[] = [];
  private readonly board: Painter;
  private readonly marks: Painter;
  private readonly hotspots: PIXI.Container;
  /** Where the marks take the tokens to be. */
  tokens: TokenBoxes | undefined;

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
    area.on("pointertap", ({ button }) => button === 0 && inBackground(send(fight, command)));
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

export function removeOverlay(): void {
  overlay?.destroy();
  overlay = undefined;
}

export function drawOverlay(): void {
  const context = canvas.ready ? enabledContext(canvas.scene) : undefined;
  if (!context) return removeOverlay();
  overlay ??= new Overlay();
  const fight = fightInView();
  if (!fight) return overlay.show(presenterOf(context.setup).draw(stageOf(context), t, null), []);

  const holding = holdingOf(fight);
  const { stage, tokens, marks, clickable } = pictureOf(fight, holding);
  overlay.tokens = tokens;
  overlay.show(presenterOf(fight.battle).draw(stage, t, holding.view), marks);
  for (const hotspot of clickable) overlay.offer(fight, hotspot);
}
