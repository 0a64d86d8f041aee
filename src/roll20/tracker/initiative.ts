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

/** The way that initiatives run: -1 down, 1 up, 0 if they are all alike, and undefined if they are in no order. */
export function slopeOf(values: readonly string[]): number | undefined {
  const initiatives = values.flatMap((value) => initiativeOf(value) ?? []);
  const slopes = new Set(initiatives.slice(1).map((each, index) => Math.sign(each - (initiatives[index] ?? each))));
  slopes.delete(0);
  return slopes.size > 1 ? undefined : ([...slopes][0] ?? 0);
}

/** Negative if `a` acts before `b` in a tracker of that slope. A row with no initiative goes last. */
export function compareValues(a: string, b: string, slope: number): number {
  const [first, second] = [initiativeOf(a), initiativeOf(b)];
  if (first === null || second === null) return Number(first === null) - Number(second === null);
  return slope > 0 ? first - second : second - first;
}
