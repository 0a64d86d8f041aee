// What is typed beside a row: a number, a playing card such as "KH" or "10♦", or anything else.

const CARD = /^(10|[2-9jqka])\s*(?:[shdc]|[\u2660-\u2667]\ufe0f?)?$/i;
const JOKER = /^(?:[rb]|red |black )?jo(?:ker)?\b/i;
const COURT = ["j", "q", "k", "a"];
const JACK = 11;

export const isNumber = (value: string): boolean => value.trim() !== "" && Number.isFinite(Number(value));

/** A card counts by its rank, with aces high and jokers above them. Suits are ranked differently from game to game. */
export function initiativeOf(value: string): number | null {
  if (JOKER.test(value.trim())) return JACK + COURT.length;
  const court = COURT.indexOf(CARD.exec(value.trim())?.[1]?.toLowerCase() ?? "");
  const initiative = court < 0 ? parseFloat(value) : JACK + court;
  return Number.isFinite(initiative) ? initiative : null;
}

/** How initiatives are sorted: -1 descending, 1 ascending, 0 if all are equal, and undefined if unsorted. */
export function sortDirectionOf(values: readonly string[]): number | undefined {
  const initiatives = values.flatMap((value) => initiativeOf(value) ?? []);
  const directions = new Set(initiatives.slice(1).map((each, index) => Math.sign(each - (initiatives[index] ?? each))));
  directions.delete(0);
  return directions.size > 1 ? undefined : ([...directions][0] ?? 0);
}

/** Negative if `a` acts before `b` in a tracker sorted in that direction. A row with no initiative goes last. */
export function compareValues(a: string, b: string, direction: number): number {
  const [first, second] = [initiativeOf(a), initiativeOf(b)];
  if (first === null || second === null) return Number(first === null) - Number(second === null);
  return direction > 0 ? first - second : second - first;
}
