import * as v from "valibot";
import { invalid, type Result } from "../../engine/result";
import { MAX_UNITS } from "../../engine/schemas";
import { squareSchema, type Square } from "../../rules/ground/state";

// Squares are named as in a spreadsheet: A1 is the top left one.

export function columnName(x: number): string {
  return (x >= 26 ? columnName(Math.floor(x / 26) - 1) : "") + String.fromCharCode(65 + (x % 26));
}

export const squareName = ([x, y]: Square): string => `${columnName(x)}${y + 1}`;
export const isSquare = (at: unknown): at is Square => v.is(squareSchema, at);

function readSquare(text: string): Square | undefined {
  const [, letters, row] = /^([A-Z]{1,3})([1-9]\d{0,4})$/.exec(text) ?? [];
  if (!letters) return undefined;
  return [[...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1, Number(row) - 1];
}

/** Reads a list such as "C4, D5-E8", in which a dash joins the corners of a rectangle. */
export function readSquares(text: string): Result<{ squares: Square[] }> {
  const squares: Square[] = [];
  const words = text.toUpperCase().replace(/\s*[-:\u2013]\s*/g, "-");
  for (const word of words.match(/[^\s,;]+/g) ?? [""]) {
    const corners = word.split("-").map(readSquare);
    const [from, to] = [corners[0], corners[corners.length - 1]];
    if (!from || !to || corners.length > 2) return invalid("squareName", { value: word });
    for (let y = Math.min(from[1], to[1]); y <= Math.max(from[1], to[1]); y++) {
      for (let x = Math.min(from[0], to[0]); x <= Math.max(from[0], to[0]); x++) {
        squares.push([x, y]);
        if (squares.length > MAX_UNITS) return invalid("tooManySquares", { limit: MAX_UNITS });
      }
    }
  }
  return { ok: true, squares };
}
