import { ordersAfter } from "../authority/npc-orders";
import { orderFor } from "../authority/order-routines";
import { rehearse, type Rehearsal } from "../authority/order-run";
import { findUnit, type Battle } from "../engine/battle";
import type { Result } from "../engine/result";
import { placeOf, targetsOf } from "../presentation/action-menu";
import { groupBy } from "../presentation/group-by";
import { listNames, nameOf, type Perspective } from "../presentation/perspective";
import { boundsOf } from "../presentation/polygons";
import type { BoardFrame } from "../presentation/presenter";
import { presenterOf } from "../presentation/presenters";
import { tokenCentres } from "../presentation/scene-setup";
import { centreOf, COLORS, distanceBetween, polygon, type Point, type Rect, type Shape } from "../presentation/shapes";
import { traitsOf, type Command, type CommandOf } from "../rules";

/** What one unit would do. */
interface Intention {
  readonly unit: string;
  /** Where it would end up, if it moves. */
  readonly to: unknown;
  readonly attacks: readonly Command[];
}

export interface Preview {
  readonly intentions: readonly Intention[];
  readonly after: Battle;
  /** Whether only the first units to act have their intentions listed. */
  readonly isPartial: boolean;
  /** Set if the orders would pause for a player before they are finished. */
  readonly stop: Rehearsal["stop"];
}

export function previewOf(view: Perspective, command: CommandOf<"giveOrders">): Result<Preview> {
  const ordered = ordersAfter(view.battle, command, view);
  if (!ordered.ok) return ordered;
  const { commands, battle: after, stop, isPartial } = rehearse(ordered.battle, view);
  const byUnit = groupBy(commands, ({ unit }) => unit);
  const intentions = command.orders
    .flatMap(({ units }) => units)
    .filter((unit) => !isPartial || !orderFor(after, unit))
    .map((unit) => {
      const own = byUnit.get(unit) ?? [];
      const travels = own.some((command) => traitsOf(after, command).movement === "travels");
      const to = travels ? (findUnit(after, unit)?.at ?? undefined) : undefined;
      return { unit, to, attacks: own.filter(({ type }) => type === "attack") };
    });
  const later = new Set(commands.slice(stop?.after).map(({ unit }) => unit));
  const isCutShort = intentions.some(({ unit }) => later.has(unit));
  return { ok: true, intentions, after, isPartial, stop: isCutShort ? stop : undefined };
}

export function previewSummary(view: Perspective, { intentions, stop }: Preview): string {
  const count = (test: (intention: Intention) => boolean): number => intentions.filter(test).length;
  const summary = view.t("orders.preview", {
    moving: count(({ to }) => to !== undefined),
    attacking: count(({ attacks }) => attacks.length > 0),
    idle: count(({ to, attacks }) => to === undefined && attacks.length === 0),
  });
  if (!stop?.units.length) return summary;
  const units = listNames(view, stop.units);
  return view.t(stop.isAnswer ? "orders.stopsForAnswer" : "orders.stopsForTurn", { summary, units });
}

export function wordIntention(view: Perspective, { unit, to, attacks }: Intention): string {
  const placeName = (at: unknown): string => presenterOf(view.battle).placeName(view, at);
  const aims = attacks.map((attack) => (attack.square ? placeName(attack.square) : listNames(view, targetsOf(attack))));
  const key =
    to === undefined ? (aims.length > 0 ? "attacks" : "waits") : aims.length > 0 ? "movesAndAttacks" : "moves";
  const values = {
    unit: nameOf(view, unit),
    to: to === undefined ? "" : placeName(to),
    targets: [...new Set(aims)].join(", "),
  };
  return view.t(`orders.intention.${key}`, values);
}

/** A single outline, since each shape is an object of its own on Roll20. */
function arrow(from: Point, to: Point, fill: string, width: number): Shape[] {
  const length = distanceBetween(from, to);
  if (length < width) return [];
  const head = Math.min(length, 3.5 * width);
  const [x, y] = [(to.x - from.x) / length, (to.y - from.y) / length];
  const at = (back: number, aside: number): Point => ({
    x: to.x - x * back - y * aside,
    y: to.y - y * back + x * aside,
  });
  const half = (way: number): Point[] => [
    at(head, way * 1.6 * width),
    at(head, (way * width) / 2),
    at(length, (way * width) / 2),
  ];
  return [polygon([to, ...half(1), ...half(-1).reverse()], { fill, stroke: COLORS.ink, strokeWidth: width / 5 })];
}

/** Several attacks with one aim share an arrow. */
const distinctAims = (attacks: readonly Command[]): Command[] => [
  ...new Map(attacks.map((attack) => [String(attack.square ?? targetsOf(attack)), attack])).values(),
];

/** The first intentions whose arrows number at most `mostArrows`. No unit is drawn in part. */
export function intentionsDrawn({ intentions }: Preview, mostArrows: number = Infinity): readonly Intention[] {
  let arrows = 0;
  return intentions.filter(({ to, attacks }) => {
    arrows += distinctAims(attacks).length + (to === undefined ? 0 : 1);
    return arrows <= mostArrows;
  });
}

/** A thick arrow for each move, and a thin one from its end for each attack. */
export function drawPreview(
  { intentions, after }: Preview,
  boardFrame: BoardFrame,
  tokens: ReadonlyMap<string, Rect>,
): Shape[] {
  const { cell } = boardFrame;
  const ends = tokenCentres(after, boardFrame, tokens);
  const spotOf = (id: string): Point | undefined => {
    const box = tokens.get(id);
    return box && centreOf(box);
  };
  return intentions.flatMap(({ unit: id, to, attacks }) => {
    const [start, unit] = [spotOf(id), findUnit(after, id)];
    const end = to === undefined ? start : ends.get(id);
    if (!start || !end || !unit) return [];
    const aims = distinctAims(attacks).flatMap((attack) => {
      const outline = attack.square ? presenterOf(after).outline(after, boardFrame, unit, placeOf(attack)) : [];
      return outline.length > 0
        ? [centreOf(boundsOf(outline))]
        : targetsOf(attack).flatMap((target) => spotOf(target) ?? []);
    });
    return [
      ...arrow(start, end, COLORS.paper, cell * 0.1),
      ...aims.flatMap((aim) => arrow(end, aim, COLORS.attack, cell * 0.06)),
    ];
  });
}
