import { Container, Graphics, Sprite, Text } from "pixi.js";
import { outline } from "../../shared/region-shapes";
import type { Scene } from "../documents/scene";
import { bench } from "../session";
import { LABEL_STYLE, loadTexture } from "./textures";

const BEYOND = 20_000;

export async function drawMap({ dimensions, grid, _backdrop: backdrop }: Scene): Promise<Container> {
  const { x, y, width, height } = dimensions.sceneRect;
  const map = new Container();
  map.eventMode = "none";
  // The table's own maps are thousands of shapes, which a blank canvas would parse for nothing.
  const isSkipped = !bench.paints && backdrop.src?.startsWith("art/");
  const texture = backdrop.src && !isSkipped ? await loadTexture(backdrop.src) : null;
  if (texture) {
    // The scene's background colour lies all round its picture.
    map
      .addChild(new Graphics())
      .beginFill(backdrop.color)
      .drawRect(x - BEYOND, y - BEYOND, width + 2 * BEYOND, height + 2 * BEYOND);
    Object.assign(map.addChild(new Sprite(texture)), { x, y, width, height });
  }
  const lines = map.addChild(new Graphics());
  if (!texture) lines.beginFill(backdrop.color).drawRect(x, y, width, height).endFill();
  if (!grid.isSquare) return map;
  lines.lineStyle({ width: 1, color: 0x000000, alpha: grid.alpha, native: true });
  for (let left = x; left <= x + width; left += grid.size) lines.moveTo(left, y).lineTo(left, y + height);
  for (let top = y; top <= y + height; top += grid.size) lines.moveTo(x, top).lineTo(x + width, top);
  return map;
}

export function drawRegions(layer: Container, scene: Scene): void {
  for (const child of layer.removeChildren()) child.destroy();
  for (const { name, color, shapes } of scene.regions) {
    const area = layer.addChild(new Graphics()).lineStyle(4, color.css).beginFill(color.css, 0.25);
    for (const shape of shapes) area.drawPolygon(outline(shape));
    const { x, y } = area.endFill().getLocalBounds();
    layer.addChild(new Text(name, LABEL_STYLE)).position.set(x + 14, y + 10);
  }
}

export function drawWalls(graphics: Graphics, { walls }: Scene): void {
  graphics.clear().lineStyle(8, 0xffffbb);
  for (const { c } of walls) graphics.moveTo(c[0], c[1]).lineTo(c[2], c[3]);
}
