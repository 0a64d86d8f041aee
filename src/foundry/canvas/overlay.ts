import type { LogEntry } from "../../authority/log";
import { idsOf, isActive } from "../../engine/battle";
import { layersOf } from "../../presentation/board-marks";
import { effectsOf } from "../../presentation/board-view";
import { RANKS, withoutOverlaps } from "../../presentation/labels";
import type { TokenBoxes } from "../../presentation/presenter";
import { presenterOf } from "../../presentation/presenters";
import { contains, type Label, type Point, type Shape } from "../../presentation/shapes";
import { perspectiveOf, type Fight } from "../combat/fight";
import { inBackground, t } from "../core/module";
import { boardFrameOf, enabledContext } from "../scene/setup";
import { boxOf, isOutOfSight, isSameSpot } from "../scene/tokens";
import type { Client } from "../ui/client";
import { boardPicture, selectedView, type BoardPicture } from "../ui/selected-view";
import { prefersStillness } from "./camera";
import { Layers } from "./layers";

/** Hides Foundry's nameplates where they overlap. It sets only `renderable`, and leaves `visible` to Foundry. */
class Nameplates {
  private hidden = new Set<string>();
  /** Each nameplate's width at the last layout, or 0 if it was invisible. */
  private readonly widths = new Map<string, number>();

  private static widthOf({ nameplate }: Token): number {
    return nameplate?.visible ? nameplate.width : 0;
  }

  /** The nameplates as labels, at the tokens' final positions. Those of fallen units are hidden first. */
  labelsFor(tokens: TokenBoxes, fallen: ReadonlySet<string>): Label[] {
    this.widths.clear();
    return [...tokens].flatMap(([unit, box]) => {
      const token = canvas.tokens?.get(unit);
      const width = token ? Nameplates.widthOf(token) : 0;
      this.widths.set(unit, width);
      if (!token?.nameplate || width === 0) return [];
      const { x, y, height } = token.nameplate;
      const rank = fallen.has(unit) ? RANKS.coordinate : RANKS.name;
      return [{ x: box.x + x - width / 2, y: box.y + y, width, height, rank, unit, avoidsFaces: true }];
    });
  }

  hide(units: readonly string[]): void {
    const changed = new Set([...this.hidden, ...units]);
    this.hidden = new Set(units);
    for (const id of changed) {
      const nameplate = canvas.tokens?.get(id)?.nameplate;
      if (nameplate) nameplate.renderable = !this.hidden.has(id);
    }
  }

  /** Hides a nameplate again after Foundry has redrawn its token, which makes a new one. Says if its width changed. */
  noteRefresh(token: Token): boolean {
    if (token.nameplate && this.hidden.has(token.id)) token.nameplate.renderable = false;
    const before = this.widths.get(token.id);
    return before !== undefined && Math.abs(before - Nameplates.widthOf(token)) > 1;
  }

  release(): void {
    this.hide([]);
    this.widths.clear();
  }
}

function addClickAreas(layers: Layers, { tokens, clickable, isChoosing, commandAt, choose }: BoardPicture): void {
  function chooseUnlit(point: Point): void {
    const command = commandAt(point);
    if (command) inBackground(choose(command));
  }
  if (isChoosing) layers.addClickArea((point) => commandAt(point) !== undefined, "default", chooseUnlit);

  const isLeftToToken = (point: Point): boolean =>
    !isChoosing && [...tokens.values()].some((box) => contains(box, point));
  for (const { points, command } of clickable) {
    const outline = new PIXI.Polygon(points.flatMap(({ x, y }) => [x, y]));
    const covers = (point: Point): boolean => outline.contains(point.x, point.y) && !isLeftToToken(point);
    layers.addClickArea(covers, "pointer", () => inBackground(choose(command)));
  }
}

