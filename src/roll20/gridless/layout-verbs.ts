import * as v from "valibot";
import type { Problem } from "../../engine/problems";
import { flagSchema, MAX_TEXT_LENGTH, textSchema, type Fields } from "../../engine/schemas";
import {
  addLink,
  areasOf,
  findLink,
  removeArea,
  removeLink,
  renameArea,
  setTrait,
  suggestedLinks,
} from "../../presentation/gridless/drafting";
import { editBetween } from "../../presentation/gridless/edit-kinds";
import { freeName, isMethodBarred, readLayout, type Area, type Layout } from "../../presentation/gridless/layout";
import { boundsOf, insideOf } from "../../presentation/gridless/polygons";
import type { BoardFrame } from "../../presentation/presenter";
import { centreOf, clamp, type Rect } from "../../presentation/shapes";
import { LINK_TRAITS, METHODS } from "../../rules/gridless/board";
import { setupCard } from "../cards/setup-cards";
import type { Html } from "../chat/html";
import { battlesOn } from "../fight";
import { outlinesOf, type Outline } from "../outlines";
import { boardFrameOf, layoutHistoryOf, writePageRecords, type PageContext } from "../pages";
import { pullFromHost } from "../referee";
import type { Session } from "../session";
import { t } from "../text";
import { afterSaving } from "../verbs/setup";
import { allForGm, pageNumber, pageVerb, type Reply, type Verbs } from "../verbs/verb";
import { areaCard, layoutCard, layoutOn } from "./layout-cards";

const MOST_AREAS = 60;
/** A card needs room for tokens in its middle and on its border. In cells. */
const SMALLEST_CARD = 5;

/** `change` edits a fresh copy of the layout, which is saved unless it returns a problem. */
function edit(
  session: Session,
  context: PageContext,
  change: (layout: Layout) => Problem | undefined,
  cardOf: (context: PageContext) => Html,
): Reply {
  const opened = layoutHistoryOf(context, "gridless");
  if (!opened.ok) return opened.error;
  const read = readLayout(opened.history.layout);
  if (!read.ok) return read.error;
  const problem = change(read.value);
  if (problem) return problem;
  const made = editBetween(layoutOn(context), read.value);
  writePageRecords(context, opened.history.record(read.value, made));
  pullFromHost(session, { countsCasualties: false });
  return afterSaving(context, { ok: true }, cardOf);
}

/** In percent of the frame. */
function cardAround({ frame, cell }: BoardFrame, box: Rect): Rect {
  const centre = centreOf(box);
  const span = (size: number, middle: number, start: number, room: number): [number, number] => {
    const share = Math.min(100, (Math.max(size, cell * SMALLEST_CARD) * 100) / room);
    return [clamp(((middle - start) * 100) / room - share / 2, 0, 100 - share), share];
  };
  const [x, width] = span(box.width, centre.x, frame.x, frame.width);
  const [y, height] = span(box.height, centre.y, frame.y, frame.height);
  return { x, y, width, height };
}

/** A selected text names the shape that it lies in. A shape that is already an area moves that area. */
function makeAreas(context: PageContext, layout: Layout, outlines: readonly Outline[]): Problem | undefined {
  const { method } = layout;
  const areas = areasOf(layout);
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
    const label = texts.find((text) => isIn(text, shape));
    const unnamed = t(`roll20.layout.unnamed.${method}`, { number: areas.length + 1 });
    const name = (label?.name || known?.name || shape.name || unnamed).slice(0, MAX_TEXT_LENGTH);
    const area: Area = {
      id,
      name: freeName(
        name,
        areas.filter((other) => other !== known),
      ),
      image: "",
      ...cardAround(boardFrameOf(context), boundsOf(points)),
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

function changeLink(layout: Layout, values: Fields<typeof linkEntries>): Problem | undefined {
  const { id, other, trait, on, first, unlink } = values;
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
  make: pageVerb({}, (context, _values, { session, selected }) =>
    edit(session, context, (layout) => makeAreas(context, layout, outlinesOf(context, selected)), layoutCard),
  ),

  link: pageVerb(linkEntries, (context, values, { session }) => {
    const cardOf = (changed: PageContext): Html => areaCard(changed, values.id);
    return edit(session, context, (layout) => changeLink(layout, values), cardOf);
  }),

  delete: pageVerb({ id: v.string() }, (context, { id }, { session }) => {
    const remove = (layout: Layout): undefined => {
      removeArea(layout, id);
    };
    return edit(session, context, remove, layoutCard);
  }),

  method: pageVerb({ method: v.picklist(METHODS) }, (context, { method }, { session }) => {
    if (battlesOn(context.page.id).some((battle) => isMethodBarred(battle, { method })))
      return { code: "methodLocked" };
    const setMethod = (layout: Layout): undefined => {
      layout.method = method;
    };
    return edit(session, context, setMethod, method === "circles" ? setupCard : layoutCard);
  }),

  borders: pageVerb({}, (context, _values, { session }) => {
    const linkAll = (layout: Layout): undefined => {
      for (const pair of suggestedLinks({ ...boardFrameOf(context), layout })) addLink(layout, pair);
    };
    return edit(session, context, linkAll, layoutCard);
  }),

  rename: pageVerb({ id: v.string(), name: textSchema }, (context, { id, name }, { session }) => {
    const rename = (layout: Layout): Problem | undefined =>
      renameArea(layout, id, name) ? undefined : { code: "areaGone" };
    return edit(session, context, rename, layoutCard);
  }),
});
