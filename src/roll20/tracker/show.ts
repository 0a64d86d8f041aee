import type { Battle } from "../../engine/battle";
import { turnOrderOf } from "../../engine/turn-orders";
import type { Fight } from "../fight";
import { areSame, entriesOn, startingAt, type Entry } from "./entries";
import { recall, saveLineup, type Lineup } from "./lineup";
import { withFormulaApplied, writeRows } from "./rows";
import { currentRow, turnRowsIn } from "./turn-rows";

interface Passage {
  readonly passed: readonly Entry[];
  /** 1 if the battle has gone on from the turn that the tracker shows, and -1 if it has gone back. */
  readonly direction: number;
}

/** The rows that stepping to `current` would pass. If turns ignore row order, every row is passed once a round. */
function passageTo(battle: Battle, lineup: Lineup, current: Entry | undefined): Passage {
  const { entries, shown, round, finishing } = lineup;
  const rounds = round === 0 || battle.round === 0 ? 0 : battle.round - round;
  const jumps = !turnOrderOf(battle).followsRows || finishing?.round === Math.min(round, battle.round);
  if (jumps || !shown || !current || shown === current || round === 0) return { passed: entries, direction: rounds };
  const rows = turnRowsIn(battle, lineup);
  const direction = Math.sign(rounds || (rows.includes(shown) ? rows.indexOf(current) - rows.indexOf(shown) : 1));
  const place = entries.indexOf(current);
  if (place === 0) return { passed: [], direction };
  return {
    passed: direction > 0 ? entries.slice(1, place) : [...entries.slice(0, 1), ...entries.slice(place)],
    direction,
  };
}

/** Rotates the tracker until the current turn is on top. It edits only the custom counter rows that it passes. */
export function showTurn(fight: Fight): void {
  const { battle } = fight;
  const { before: lineup, now } = recall(fight);
  // Do not overwrite a change that the battle has not followed yet.
  if (!areSame(lineup.entries, now)) return;
  const current = currentRow(battle, lineup);
  const rows = turnRowsIn(battle, lineup);
  // A custom row or a marker that has been stepped onto stays on top until the turn moves on.
  const isSteppedOnto = !now[0]?.fights && now[0] !== lineup.shown;
  const isShown = isSteppedOnto && now.find((entry) => rows.includes(entry)) === current;
  const entries = isShown ? now : startingAt(now, current);
  const { passed, direction } = passageTo(battle, lineup, current);
  const counted = new Set(isShown && battle.round === lineup.round ? [] : passed);
  const written = entries.map((entry) => (counted.has(entry) ? withFormulaApplied(entry.row, direction) : entry.row));
  if (written.length > 0) writeRows(written);
  const values = entriesOn(fight, written).map(({ value }) => value);
  saveLineup({ ...lineup, entries, shown: current, round: battle.round }, values);
}
