import { eventsWith } from "../authority/messages";
import { idsIn, type BattleEvent } from "../engine/vocabulary";
import type { Translate } from "./perspective";

// Classifies events for summaries: chat cards, the panel and the report.

export const FALLS = eventsWith("fall");
export const ATTACKS = eventsWith("attack");
const MOVES = eventsWith("move");
const NOTABLE = new Set(eventsWith("fall", "notable"));
const RESULTS = new Set(eventsWith("fall", "notable", "outcome"));

export const isResult = ({ type }: BattleEvent): boolean => RESULTS.has(type);

export const isNotable = ({ type, note }: BattleEvent): boolean => NOTABLE.has(type) || (type === "didOther" && !!note);

/** Whether the report's figures and tallies depend on the event. */
export const isCounted = ({ type }: BattleEvent): boolean =>
  [...ATTACKS, ...MOVES, "shelled", "hit", "missed", "damaged", "hpLost"].includes(type);

export interface Attack {
  readonly unit: string;
  /** Whether it hit an enemy. Undefined unless the module rolled it. */
  isHit: boolean | undefined;
}

/**
 * The attacks among these events. A blast counts once for all its victims. A use on friends only, like healing, is
 * none.
 */
export function attacksIn(events: readonly BattleEvent[], sideOf: (id: string) => string | undefined): Attack[] {
  const attacks: Attack[] = [];
  let blast: { attack: Attack; die: number } | undefined;
  for (const { type, unit = "", target, targets, kind, outcome, die = 0 } of events) {
    const aims = idsIn(targets ?? target);
    const isAtFriends = aims.length > 0 && aims.every((id) => sideOf(id) === sideOf(unit));
    const isShot = type === "hit" || type === "missed";
    if (isShot && blast?.attack.unit === unit && blast.die === die)
      blast.attack.isHit ||= type === "hit" && !isAtFriends;
    else if (type !== "damaged") {
      blast = type === "shelled" ? { attack: { unit, isHit: false }, die } : undefined;
      if (blast) attacks.push(blast.attack);
      else if (isShot) attacks.push({ unit, isHit: type === "hit" && !isAtFriends });
      else if (ATTACKS.includes(type) && kind !== "self" && !isAtFriends)
        attacks.push({ unit, isHit: outcome && outcome !== "miss" });
    }
  }
  return attacks;
}

/** Counts moves, attacks and hits in a sentence. Undefined if nobody moved or attacked. */
export function wordTally(
  t: Translate,
  events: readonly BattleEvent[],
  attacks: readonly Attack[],
): string | undefined {
  const moves = events.filter(({ type }) => MOVES.includes(type)).length;
  const figures = { moves, attacks: attacks.length, hits: attacks.filter(({ isHit }) => isHit).length };
  if (moves + attacks.length === 0) return undefined;
  const knowsHits = attacks.length > 0 && attacks.every(({ isHit }) => isHit !== undefined);
  return t(knowsHits ? "tally.withHits" : "tally.plain", figures);
}