/** Shows the board of an enabled scene on the canvas, with the marks of its fight. */
export class Overlay {
  private layers: Layers | undefined;
  /** The token positions for which the marks were drawn. */
  private tokens: TokenBoxes | undefined;
  private outOfSight: ReadonlySet<TokenDocument> = new Set();
  private readonly nameplates = new Nameplates();
  private pointedAt: string | undefined;
  /** The units with a label that was hidden for lack of room. */
  private crowded = new Set<string | undefined>();

  constructor(private readonly client: Client) {}

  draw(): void {
    const context = canvas.ready ? enabledContext(canvas.scene) : undefined;
    if (!context) return this.remove();
    const layers = (this.layers ??= new Layers());
    const fight = this.client.combats.fightInView();
    this.outOfSight = new Set(context.scene.tokens.filter(isOutOfSight));
    const field = fight ?? context;
    const handles = this.client.plugins.serving(field.setup.rules).flatMap((plugin) => plugin.handles?.(field) ?? []);
    const show = (whole: readonly (readonly Shape[])[], names: readonly Label[], replaced: string[] = []): void => {
      const fitted = withoutOverlaps(whole, { tokens: this.tokens, others: names, pointedAt: this.pointedAt });
      const [board = [], marks = []] = fitted.layers;
      this.crowded = new Set([...fitted.leftOut].map(({ unit }) => unit));
      this.nameplates.hide(replaced.concat(names.flatMap((name) => (fitted.leftOut.has(name) && name.unit) || [])));
      layers.show(board, [...marks, ...handles.flatMap(({ shapes }) => shapes)]);
      for (const handle of handles) layers.addDragHandle(handle);
    };
    if (!fight) {
      const inSight = context.scene.tokens.filter((token) => !this.outOfSight.has(token));
      this.tokens = new Map(inSight.map((token) => [token.id ?? "", boxOf(token)]));
      const board = presenterOf(context.setup).draw(boardFrameOf(context), t, null);
      return show([board], this.nameplates.labelsFor(this.tokens, new Set()));
    }

    const selected = selectedView(this.client, fight);
    const picture = boardPicture(this.client, fight, selected);
    const { boardFrame, tokens, marks } = picture;
    this.tokens = tokens;
    const fallen = new Set(idsOf(fight.battle.units.filter((unit) => !isActive(unit))));
    // Foundry's nameplates are too large for a huddle.
    const huddled = new Set(idsOf(presenterOf(fight.battle).huddles?.(selected.view).flat() ?? []));
    const plates = this.nameplates.labelsFor(tokens, fallen).filter(({ unit = "" }) => !huddled.has(unit));
    const nameless = new Map(tokens);
    for (const { unit = "" } of plates) nameless.delete(unit);
    show(layersOf(selected.view, boardFrame, marks, nameless), plates, [...huddled]);
    addClickAreas(layers, picture);
  }

  /** Animates a step that has just been saved, between the tokens as they are shown. */
  play(fight: Fight, entry: LogEntry): void {
    const { layers, tokens } = this;
    if (layers && tokens)
      layers.play(effectsOf(perspectiveOf(fight), entry, boardFrameOf(fight), tokens, prefersStillness()));
  }

  /** Hovering over a token shows all of its labels. */
  pointAt({ id }: Token, isHovered: boolean): void {
    if (isHovered) this.pointedAt = id;
    else if (this.pointedAt === id) this.pointedAt = undefined;
    if (isHovered ? this.crowded.has(id) : this.crowded.size > 0) this.client.refresh();
  }

  /** For `refreshToken`: keeps nameplates hidden, and redraws if a nameplate or the token's visibility changed. */
  noteRefresh(token: Token): void {
    if (this.nameplates.noteRefresh(token) || this.hasChangedSight(token.document)) this.client.refresh();
  }

  remove(): void {
    this.nameplates.release();
    this.layers?.destroy();
    this.layers = undefined;
    this.tokens = undefined;
  }

  /** Whether an update only moves a token to where the marks already show it, so that no redraw is needed. */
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
