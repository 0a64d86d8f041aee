import { COLORS, type PathShape } from "../../presentation/shapes";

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
export class PathPainter {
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
