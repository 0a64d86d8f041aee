import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import { readLayout, type Layout } from "../../presentation/gridless/layout";
import { areaOf } from "../../presentation/gridless/polygons";
import type { Point } from "../../presentation/shapes";

/** A Region in several parts is taken as its largest. */
function outlineOf(region: RegionDocument): Point[] | undefined {
  const parts = region.polygons.map(({ points }) =>
    points.flatMap((x, index) => (index % 2 ? [] : { x, y: points[index + 1] ?? 0 })),
  );
  return parts.sort((a, b) => areaOf(b) - areaOf(a))[0];
}

/** The layout with the chosen Regions among its zones. The links of one that is unticked, deleted or shapeless are left out. */
export function withRegions(scene: Scene, stored: unknown): unknown {
  const read = readLayout(stored);
  if (!read.ok) return stored;
  const layout: Layout = read.value;
  const absent = new Set(layout.formerRegions);
  for (const id of layout.regions) {
    const region = scene.regions.get(id);
    const points = region && outlineOf(region);
    const name = region?.name.slice(0, MAX_TEXT_LENGTH) ?? "";
    if (points) layout.zones.push({ id, name, points, image: "", x: 0, y: 0, width: 0, height: 0 });
    else absent.add(id);
  }
  layout.links = layout.links.filter(({ between }) => !between.some((id) => absent.has(id)));
  return layout;
}
