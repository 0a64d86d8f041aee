import type { TokenBoxes } from "../../presentation/board-view";
import { presenterOf } from "../../presentation/presenters";
import { inBackground, t } from "../core/module";
import { boardFrameOf, enabledContext } from "../scene/setup";
import { boxOf, isOutOfSight, isSameSpot } from "../scene/tokens";
import type { Client } from "../ui/client";
import { boardPicture, selectedView } from "../ui/selected-view";
import { Layers } from "./layers";

/** Shows the board of an enabled scene on the canvas, with the marks of its fight. */
export class Overlay {
  private layers: Layers | undefined;
  /** Where the marks take the tokens to be. */
  private tokens: TokenBoxes | undefined;
  private outOfSight: ReadonlySet<TokenDocument> = new Set();

  constructor(private readonly client: Client) {}

  draw(): void {
    const context = canvas.ready ? enabledContext(canvas.scene) : undefined;
    if (!context) return this.remove();
    const layers = (this.layers ??= new Layers());
    const fight = this.client.combats.fightInView();
    this.outOfSight = new Set(context.scene.tokens.filter(isOutOfSight));
    if (!fight) return layers.show(presenterOf(context.setup).draw(boardFrameOf(context), t, null), []);

    const selected = selectedView(this.client, fight);
    const { boardFrame, tokens, marks, clickable, choose } = boardPicture(this.client, fight, selected);
    this.tokens = tokens;
    layers.show(presenterOf(fight.battle).draw(boardFrame, t, selected.view), marks);
    for (const { points, command } of clickable) layers.offer(points, () => inBackground(choose(command)));
  }

  remove(): void {
    this.layers?.destroy();
    this.layers = undefined;
    this.tokens = undefined;
  }

  /** Whether an update only brings a token to where it is already shown, as after every move, and so needs no redraw. */
  isArrival(token: TokenDocument, changes: object): boolean {
    const shown = token.parent === canvas.scene && this.tokens?.get(token.id ?? "");
    // Foundry adds fields of its own, such as `_movementHistory`.
    const isOnlyMoved = Object.keys(changes).every((key) => key === "x" || key === "y" || key.startsWith("_"));
    return !!shown && isOnlyMoved && isSameSpot(shown, boxOf(token));
  }

  /** Whether a token has come into sight, or gone out of it, since the marks were drawn. */
  hasChangedSight(token: TokenDocument): boolean {
    return this.tokens !== undefined && this.outOfSight.has(token) !== isOutOfSight(token);
  }
}
