import { EFFECT_TIME } from "../../presentation/board-view";
import {
  centreOf,
  COLORS,
  distanceBetween,
  fittedSize,
  type Effect,
  type ImageShape,
  type PathShape,
  type Point,
  type Shape,
  type TextShape,
} from "../../presentation/shapes";
import type { Handle } from "../combat/plugins";
import { inBackground } from "../core/module";

const PATHS_PER_BATCH = 48;

interface Batch {
  readonly graphics: PIXI.Graphics;
  paths: readonly PathShape[];
}

const numberOf = (color: string): number => Number.parseInt(color.slice(1), 16);

function trace(graphics: PIXI.Graphics, shape: PathShape): void {
  const { points, open, fill, fillOpacity = 1, stroke, strokeWidth = 1, strokeOpacity = 1 } = shape;
  graphics.lineStyle(stroke ? strokeWidth : 0, numberOf(stroke ?? COLORS.ink), strokeOpacity);
  if (fill) graphics.beginFill(numberOf(fill), fillOpacity);
  if (open) points.forEach(({ x, y }, index) => (index === 0 ? graphics.moveTo(x, y) : graphics.lineTo(x, y)));
  else graphics.drawPolygon(points.slice());
  graphics.endFill();
}

const looksTheSame = (a: PathShape, b: PathShape | undefined): boolean =>
  a.points.length === b?.points.length &&
  a.points.every(({ x, y }, index) => x === b.points[index]?.x && y === b.points[index].y) &&
  a.open === b.open &&
  a.fill === b.fill &&
  a.fillOpacity === b.fillOpacity &&
  a.stroke === b.stroke &&
  a.strokeWidth === b.strokeWidth &&
  a.strokeOpacity === b.strokeOpacity;

const MAX_SPARE = 600;

function textSprite(shape: TextShape): PIXI.Text {
  const fontSize = fittedSize(shape);
  const text = new PIXI.Text(shape.text, {
    fontFamily: ["Signika", "sans-serif"],
    fontSize,
    fontWeight: "bold",
    fill: shape.color ?? COLORS.paper,
    stroke: COLORS.ink,
    strokeThickness: fontSize / 5,
    lineJoin: "round",
  });
  text.anchor.set(0.5);
  return text;
}

function imageSprite({ src, width, height }: ImageShape): PIXI.Sprite {
  const sprite = new PIXI.Sprite();
  const show = (texture: unknown): void => {
    if (!(texture instanceof PIXI.Texture) || sprite.destroyed) return;
    sprite.texture = texture;
    sprite.scale.set(Math.min(width / texture.width, height / texture.height));
  };
  sprite.anchor.set(0.5);
  // On failure the card has no picture. Foundry has already logged the error.
  foundry.canvas.loadTexture(src).then(show, () => undefined);
  return sprite;
}

/** Shapes with the same key differ only in position, so they can reuse a sprite. */
const keyOf = (shape: TextShape | ImageShape): string =>
  shape.kind === "text"
    ? `${fittedSize(shape)} ${shape.color} ${shape.text}`
    : `${shape.width}x${shape.height} ${shape.src}`;

/** Draws shapes into one container: paths, then pictures and text above them. */
class Painter {
  private readonly layers = { path: new PIXI.Container(), image: new PIXI.Container(), text: new PIXI.Container() };
  private readonly batches: Batch[] = [];
  /**
   * Rendering text is the slow part of a redraw, so sprites are moved instead of rebuilt. Spare ones are hidden and
   * kept, such as the other side's range badges, which the next turn needs.
   */
  private readonly pools = new Map<string, { readonly sprites: PIXI.Sprite[]; used: number }>();

  constructor(container: PIXI.Container) {
    for (const layer of Object.values(this.layers)) container.addChild(layer);
    container.eventMode = "none";
  }

  paint(shapes: readonly Shape[]): void {
    this.paintPaths(shapes.filter((shape) => shape.kind === "path"));
    this.paintSprites(shapes.filter((shape) => shape.kind !== "path"));
  }

  /**
   * Draws paths in batches, and redraws only the batches that changed. Batches are counted from the end: highlights
   * come first and vary in number, while the tokens' marks come last and seldom change.
   */
  private paintPaths(paths: readonly PathShape[]): void {
    while (this.batches.length * PATHS_PER_BATCH < paths.length)
      this.batches.push({ graphics: this.layers.path.addChildAt(new PIXI.Graphics(), 0), paths: [] });
    this.batches.forEach((batch, index) => {
      const end = Math.max(0, paths.length - index * PATHS_PER_BATCH);
      const wanted = paths.slice(Math.max(0, end - PATHS_PER_BATCH), end);
      const isDrawn = (path: PathShape, at: number): boolean =>
        path === batch.paths[at] || looksTheSame(path, batch.paths[at]);
      if (wanted.length === batch.paths.length && wanted.every(isDrawn)) return;
      batch.paths = wanted;
      batch.graphics.clear();
      for (const path of wanted) trace(batch.graphics, path);
    });
  }

  private paintSprites(shapes: readonly (TextShape | ImageShape)[]): void {
    for (const pool of this.pools.values()) pool.used = 0;
    for (const shape of shapes) {
      const key = keyOf(shape);
      let pool = this.pools.get(key);
      if (!pool) this.pools.set(key, (pool = { sprites: [], used: 0 }));
      const isText = shape.kind === "text";
      const sprite = (pool.sprites[pool.used++] ??= this.layers[shape.kind].addChild(
        isText ? textSprite(shape) : imageSprite(shape),
      ));
      const { x, y } = isText ? shape : centreOf(shape);
      sprite.position.set(x, y);
    }
    const isOverfull = this.layers.text.children.length + this.layers.image.children.length - shapes.length > MAX_SPARE;
    this.pools.forEach(({ sprites, used }, key) => {
      if (isOverfull) for (const sprite of sprites.splice(used)) sprite.destroy();
      if (sprites.length === 0) this.pools.delete(key);
      sprites.forEach((sprite, index) => (sprite.visible = index < used));
    });
  }
}

