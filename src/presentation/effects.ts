import type { LogEntry } from "../authority/log";
import { idsIn } from "../engine/vocabulary";
import { radiusOf, type TokenBoxes } from "./board-view";
import { ATTACKS } from "./highlights";
import type { Perspective } from "./perspective";
import type { BoardFrame } from "./presenter";
import { presenterOf } from "./presenters";
import { eventsFor } from "./secrets";
import { centreOf, circleAround, COLORS, distanceBetween, edged, polygon, type Effect, type Rect } from "./shapes";

export const EFFECT_TIME = 350;
const MOST_EFFECTS = 24;

/** An attack's animation: a bolt, and a burst on the target unless it misses. */
function attackEffects(from: Rect, to: Rect, cell: number, lands: boolean): Effect[] {
  const [start, end] = [centreOf(from), centreOf(to)];
  const shift = { x: end.x - start.x, y: end.y - start.y };
  const share = (cell * 0.7) / Math.max(cell, distanceBetween(start, end));
  const tail = { x: start.x - shift.x * share, y: start.y - shift.y * share };
  const bolt = { shapes: edged([tail, start], lands ? COLORS.acting : COLORS.objects, cell * 0.12), shift, delay: 0 };
  const inner = circleAround(end, radiusOf(to) * 0.45, 16);
  const star = circleAround(end, radiusOf(to) * 1.35, 16).map((point, index) => (index % 2 && inner[index]) || point);
  const shapes = [polygon(star, { fill: COLORS.attack, stroke: COLORS.paper, strokeWidth: cell * 0.04 })];
  return lands ? [bolt, { shapes, shift: { x: 0, y: 0 }, delay: EFFECT_TIME * 0.8 }] : [bolt];
}

/** `tokens` has only those that the viewer can see, so nothing flies from or to a hidden unit. */
export function effectsOf(view: Perspective, entry: LogEntry, boardFrame: BoardFrame, tokens: TokenBoxes): Effect[] {
  const effects = eventsFor(entry, entry.command?.unit, view.viewer).flatMap((event) => {
    const { type, unit = "", target, targets } = event;
    const from = tokens.get(unit);
    if (!from || !ATTACKS.includes(type)) return presenterOf(view.battle).sweepOf?.(event, boardFrame) ?? [];
    const struck = idsIn(targets ?? target).flatMap((id) => tokens.get(id) ?? []);
    return struck.flatMap((to) =>
      attackEffects(from, to, boardFrame.cell, type !== "missed" && event.outcome !== "miss"),
    );
  });
  return effects.slice(0, MOST_EFFECTS);
}
