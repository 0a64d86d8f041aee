import { EFFECT_TIME } from "../../presentation/board-view";
import {
  COLORS,
  fittedSize,
  type Effect,
  type ImageShape,
  type PathShape,
  type Shape,
  type TextShape,
} from "../../presentation/shapes";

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

/**
 * Draws paths in batches, and redraws only the batches that changed. Batches are counted from the end: highlights come
 * first and vary in number, while the tokens' marks come last and seldom change.
 */
class PathPainter {
  private readonly batches: Batch[] = [];

  constructor(private readonly container: PIXI.Container) {}

  paint(paths: readonly PathShape[]): void {
    while (this.batches.length * PATHS_PER_BATCH < paths.length)
      this.batches.push({ graphics: this.container.addChildAt(new PIXI.Graphics(), 0), paths: [] });
    this.batches.forEach((batch, index) => {
      const end = Math.max(0, paths.length - index * PATHS_PER_BATCH);
      const wanted = paths.slice(Math.max(0, end - PATHS_PER_BATCH), end);
      if (
        wanted.length === batch.paths.length &&
        wanted.every((path, at) => path === batch.paths[at] || looksTheSame(path, batch.paths[at]))
      )
        return;
      batch.paths = wanted;
      batch.graphics.clear();
      for (const path of wanted) trace(batch.graphics, path);
    });
  }
}

const MAX_CACHED = 600;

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

type Sprites = Map<string, PIXI.Sprite[]>;

function addSprite(sprites: Sprites, key: string, sprite: PIXI.Sprite): void {
  const alike = sprites.get(key) ?? [];
  alike.push(sprite);
  sprites.set(key, alike);
}

/** Draws shapes into one container: paths, then pictures and text above them. */
export class Painter {
  private readonly paths: PathPainter;
  private readonly pictures: PIXI.Container;
  private readonly texts: PIXI.Container;
  /** The visible sprites. Rendering text is the slow part of a redraw, so they are moved instead of rebuilt. */
  private shown: Sprites = new Map();
  /** Hidden sprites kept for reuse, such as the other side's range badges, which the next turn needs. */
  private readonly cache: Sprites = new Map();

  constructor(container: PIXI.Container) {
    const layer = (): PIXI.Container => container.addChild(new PIXI.Container());
    this.paths = new PathPainter(layer());
    this.pictures = layer();
    this.texts = layer();
    container.eventMode = "none";
  }

  paint(shapes: readonly Shape[]): void {
    this.paths.paint(shapes.filter((shape) => shape.kind === "path"));
    const spare = this.shown;
    this.shown = new Map();
    for (const shape of shapes) {
      if (shape.kind === "path") continue;
      const key = keyOf(shape);
      const isText = shape.kind === "text";
      const sprite =
        spare.get(key)?.pop() ??
        this.cache.get(key)?.pop() ??
        (isText ? this.texts.addChild(textSprite(shape)) : this.pictures.addChild(imageSprite(shape)));
      sprite.visible = true;
      sprite.position.set(shape.x + (isText ? 0 : shape.width / 2), shape.y + (isText ? 0 : shape.height / 2));
      addSprite(this.shown, key, sprite);
    }
    this.moveToCache(spare);
  }

  private moveToCache(spare: Sprites): void {
    for (const [key, sprites] of spare) {
      for (const sprite of sprites) {
        sprite.visible = false;
        addSprite(this.cache, key, sprite);
      }
    }
    const cached = [...this.cache.values()].flat();
    if (cached.length <= MAX_CACHED) return;
    for (const sprite of cached) sprite.destroy();
    this.cache.clear();
  }
}

/** Draws an effect once, then moves and fades it. A timer removes it, since a background tab gets no frames. */
export function playEffect(layer: PIXI.Container, { shapes, shift, delay, duration = EFFECT_TIME }: Effect): void {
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