/** Draws an effect once, then moves and fades it. A timer removes it, since a background tab gets no frames. */
function playEffect(layer: PIXI.Container, { shapes, shift, delay, duration = EFFECT_TIME }: Effect): void {
  const container = layer.addChild(new PIXI.Container());
  new Painter(container).paint(shapes);
  const start = performance.now() + delay;
  function step(): void {
    if (container.destroyed) return;
    const progress = Math.min(1, (performance.now() - start) / duration);
    container.visible = progress >= 0;
    container.position.set(shift.x * progress, shift.y * progress);
    container.alpha = 1 - progress ** 4;
  }
  const ticker = canvas.app?.ticker;
  step();
  ticker?.add(step);
  setTimeout(() => {
    ticker?.remove(step);
    if (!container.destroyed) container.destroy({ children: true });
  }, delay + duration);
}

/** The board goes under the tokens' borders and nameplates, and the marks over them. */
const DEPTHS = { board: 150, marks: 250, effects: 252, preview: 255, hotspots: 260 };

/** Screen pixels that the pointer may travel in a click. */
const CLICK_SLACK = 12;
const DRAG_SLACK = 3;
const DOUBLE_CLICK_TIME = 400;

/** The module's containers on the canvas. */
export class Layers {
  private readonly containers: PIXI.Container[] = [];
  private readonly board = new Painter(this.addLayer(DEPTHS.board));
  private readonly marks = new Painter(this.addLayer(DEPTHS.marks));
  private readonly effects = Object.assign(this.addLayer(DEPTHS.effects), { eventMode: "none" as const });
  private readonly preview = new Painter(this.addLayer(DEPTHS.preview));
  private readonly hotspots = this.addLayer(DEPTHS.hotspots);
  private lastClick: (Point & { readonly time: number }) | undefined;

  private addLayer(zIndex: number): PIXI.Container {
    const container = Object.assign(new PIXI.Container(), { zIndex });
    canvas.interface?.addChild(container);
    this.containers.push(container);
    return container;
  }

  show(board: readonly Shape[], marks: readonly Shape[]): void {
    this.board.paint(board);
    this.marks.paint(marks);
    for (const child of this.hotspots.removeChildren()) child.destroy();
  }

  play(effects: readonly Effect[]): void {
    for (const effect of effects) playEffect(this.effects, effect);
  }

  /** Adds a clickable area, on top of the earlier ones. */
  addClickArea(covers: (point: Point) => boolean, cursor: string, onClick: (point: Point) => void): void {
    this.onPress(covers, cursor, (start, point) => {
      const finish = ({ clientX: x, clientY: y }: PointerEvent): void => {
        if (distanceBetween(start, { x, y }) <= CLICK_SLACK && !this.isSecondClick(start)) onClick(point);
      };
      addEventListener("pointerup", finish, { once: true, capture: true });
    });
  }

  /** Adds a drag handle. A drag survives redraws, and Escape cancels it. */
  addDragHandle(handle: Handle): void {
    this.onPress(handle.covers, handle.cursor, (start) => {
      const drag = new AbortController();
      const options = { capture: true, signal: drag.signal };
      const scale = canvas.stage?.scale.x ?? 1;
      const shiftTo = ({ clientX, clientY }: PointerEvent): Point => ({
        x: (clientX - start.x) / scale,
        y: (clientY - start.y) / scale,
      });
      const show = (shapes: readonly Shape[]): void => {
        if (!this.hotspots.destroyed) this.preview.paint(shapes);
      };
      const stop = (): void => {
        drag.abort();
        show([]);
      };
      const drop = (release: PointerEvent): void => {
        stop();
        if (distanceBetween(start, { x: release.clientX, y: release.clientY }) > DRAG_SLACK)
          inBackground(handle.drop(shiftTo(release)));
      };
      addEventListener("pointermove", (move) => show(handle.preview(shiftTo(move))), options);
      addEventListener("pointerup", drop, options);
      addEventListener("pointercancel", stop, options);
      addEventListener("keydown", ({ key }) => key === "Escape" && stop(), options);
    });
  }

  /** `pressed` gets the position in screen pixels, then in scene pixels. */
  private onPress(
    covers: (point: Point) => boolean,
    cursor: string,
    pressed: (start: Point, point: Point) => void,
  ): void {
    const area = this.hotspots.addChild(new PIXI.Container());
    area.hitArea = { contains: (x, y) => covers({ x, y }) };
    area.eventMode = "static";
    area.cursor = cursor;
    area.on("pointerdown", (press) => {
      if (press.button !== 0) return;
      // Foundry can release the selected token on the press. The redraw would then destroy this area in mid-click.
      press.stopPropagation();
      pressed({ x: press.clientX, y: press.clientY }, area.toLocal(press.global));
    });
  }

  /** Ignores the second click of a double click, since the first may have lit the same place for the next unit. */
  private isSecondClick(at: Point): boolean {
    const last = this.lastClick;
    this.lastClick = { ...at, time: Date.now() };
    return !!last && Date.now() - last.time < DOUBLE_CLICK_TIME && distanceBetween(last, at) <= CLICK_SLACK;
  }

  destroy(): void {
    for (const container of this.containers) if (!container.destroyed) container.destroy({ children: true });
  }
}
