import * as v from "valibot";
import type { Problem } from "../../engine/problems";
import { flagSchema, MAX_TEXT_LENGTH, textSchema, type Fields } from "../../engine/schemas";
import {
  addLink,
  areasOf,
  findLink,
  removeArea,
  removeLink,
  setTrait,
  suggestedLinks,
} from "../../presentation/gridless/drafting";
import { readLayout, type Area, type Layout } from "../../presentation/gridless/layout";
import { boundsOf, insideOf } from "../../presentation/gridless/polygons";
import type { BoardFrame } from "../../presentation/presenter";
import { centreOf, clamp, type Rect } from "../../presentation/shapes";
import { LINK_TRAITS, METHODS } from "../../rules/gridless/board";
import { setupCard } from "../cards/setup-cards";
import type { Html } from "../chat/html";
import { fightOn } from "../fight";
import { outlinesOf, type Outline } from "../outlines";
import { boardFrameOf, saveLayout, type PageContext } from "../pages";
import { pullFromHost } from "../referee";
import { t } from "../text";
import { afterSaving } from "../verbs/setup";
import { allForGm, pageNumber, pageVerb, type Reply, type Verbs } from "../verbs/verb";
import { areaCard, layoutCard, layoutOn } from "./layout-cards";

const MOST_AREAS = 60;
/** A card needs room for tokens in its middle and on its border. In cells. */
const SMALLEST_CARD = 5;

/** `change` edits a fresh copy of the layout, or objects. */
function edit(
  context: PageContext,
  change: (layout: Layout) => Problem | undefined,
  cardOf: (context: PageContext) => Html,
): Reply {
  const read = readLayout(context.setup.layouts.gridless);
  const problem = read.ok ? change(read.value) : read.error;
  if (problem || !read.ok) return problem;
  const saved = saveLayout(context, "gridless", read.value);
  pullFromHost(false);
  return afterSaving(context, saved, cardOf);
}

function cardAround({ frame, cell }: BoardFrame, box: Rect): Rect {
  const centre = centreOf(box);
  const span = (size: number, middle: number, start: number, room: number): [number, number] => {
    const share = Math.min(100, (Math.max(size, cell * SMALLEST_CARD) * 100) / room);
    return [clamp(((middle - start) * 100) / room - share / 2, 0, 100 - share), share];
  };
  const [[x, width], [y, height]] = [
    span(box.width, centre.x, frame.x, frame.width),
    span(box.height, centre.y, frame.y, frame.height),
  ];
  return { x, y, width, height };
}

/** A selected text names the shape that it lies in. A shape that is already an area moves that area. */
function makeAreas(context: PageContext, layout: Layout, outlines: readonly Outline[]): Problem | undefined {
  const [areas, boardFrame, { method }] = [areasOf(layout), boardFrameOf(context), layout];
  const isIn = (text: Outline, shape: Outline): boolean =>
    !shape.isText && insideOf(shape.points)(centreOf(boundsOf(text.points)));
  const texts = outlines.filter(({ isText }) => isText);
  const shapes = outlines.filter(
    (outline) => !outline.isText || (method === "landmarks" && !outlines.some((shape) => isIn(outline, shape))),
  );
  if (shapes.length === 0 || method === "circles") return { code: "selectShapes" };
  for (const shape of shapes) {
    const { id, points } = shape;
    const known = areas.find((area) => area.id === id);
    const named = texts.find((text) => isIn(text, shape))?.name || known?.name || shape.name;
    const name = (named || t(`roll20.layout.unnamed.${method}`, { number: areas.length + 1 })).slice(
      0,
      MAX_TEXT_LENGTH,
    );
    const area: Area = {
      id,
      name,
      image: "",
      ...cardAround(boardFrame, boundsOf(points)),
      ...(method === "zones" && { points: [...points] }),
    };
    if (known) Object.assign(known, area);
    else areas.push(area);
  }
  return areas.length > MOST_AREAS ? { code: "tooManyAreas", limit: MOST_AREAS } : undefined;
}

const linkEntries = {
  id: v.string(),
  other: v.string(),
  trait: v.optional(v.picklist(LINK_TRAITS)),
  on: flagSchema,
  /** The zone from which a one-way link is to lead. */
  first: v.optional(v.string()),
  unlink: flagSchema,
};

function changeLink(layout: Layout, said: Fields<typeof linkEntries>): Problem | undefined {
  const { id, other, trait, on, first, unlink } = said;
  if (![id, other].every((end) => layout.zones.some((zone) => zone.id === end))) return { code: "areaGone" };
  addLink(layout, [id, other]);
  const link = findLink(layout, [id, other]);
  if (link && trait) setTrait(link, trait, on);
  if (link && link.between[1] === first) link.between.reverse();
  if (unlink) removeLink(layout, [id, other]);
  return undefined;
}

export const layoutVerbs: Verbs = allForGm({
  layout: pageVerb({ pageNumber }, (context, { pageNumber }) => layoutCard(context, pageNumber)),
  area: pageVerb({ id: v.string(), pageNumber }, (context, { id, pageNumber }) => areaCard(context, id, pageNumber)),
  make: pageVerb({}, (context, _values, { selected }) =>
    edit(context, (layout) => makeAreas(context, layout, outlinesOf(context, selected)), layoutCard),
  ),
  link: pageVerb(linkEntries, (context, said) =>
    edit(
      context,
      (layout) => changeLink(layout, said),
      (now) => areaCard(now, said.id),
    ),
  ),
  delete: pageVerb({ id: v.string() }, (context, { id }) =>
    edit(context, (layout) => void removeArea(layout, id), layoutCard),
  ),

  method: pageVerb({ method: v.picklist(METHODS) }, (context, { method }) => {
    const battle = fightOn(context.page.id)?.battle;
    if (battle?.rules === "gridless" && battle.round > 0 && method !== layoutOn(context).method)
      return { code: "methodLocked" };
    return edit(context, (layout) => void (layout.method = method), method === "circles" ? setupCard : layoutCard);
  }),

  borders: pageVerb({}, (context) =>
    edit(
      context,
      (layout) => void suggestedLinks({ ...boardFrameOf(context), layout }).forEach((pair) => addLink(layout, pair)),
      layoutCard,
    ),
  ),

  rename: pageVerb({ id: v.string(), name: textSchema }, (context, { id, name }) => {
    const rename = (layout: Layout): Problem | undefined => {
      const area = areasOf(layout).find((area) => area.id === id);
      if (area && name) area.name = name;
      return area ? undefined : { code: "areaGone" };
    };
    return edit(context, rename, layoutCard);
  }),
});
