import { COLORS, fittedSize, type ImageShape, type Shape, type TextShape } from "../../presentation/shapes";
import { PathPainter } from "./path-painter";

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
