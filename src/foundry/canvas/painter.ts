import {
  COLORS,
  fittedSize,
  type ImageShape,
  type PathShape,
  type Shape,
  type TextShape,
} from "../../presentation/shapes";

const MOST_SHELVED = 600;

const numberOf = (color: string): number => Number.parseInt(color.slice(1), 16);

function trace(graphics: PIXI.Graphics, shape: PathShape): void {
  const { points, open, fill, fillOpacity = 1, stroke, strokeWidth = 1, strokeOpacity = 1 } = shape;
  graphics.lineStyle(stroke ? strokeWidth : 0, numberOf(stroke ?? COLORS.ink), strokeOpacity);
  if (fill) graphics.beginFill(numberOf(fill), fillOpacity);
  if (open) points.forEach(({ x, y }, index) => (index === 0 ? graphics.moveTo(x, y) : graphics.lineTo(x, y)));
  else graphics.drawPolygon(points.flatMap(({ x, y }) => [x, y]));
  graphics.endFill();
}

function letter(shape: TextShape): PIXI.Text {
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

function hang({ src, width, height }: ImageShape): PIXI.Sprite {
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

/** Draws shapes into one container: paths, then pictures and text above them. */
export class Painter {
  private readonly graphics: PIXI.Graphics;
  /** Setting text is the slow part of a redraw, so what is still wanted is only moved. */
  private sprites = new Map<string, PIXI.Sprite[]>();
  /** What is not wanted now, such as the other side's range badges, is likely to be wanted next turn. */
  private readonly shelf = new Map<string, PIXI.Sprite[]>();

  constructor(private readonly container: PIXI.Container) {
    this.graphics = container.addChild(new PIXI.Graphics());
    container.eventMode = "none";
    container.once("destroyed", () => this.clearShelf());
  }

  paint(shapes: readonly Shape[]): void {
    const spare = this.sprites;
    this.sprites = new Map();
    this.graphics.clear();
    for (const shape of shapes) {
      if (shape.kind === "path") {
        trace(this.graphics, shape);
        continue;
      }
      const key = JSON.stringify({ ...shape, x: 0, y: 0 });
      const isText = shape.kind === "text";
      const sprite = spare.get(key)?.pop() ?? this.shelf.get(key)?.pop() ?? (isText ? letter(shape) : hang(shape));
      if (!sprite.parent) this.container.addChildAt(sprite, isText ? this.container.children.length : 1);
      sprite.position.set(shape.x + (isText ? 0 : shape.width / 2), shape.y + (isText ? 0 : shape.height / 2));
      this.sprites.set(key, [...(this.sprites.get(key) ?? []), sprite]);
    }
    for (const [key, sprites] of spare) {
      for (const sprite of sprites) this.container.removeChild(sprite);
      this.shelf.set(key, [...(this.shelf.get(key) ?? []), ...sprites]);
    }
    if ([...this.shelf.values()].flat().length > MOST_SHELVED) this.clearShelf();
  }

  private clearShelf(): void {
    for (const sprite of [...this.shelf.values()].flat()) sprite.destroy();
    this.shelf.clear();
  }
}
