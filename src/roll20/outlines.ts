import * as v from "valibot";
import { fromJson } from "../authority/records";
import { boundsOf, type Polygon } from "../presentation/polygons";
import { centreOf, circleAround, cornersOf, type Point, type Size } from "../presentation/shapes";
import type { PageContext } from "./pages";

/** A graphic, drawing or text that the GM has selected, with its outline in the page's pixels. */
export interface Outline {
  readonly id: string;
  readonly name: string;
  readonly isText: boolean;
  readonly points: Polygon;
}

const MAX_CORNERS = 48;
const commandsSchema = v.array(v.array(v.union([v.string(), v.number()])));
const SQUARE = cornersOf({ x: 0, y: 0, width: 1, height: 1 });
const CIRCLE = circleAround({ x: 0, y: 0 }, 1, 24);
const JUMPGATE_SHAPES: Readonly<Record<string, Polygon>> = { rec: SQUARE, eli: CIRCLE };

/** The last two numbers of each entry, which suits both classic drawing commands and Jumpgate's pairs. */
function pointsIn(json: string): Point[] {
  const commands = fromJson(json);
  const ends = v.is(commandsSchema, commands) ? commands.map((command) => command.slice(-2).map(Number)) : [];
  return ends.flatMap(([x = NaN, y = NaN]) => (Number.isFinite(x + y) ? [{ x, y }] : []));
}

/** Scales a shape to a size, rotates it, and centres it on a point. */
function laidOut(shape: Polygon, centre: Point, { width, height }: Size, degrees: Roll20.Amount): Point[] {
  const box = boundsOf(shape);
  const middle = centreOf(box);
  const angle = ((Number(degrees) || 0) * Math.PI) / 180;
  const stride = Math.ceil(shape.length / MAX_CORNERS);
  return shape
    .filter((_, index) => index % stride === 0)
    .map((point) => {
      const x = ((point.x - middle.x) * width) / box.width;
      const y = ((point.y - middle.y) * height) / box.height;
      return {
        x: Math.round(centre.x + x * Math.cos(angle) - y * Math.sin(angle)),
        y: Math.round(centre.y + x * Math.sin(angle) + y * Math.cos(angle)),
      };
    });
}

function jumpgateOutline(path: Roll20.Thing<"pathv2">): Point[] {
  const points = pointsIn(path.get("points"));
  if (points.length < 2) return [];
  const shape = JUMPGATE_SHAPES[path.get("shape")] ?? points;
  return laidOut(shape, { x: Number(path.get("x")), y: Number(path.get("y")) }, boundsOf(points), path.get("rotation"));
}

function boxedOutline(
  thing: Roll20.Thing<"graphic" | "text" | "path">,
  shape: Polygon = SQUARE,
  scale: Point = { x: 1, y: 1 },
): Point[] {
  const centre = { x: Number(thing.get("left")), y: Number(thing.get("top")) };
  const [width, height] = [Number(thing.get("width")) * scale.x, Number(thing.get("height")) * scale.y];
  return laidOut(shape, centre, { width: width || 1, height: height || 1 }, thing.get("rotation"));
}

function classicOutline(path: Roll20.Thing<"path">): Point[] {
  // An ellipse is four curves, whose ends alone would make a diamond.
  const shape = path.get("_path").includes('"C"') ? CIRCLE : pointsIn(path.get("_path"));
  const scale = { x: Number(path.get("scaleX")) || 1, y: Number(path.get("scaleY")) || 1 };
  return shape.length < 3 ? [] : boxedOutline(path, shape, scale);
}

function outlineOf(pageId: string, id: string): Outline {
  const find = <K extends "graphic" | "text" | "path" | "pathv2">(wanted: K): Roll20.Thing<K> | undefined => {
    const thing = getObj(wanted, id);
    return thing?.get("_pageid") === pageId ? thing : undefined;
  };
  const [graphic, text, classic, jumpgate] = [find("graphic"), find("text"), find("path"), find("pathv2")];
  const box = graphic ?? text;
  const drawn = classic ? classicOutline(classic) : jumpgate && jumpgateOutline(jumpgate);
  const points = box ? boxedOutline(box) : (drawn ?? []);
  const name = String(graphic?.get("name") ?? text?.get("text") ?? "");
  return { id, name: name.replace(/\s+/g, " ").trim(), isText: !!text, points };
}

const isArea = ({ points }: Outline): boolean =>
  points.length > 2 && points.every(({ x, y }) => Number.isFinite(x + y));

/** A line, which encloses nothing, is left out. */
export const outlinesOf = ({ page }: PageContext, selected: readonly string[]): Outline[] =>
  selected.map((id) => outlineOf(page.id, id)).filter(isArea);
