import * as v from "valibot";
import { MOST_VERSIONS } from "../../authority/layout-history";
import { readOr, type Changes } from "../../authority/records";
import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import { outlineSchema, readLayout, type Layout } from "../../presentation/gridless/layout";
import { areaOf, reachesInto } from "../../presentation/gridless/polygons";
import { recordsOf } from "../core/module";

const shapeSchema = v.object({
  id: v.string(),
  name: v.string(),
  points: outlineSchema,
  parts: v.optional(v.array(outlineSchema)),
});

type Shape = v.InferOutput<typeof shapeSchema>;

/** A Region as a zone. If it has several polygons, tokens stand in the largest. */
function shapeOf({ id, name, polygons }: RegionDocument): Shape | undefined {
  const outlines = polygons.map(({ points }) =>
    points.flatMap((x, index) => (index % 2 ? [] : { x, y: points[index + 1] ?? 0 })),
  );
  const [points, ...others] = outlines.filter(({ length }) => length >= 3).sort((a, b) => areaOf(b) - areaOf(a));
  // Skip holes, which may be other zones.
  const parts = others.filter((other) => points && !reachesInto(other, points));
  return points && { id: id ?? "", name: name.slice(0, MAX_TEXT_LENGTH), points, parts };
}

/** The shapes of the zones whose Regions were last deleted, so that Undo can bring those zones back. */
const rememberedShapes = (scene: Scene): Shape[] =>
  readOr(v.array(shapeSchema), recordsOf(scene), "deletedRegions", []);

export const isRemembered = (scene: Scene, id: string): boolean =>
  rememberedShapes(scene).some((shape) => shape.id === id);

export function rememberShape(scene: Scene, region: RegionDocument): Changes {
  const others = rememberedShapes(scene).filter(({ id }) => id !== region.id);
  const shape = shapeOf(region);
  return shape ? { deletedRegions: JSON.stringify([...others, shape].slice(-MOST_VERSIONS)) } : {};
}

/** Adds the ticked Regions to the layout as zones. Links to a Region that is unticked or has no shape are dropped. */
export function withRegions(scene: Scene, stored: unknown): unknown {
  const read = readLayout(stored);
  if (!read.ok) return stored;
  const layout: Layout = read.value;
  const absent = new Set(layout.formerRegions);
  for (const id of layout.regions) {
    const region = scene.regions.get(id);
    const shape = region ? shapeOf(region) : rememberedShapes(scene).find((kept) => kept.id === id);
    if (shape) layout.zones.push({ ...shape, image: "", x: 0, y: 0, width: 0, height: 0 });
    else absent.add(id);
  }
  layout.links = layout.links.filter(({ between }) => !between.some((id) => absent.has(id)));
  return layout;
}
