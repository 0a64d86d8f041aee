import { COLORS, fittedSize, type ImageShape, type Shape, type TextShape } from "../../presentation/shapes";
import { PathPainter } from "./path-painter";

const MOST_SHELVED = 600;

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
  // A missing picture leaves its card plain; Foundry has already logged why.
  foundry.canvas.loadTexture(src).then(show, () => undefined);
  return sprite;
}

/** Shapes with the same key differ only in their place. */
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
  /** Setting text is the slow part of a redraw, so what is still wanted is only moved. */
  private shown: Sprites = new Map();
  /** What is not wanted now, such as the other side's range badges, is likely to be wanted next turn. */
  private readonly shelf: Sprites = new Map();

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
        this.shelf.get(key)?.pop() ??
        (isText ? this.texts.addChild(textSprite(shape)) : this.pictures.addChild(imageSprite(shape)));
      sprite.visible = true;
      sprite.position.set(shape.x + (isText ? 0 : shape.width / 2), shape.y + (isText ? 0 : shape.height / 2));
      addSprite(this.shown, key, sprite);
    }
    this.shelve(spare);
  }

  private shelve(spare: Sprites): void {
    for (const [key, sprites] of spare) {
      for (const sprite of sprites) {
        sprite.visible = false;
        addSprite(this.shelf, key, sprite);
      }
    }
    const shelved = [...this.shelf.values()].flat();
    if (shelved.length <= MOST_SHELVED) return;
    for (const sprite of shelved) sprite.destroy();
    this.shelf.clear();
  }
}
