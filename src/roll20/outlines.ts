import * as v from "valibot";
import { fromJson } from "../authority/records";
import { boundsOf } from "../presentation/polygons";
import { centreOf, circleAround, cornersOf, type Point } from "../presentation/shapes";
import type { PageContext } from "./pages";

/** A graphic, drawing or text that the GM has selected, with its outline in the page's pixels. */
export interface Outline {
  readonly id: string;
  readonly name: string;
  readonly isText: boolean;
  readonly points: readonly Point[];
}

const MAX_CORNERS = 48;
const commandsSchema = v.array(v.array(v.union([v.string(), v.number()])));
const SQUARE = cornersOf({ x: 0, y: 0, width: 1, height: 1 });
const CIRCLE = circleAround({ x: 0, y: 0 }, 1, 24);
const JUMPGATE_SHAPES: Readonly<Record<string, readonly Point[]>> = { rec: SQUARE, eli: CIRCLE };

/** The last two numbers of each entry, which suits both classic drawing commands and Jumpgate's pairs. */
function pointsIn(json: string): Point[] {
  const commands = fromJson(json);
  const ends = v.is(commandsSchema, commands) ? commands.map((command) => command.slice(-2).map(Number)) : [];
  return ends.flatMap(([x = NaN, y = NaN]) => (Number.isFinite(x + y) ? [{ x, y }] : []));
}

/** Scales a shape to a size, rotates it, and centres it on a point. */
function laidOut(
  shape: readonly Point[],
  centre: Point,
  width: number,
  height: number,
  degrees: Roll20.Amount,
): Point[] {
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
  const { width, height } = boundsOf(points);
  const shape = JUMPGATE_SHAPES[path.get("shape")] ?? points;
  return laidOut(shape, { x: Number(path.get("x")), y: Number(path.get("y")) }, width, height, path.get("rotation"));
}

function boxedOutline(
  thing: Roll20.Thing<"graphic" | "text" | "path">,
  shape: readonly Point[] = SQUARE,
  scale: Point = { x: 1, y: 1 },
): Point[] {
  const centre = { x: Number(thing.get("left")), y: Number(thing.get("top")) };
  const [width, height] = [Number(thing.get("width")) * scale.x, Number(thing.get("height")) * scale.y];
  return laidOut(shape, centre, width || 1, height || 1, thing.get("rotation"));
}

function classicOutline(path: Roll20.Thing<"path">): Point[] {
  // An ellipse is four curves, whose ends alone would make a diamond.
  const shape = path.get("_path").includes('"C"') ? CIRCLE : pointsIn(path.get("_path"));
  const scale = { x: Number(path.get("scaleX")) || 1, y: Number(path.get("scaleY")) || 1 };
  return shape.length < 3 ? [] : boxedOutline(path, shape, scale);
}

function outlineOf(pageId: string, id: string): Outline | undefined {
  const find = <K extends "graphic" | "text" | "path" | "pathv2">(wanted: K): Roll20.Thing<K> | undefined => {
    const thing = getObj(wanted, id);
    return thing?.get("_pageid") === pageId ? thing : undefined;
  };
  const outline = (points: readonly Point[], name: Roll20.Amount = ""): Outline => ({
    id,
    name: String(name).replace(/\s+/g, " ").trim(),
    isText: !!find("text"),
    points,
  });
  const graphic = find("graphic");
  if (graphic) return outline(boxedOutline(graphic), graphic.get("name"));
  const text = find("text");
  if (text) return outline(boxedOutline(text), text.get("text"));
  const classic = find("path");
  if (classic) return outline(classicOutline(classic));
  const jumpgate = find("pathv2");
  return jumpgate && outline(jumpgateOutline(jumpgate));
}

const isArea = ({ points }: Outline): boolean =>
  points.length > 2 && points.every(({ x, y }) => Number.isFinite(x + y));

/** A line, which encloses nothing, is left out. */
export const outlinesOf = ({ page }: PageContext, selected: readonly string[]): Outline[] =>
  selected.flatMap((id) => outlineOf(page.id, id) ?? []).filter(isArea);
