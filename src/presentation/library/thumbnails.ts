import { thinOut } from "../labels";
import type { Translate } from "../perspective";
import { presenterOf } from "../presenters";
import type { Rect, Shape } from "../shapes";
import type { Entry } from "./entries";

export const THUMBNAIL: Rect = { x: 0, y: 0, width: 2400, height: 1600 };

/** Larger than usual, so that names are legible in a thumbnail. The Ground Grid keeps its usual squares. */
const cellFor = (rules: string): number => (rules === "ground" ? 100 : 200);

/** A layout as the board would show it. */
export function thumbnailOf(t: Translate, { rules, layout }: Entry): Shape[] {
  const boardFrame = { frame: THUMBNAIL, cell: cellFor(rules), direction: "across", layout } as const;
  return thinOut([presenterOf({ rules }).draw(boardFrame, t, null)]).layers.flat();
}
