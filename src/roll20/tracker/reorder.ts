import { findUnit, takesTurns, type Battle } from "../../engine/battle";
import type { Change } from "./change";
import { areSame, fightersIn, sortDirectionIn, startingAt, type Entry } from "./entries";
import { isNumber, sortDirectionOf } from "./initiative";
import { orderIn, type Lineup, type Recalled } from "./lineup";
import { insertByInitiative } from "./sorting";
import { currentRow } from "./turn-rows";

/** The rows that have a new initiative, and the new ones at the bottom, where Roll20 puts a roll. */
function rolledRows({ now, values }: Recalled): Entry[] {
  const fighters = fightersIn(now);
  const bottom = fighters.map((entry) => values.has(entry)).lastIndexOf(true);
  return fighters.filter((entry, place) => (values.has(entry) ? values.get(entry) !== entry.value : place > bottom));
}

/** If the tracker was sorted by number, moves new rolls into place. Otherwise they stay until the GM sorts. */
function withRollsPlaced(recalled: Recalled, lineup: Lineup): Lineup {
  const { before, values } = recalled;
  const rolled = rolledRows(recalled);
  if (rolled.length === 0) return lineup;
  const ring = startingAt(lineup.entries, lineup.head);
  const direction = sortDirectionOf(
    fightersIn(startingAt(before.entries, before.head)).map((entry) => values.get(entry) ?? ""),
  );
  if (direction === undefined || !rolled.every(({ value }) => isNumber(value)))
    return { ...lineup, isRedealt: !sortDirectionIn(ring) };
  const placed = insertByInitiative(ring, rolled, direction);
  return { ...lineup, entries: startingAt(placed, lineup.entries[0]), head: placed[0] };
}

/** A round begins where it did, unless its first row was dragged away, or another was dragged above it. */
function headAfterDrag({ before, now }: Recalled, dragged: Entry): Entry | undefined {
  const [first, second] = fightersIn(startingAt(before.entries, before.head));
  if (fightersIn(before.entries)[0] === first) return now[0];
  return dragged === first ? second : before.head;
}

/** The lineup after the change. */
export function reordered(recalled: Recalled, change: Change): Lineup {
  const { before, now } = recalled;
  const moved: Lineup = { ...before, entries: now, head: before.head ?? now[0], isRedealt: false };
  if (change.kind === "sort") return { ...moved, head: change.head };
  if (change.kind === "drag") return { ...moved, head: headAfterDrag(recalled, change.entry) };
  return withRollsPlaced(recalled, change.kind === "none" ? { ...moved, isRedealt: before.isRedealt } : moved);
}

export const hasUnlistedUnits = (battle: Battle, { entries }: Lineup): boolean =>
  battle.units.some((unit) => takesTurns(unit) && !entries.some(({ id }) => id === unit.id));

/**
 * A new order in mid-round would skip some turns and repeat others. So the round finishes with the units that have not
 * acted yet, in their new order.
 */
export function withRoundFinishing(battle: Battle, before: Lineup, lineup: Lineup): Lineup {
  const { round } = battle;
  const unfinished = { ...lineup, finishing: undefined };
  const [played, ring] = [orderIn(before, round), orderIn(unfinished, round)];
  const held = currentRow(battle, before);
  const current = held ?? currentRow(battle, unfinished);
  const isDone = (entry: Entry): boolean => {
    if (held && played.includes(entry)) return played.indexOf(entry) < played.indexOf(held);
    const unit = findUnit(battle, entry.id);
    const isRelisted = unit && takesTurns(unit) && !(held && played.some(({ id }) => id === entry.id));
    return isRelisted ? unit.lastTurn >= round : !!current && ring.indexOf(entry) < ring.indexOf(current);
  };
  const others = ring.filter((entry) => entry !== current);
  const order = [...others.filter(isDone), ...(current ? [current] : []), ...others.filter((each) => !isDone(each))];
  const isPlain = areSame(order, ring) && !hasUnlistedUnits(battle, lineup);
  return isPlain ? unfinished : { ...lineup, finishing: { round, order } };
}
